// SPDX-License-Identifier: LGPL-2.1-only

// All that the panel knows of KernelShark. Everything here happens on the GUI thread, and times are
// the trace's own, without any offset that the user added in KernelShark.
#pragma once

#include <kslatency.h>

#include <QObject>
#include <QStringList>

#include <memory>
#include <optional>
#include <vector>

namespace ksl {

// One loaded file, with all its buffers, analysed. It never changes, so any thread may query it.
struct Recording {
	QString path;
	std::shared_ptr<const ksl_analysis> analysis; // keeps its trace alive
};

using RecordingPtr = std::shared_ptr<const Recording>;

// It keeps its recording alive.
using ExplanationPtr = std::shared_ptr<const ksl_explanation>;

struct TimeRange {
	int64_t from, to;
};

// A stretch or a moment on a task's graph or, without a pid, on a CPU's. It may have neither.
struct Place {
	TimeRange range;
	int pid, cpu;
};

// A sample that ends right at its deadline has kept it.
inline int64_t thresholdOfMisses(int64_t deadline)
{
	return deadline < INT64_MAX ? deadline + 1 : deadline;
}

// What the graphs mark, and whose deltas the event list shows.
struct Marking {
	const ksl_series *series = nullptr;
	std::shared_ptr<const ksl_selection> selection;
	int64_t threshold = 0;
	size_t chosenSample = KSL_NO_SAMPLE;
	bool marksMisses = false; // a sample's own deadline goes before the threshold

	int64_t thresholdOf(int64_t deadline) const
	{
		return marksMisses && deadline ? thresholdOfMisses(deadline) : threshold;
	}
};

class Host : public QObject {
	Q_OBJECT

public:
	using QObject::QObject;

	// In the order in which they were loaded.
	virtual std::vector<RecordingPtr> recordings() const = 0;
	// The paths of all that is loaded, even where the analysis was cancelled or has failed.
	virtual QStringList files() const = 0;
	virtual void askForFile() = 0;
	// Soon, in place of what is loaded. False, with nothing done, while KernelShark is busy.
	virtual bool openFile(const QString &path) = 0;
	virtual void cancelAnalysis() = 0;
	virtual void analyseAgain() = 0;

	// The texts of the user's pairs, which are measured in every recording.
	virtual QStringList pairs() const = 0;
	// Analyses again in the background. The old recordings stay until new ones replace them.
	virtual void setPairs(const QStringList &texts) = 0;

	virtual std::optional<TimeRange> visibleRange(const RecordingPtr &recording) const = 0;
	// Empty unless both of KernelShark's markers are set.
	virtual std::optional<TimeRange> markedRange(const RecordingPtr &recording) const = 0;
	// The pid of the event under the active marker. Empty if that is idle's or another file's.
	virtual std::optional<int> markedTask(const RecordingPtr &recording) const = 0;
	// What KernelShark adds to this recording's times when it shows them.
	virtual int64_t timeOffset(const RecordingPtr &recording) const = 0;
	// Empty unless the trace is so large that KernelShark has only the events of this range.
	virtual std::optional<TimeRange> loadedRange(const RecordingPtr &recording) const = 0;
	// Moves that range to around a time. The next two do so by themselves where they must.
	virtual void moveLoadedRange(const RecordingPtr &recording, int64_t time) = 0;

	// Zooms to the sample, brings its task's graph into sight and puts A and B on its events.
	virtual void showSample(const RecordingPtr &recording, const ksl_sample &sample) = 0;
	// Zooms to the place, brings its graph into sight and moves the event list there. A and B
	// stay where they are, and so does the path.
	virtual void showPlace(const RecordingPtr &recording, const Place &place) = 0;
	virtual void setMarking(const RecordingPtr &recording, const Marking &marking) = 0;
	// Draws the critical path, without zooming, and shows the graphs of its tasks in place of
	// those that were added before. Null takes the drawing away and leaves the graphs.
	virtual void showPath(const RecordingPtr &recording, const ExplanationPtr &explanation) = 0;

signals:
	void recordingsChanged();
	void pairsChanged();
	// The share that is analysed, or a negative number once nothing is under way.
	void progressChanged(double done);
	// Why something is missing or off, as plain text. Empty once it no longer holds.
	void noticeChanged(const QString &notice);
	void loadedRangeChanged();
	void visibleRangeChanged();
	void markedRangeChanged(); // or the marked task
	// The user clicked a task's graph, its stretch of a CPU graph, or one of its events.
	void taskClicked(const ksl::RecordingPtr &recording, int pid, int64_t time);
	// The user clicked one of our markers.
	void sampleClicked(const ksl::RecordingPtr &recording, const ksl_sample &sample);
	// The user clicked a step of the path. The panel answers with showPlace().
	void stepClicked(const ksl::Place &place);
};

} // namespace ksl
