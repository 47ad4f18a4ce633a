// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/analysis/open-files.hpp"
#include "plugin/deltas.hpp"
#include "plugin/window/excerpt-bar.hpp"
#include "plugin/window/open-menu.hpp"
#include "plugin/window/window.hpp"

#include <QDeadlineTimer>
#include <QTimer>

namespace ksl {

// The panel's Host, in KernelShark.
class SharkHost : public Host {
public:
	SharkHost(QMainWindow *main, OpenFiles &openFiles, Deltas &deltas);
	~SharkHost() override;

	std::vector<RecordingPtr> recordings() const override;
	QStringList files() const override;
	void askForFile() override { openMenu_.askForFile(); }
	bool openFile(const QString &path) override
	{
		return !movingView_ && openMenu_.openIfIdle(path);
	}
	void cancelAnalysis() override;
	void analyseAgain() override;
	QStringList pairs() const override;
	void setPairs(const QStringList &texts) override;
	std::optional<TimeRange> visibleRange(const RecordingPtr &recording) const override;
	std::optional<TimeRange> markedRange(const RecordingPtr &recording) const override;
	std::optional<int> markedTask(const RecordingPtr &recording) const override;
	int64_t timeOffset(const RecordingPtr &recording) const override;
	std::optional<TimeRange> loadedRange(const RecordingPtr &recording) const override;
	void moveLoadedRange(const RecordingPtr &recording, int64_t time) override;
	void showSample(const RecordingPtr &recording, const ksl_sample &sample) override;
	void showPlace(const RecordingPtr &recording, const Place &place) override;
	void setMarking(const RecordingPtr &recording, const Marking &marking) override;
	void showPath(const RecordingPtr &recording, const ExplanationPtr &explanation) override;

	Window &window() { return window_; }
	void draw(kshark_cpp_argv *argv, int streamId, int id, int action);
	// Soon, and outside whatever KernelShark is doing now.
	void scheduleRefresh();

private:
	// A range as KernelShark shows it, with the offsets that place it in each recording.
	using RangeState = std::vector<int64_t>;

	const Loaded *find(const RecordingPtr &recording) const;
	RecordingPtr recordingOf(int streamId) const;
	std::optional<TimeRange> inTraceTime(std::optional<TimeRange> shown,
					     const RecordingPtr &recording) const;
	RangeState stateOf(std::optional<TimeRange> shown) const;
	QString noticeFor(const OpenFiles::Status &status, bool loading) const;
	std::vector<int> streamsNow(const RecordingPtr &recording) const;
	void travel(const std::vector<int> &streamIds, size_t endRow, const Place &place,
		    std::optional<size_t> startRow);
	void takeExcerpts(std::vector<Excerpt> excerpts);
	bool loadAround(const RecordingPtr &recording, TimeRange wanted);
	bool ensureLoaded(const RecordingPtr &recording, TimeRange wanted);
	void stepExcerpts(bool later);
	void takeRoute(std::shared_ptr<const Route> route);
	void requestRouteGraphs();
	void showRouteGraphs();
	QString tipAt(const Lane &lane, QPoint point) const;
	void showProgress(double done);
	void refresh();
	void showMarks();
	void clickLane(const Lane &lane, QPoint point);
	void clickEntry(const kshark_entry *entry);

	OpenFiles &openFiles_;
	Deltas &deltas_;
	Window window_;
	OpenMenu openMenu_;
	QPointer<ExcerptBar> excerptBar_;
	MarkStore marks_;
	std::shared_ptr<const Route> route_;
	size_t graphsToShow_ = 0; // the last ones of the route
	bool movingView_ = false; // KernelShark handles events meanwhile
	Worker routeWorker_;
	QTimer timer_;
	QDeadlineTimer nextStep_; // of the progress bar

	// As last reported.
	std::vector<Loaded> loaded_;
	std::vector<Excerpt> excerpts_;
	QStringList files_, excerptTexts_;
	double progress_ = -1;
	QString notice_;
	RangeState visible_, marked_;
	int markedPid_ = 0;
};

} // namespace ksl
