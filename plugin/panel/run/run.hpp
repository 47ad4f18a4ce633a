// SPDX-License-Identifier: LGPL-2.1-only

// What `kslatency watch` left in a folder. These functions may take long, and touch no widget.
#pragma once

#include "plugin/panel/model/wanted-sample.hpp"

namespace ksl {

struct Clip {
	QString file;
	QString path;	 // empty if it cannot be opened
	QString problem; // why not
	QString metric, row, task, cause;
	int pid, cpu;
	TimeRange range;
	bool isOpen;

	// While the watch goes on, a clip's file changes with its rank, and a hang's end moves.
	bool isOfSameSample(const Clip &other) const;
	WantedSample sample() const;
};

struct Run {
	RecordingPtr summary;	 // empty if it cannot be read
	QString problem;	 // why not
	std::vector<Clip> clips; // the worst first
	QString stamp;

	// The rank of that sample's clip, from 0, or -1.
	int find(const Clip &clip) const;
};

using RunPtr = std::shared_ptr<const Run>;

RunPtr readRun(const QString &summaryPath);
// It differs once the summary has been written anew.
QString stampOf(const QString &summaryPath);

} // namespace ksl
