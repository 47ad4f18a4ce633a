// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "exports.hpp"
#include "queries.hpp"
#include "setup.hpp"
#include "text.hpp"

#include <functional>
#include <tuple>

namespace ksl {

enum class Scope { WholeTrace, VisibleRange, BetweenMarkers };

// Holds the user's choices, and keeps the results and the host in step with them. Widgets show
// what it has and tell it what the user did; they never talk to each other.
class Controller : public QObject {
	Q_OBJECT

public:
	Controller(Host *kernelShark, QObject *parent);

	SavedState savedState;
	Setup setup;
	Exports exports;

	const std::vector<RecordingPtr> &recordings() const { return loaded; }
	const Subject &subject() const { return current; }
	Scope scope() const { return currentScope; }
	const Arrangement &arrangement() const { return currentArrangement; }
	const Focus &focus() const { return currentFocus; }
	Units units() const;

	// While newer results are under way these are the previous ones. Either may be empty.
	const ListingPtr &listing() const { return currentListing; }
	const DetailsPtr &details() const { return currentDetails; }
	bool isBusy() const { return listingWorker.isBusy() || detailsWorker.isBusy(); }

	int64_t threshold() const;
	// For samples with this deadline, which may be 0.
	int64_t thresholdOf(int64_t deadline) const;
	std::optional<int64_t> userThreshold() const;
	const std::optional<ksl_sample> &chosenSample() const { return chosen; }
	// Whether it is a task's time between the markers, and so of no metric.
	bool chosenIsSpan() const { return chosen && chosen->series != current.series; }
	// The chosen sample's index among the worst samples, or -1.
	int chosenRank() const;
	// The index that a step of 1 or -1 leads to, or -1.
	int rankAfterStep(int step) const;

	void setRecording(const RecordingPtr &recording);
	void setSeries(const ksl_series *series);
	// Shows the metric now if the recording has it, or else as soon as one does.
	void showMetric(const QString &name);
	void setGrouping(ksl_grouping grouping);
	void setRealtime(bool only);
	void setScope(Scope scope);
	void setFilter(const QString &filter);
	void setOrder(ksl_order order, bool reversed);
	// A duration as the user typed it, or nothing for the automatic threshold.
	void setThreshold(const QString &text);
	void setFocus(const Focus &focus);
	void focusRow(const Listing &listing, const ksl_row &row);

	// Switches to the sample's recording, metric and task, and chooses the sample.
	void showSample(const RecordingPtr &recording, const ksl_sample &sample);
	void chooseSample(const ksl_sample &sample);
	void chooseRank(int rank);
	// To the next or previous worst sample, by 1 or -1.
	void step(int step);
	// Under a filter, to the worst of the rows that are listed.
	void jumpToWorst();
	// Chooses the time of the task in focus between markers A and B, or says what is missing.
	void chooseSpan();
	// The chosen sample and the scope stay as they are.
	void showPlace(const Place &place);
	void showPath(const ExplanationPtr &explanation)
	{
		host->showPath(current.recording, explanation);
	}
	void returnToSample();
	// See Host.
	std::optional<TimeRange> loadedRange() const
	{
		return host->loadedRange(current.recording);
	}
	void moveLoadedRange(int64_t time);

	void exportReport(ksl_format format, const QString &path);
	void exportComparison(const RecordingPtr &before, const RecordingPtr &after,
			      ksl_format format, const QString &path);
	void exportClip(const QString &path); // of the chosen sample

signals:
	void choicesChanged();
	void listingChanged();
	void focusChanged();
	void detailsChanged();
	void loadedRangeChanged();
	void thresholdChanged();
	void chosenSampleChanged();
	// Whether the view has left the chosen sample for a part of it.
	void drilledChanged(bool drilled);
	// How an export or a query went, as plain text.
	void statusChanged(const QString &status, bool failed);

private:
	// Where the last jump left the host.
	struct ViewAfterJump {
		std::optional<TimeRange> visible, marked;
	};

	// The metric, the RT switch and the user's threshold.
	using MarkerChoices = std::tuple<QString, bool, std::optional<int64_t>>;

	void takeRecordings();
	void replaceRecording(const RecordingPtr &recording);
	void open(const RecordingPtr &recording, const QString &metric, const Focus &focus);
	const ksl_series *firstSeries(const QString &metric);
	void findRowAgain();
	void showThreshold();
	void showTask(const RecordingPtr &recording, int pid, int64_t time);
	void takeTaskClick(const RecordingPtr &recording, int pid, int64_t time);
	void choose(const ksl_sample &sample);
	void setDrilled(bool now);
	QString findSpan(ksl_sample &span) const;
	bool focusListedRow();
	void followRange();
	std::optional<TimeRange> hostRange() const;
	bool isLanding(const std::optional<TimeRange> &range) const;
	void jump(std::function<void()> move);
	void forgetRow();
	void forgetSample();
	void requestSubject();
	void requestListing();
	void requestDetails();
	void takeListing(const ListingPtr &listing);
	void takeDetails(const DetailsPtr &details);
	void updateMarking();

	Host *host;
	std::vector<RecordingPtr> loaded;
	Subject current;
	Scope currentScope = Scope::WholeTrace;
	Arrangement currentArrangement;
	Focus currentFocus;
	bool mustFindRowAgain = false; // the focus was a row of an analysis that has been replaced
	QString awaitedMetric;

	ListingPtr currentListing;
	bool listingIsStale = true; // it belongs to an earlier subject
	DetailsPtr currentDetails;
	std::optional<AutomaticThreshold> automaticThreshold;
	SelectionPtr markedSelection;
	MarkerChoices markerChoices;

	std::optional<ksl_sample> chosen;
	bool drilled = false;
	ViewAfterJump viewAfterJump;
	bool jumping = false; // the host's signals are caused by our own move
	std::function<void()> nextMove;

	// The listing arrives first, then the details. These record what to do then.
	bool jumpWhenReady = false; // when the details arrive, unless the subject or focus changes
	bool rangeMovedMeanwhile = false; // checked whenever a result arrives

	int64_t shownOffset = 0;

	Worker listingWorker, detailsWorker;
};

} // namespace ksl
