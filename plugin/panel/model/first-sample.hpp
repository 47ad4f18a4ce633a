// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "controller.hpp"
#include "wanted-sample.hpp"

namespace ksl {

// Chooses the sample that a trace opens on: the one that the command line selects, or the one that
// was chosen when its session was saved.
//
// A session has no room for a plugin's data, but it does hold markers A and B, which stand on the
// chosen sample. So the latest choices are remembered by their file's name and their markers.
class FirstSample : public QObject {
public:
	FirstSample(Host *kernelShark, Controller *target);

	// Another file may be loaded under the same path.
	enum Which { AsLoaded, NextLoaded };
	// Shows this sample of that file, as soon as it is analysed.
	void openOn(const WantedSample &wanted, const QString &path, Which which);

private:
	void takeRecordings();
	void seekInAwaitedFile();
	void followMarkers();
	void rememberChoice();
	void seek(const WantedSample &wanted, const std::vector<RecordingPtr> &recordings);
	void show(const WantedSample::Result &result, bool realtime);
	void showPart(Place place);
	void repeatJump();
	QString markerLine(const RecordingPtr &recording) const;

	Host *host;
	Controller *controller;
	std::optional<WantedSample> requested;
	QString awaitedPath;			 // if the request is for one file
	std::weak_ptr<const Recording> outdated; // of that path
	QStringList loadedPaths;
	QStringList untouchedPaths; // loaded since a sample was last chosen
	bool awaitsGraphs = false;
	Worker worker;
};

} // namespace ksl
