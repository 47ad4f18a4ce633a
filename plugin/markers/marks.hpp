// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/host.hpp"
#include "plugin/panel/model/worker.hpp"

#include <map>

namespace ksl {

// Finds the marked samples of any lane and pixel.
struct MarkIndex {
	RecordingPtr recording;
	const ksl_series *series;
	std::shared_ptr<const ksl_peaks> byCpu, byPid;
	int64_t longest;
};

struct Marks {
	Marking marking;
	std::shared_ptr<const MarkIndex> index; // null until the first is built
};

// Each recording's marking, with its index, which is built off the GUI thread.
class MarkStore : public QObject {
	Q_OBJECT

public:
	void set(const RecordingPtr &recording, const Marking &marking);
	void keepOnly(const std::vector<RecordingPtr> &recordings);
	// Null if nothing is marked.
	const Marks *find(const RecordingPtr &recording) const;

signals:
	void changed();

private:
	struct Entry {
		Marks marks;
		bool building = false;
	};

	void build(const RecordingPtr &recording);
	void take(const Marking &built, const std::shared_ptr<const MarkIndex> &index);

	std::map<RecordingPtr, Entry> entries_;
	Worker worker_;
};

} // namespace ksl
