// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/first-sample.hpp"
#include "run.hpp"

namespace ksl {

// Keeps a watch's summary up to date, and has KernelShark open its clips on their spikes. It opens
// the worst one by itself, unless a trace is loaded by then.
class RunFollower : public QObject {
	Q_OBJECT

public:
	RunFollower(QString summaryPath, Host *kernelShark, FirstSample *firstSample,
		    QObject *parent);

	// Empty until it is read.
	const RunPtr &run() const { return current; }
	// Of the clip that KernelShark has, from 0, or -1.
	int loadedRank() const;
	void choose(int rank);

signals:
	void runChanged();
	void loadedChanged();
	// As plain text. Empty once it no longer holds.
	void problemChanged(const QString &problem);

private:
	void read();
	void take(const RunPtr &run);
	void openWorst();
	void openChosen();
	bool isLoaded(const Clip &clip) const;

	const QString summary;
	Host *host;
	FirstSample *first;
	RunPtr current;
	std::optional<Clip> chosen; // until KernelShark is asked for it
	std::optional<Clip> opened;
	Worker worker;
};

} // namespace ksl
