// SPDX-License-Identifier: LGPL-2.1-only

#include "controller.hpp"

#include "files.hpp"

#include <QScopedValueRollback>

#include <algorithm>
#include <utility>

namespace ksl {

Controller::Controller(Host *kernelShark, QObject *parent)
	: QObject(parent), setup(kernelShark, savedState), host(kernelShark)
{
	current.grouping = static_cast<ksl_grouping>(savedState.choice("grouping", KSL_BY_PATTERN));
	current.realtime = savedState.value("realtime").toBool();
	connect(&setup, &Setup::thresholdsChanged, this, &Controller::showThreshold);
	connect(&setup, &Setup::pairRequested, this, &Controller::showMetric);
	connect(&exports, &Exports::statusChanged, this, &Controller::statusChanged);
	connect(host, &Host::recordingsChanged, this, &Controller::takeRecordings);
	connect(host, &Host::visibleRangeChanged, this, &Controller::followRange);
	connect(host, &Host::markedRangeChanged, this, &Controller::followRange);
	connect(host, &Host::taskClicked, this, &Controller::takeTaskClick);
	connect(host, &Host::sampleClicked, this, &Controller::showSample);
	connect(host, &Host::loadedRangeChanged, this, &Controller::loadedRangeChanged);
	connect(host, &Host::stepClicked, this, &Controller::showPlace);
	takeRecordings();
}

Units Controller::units() const
{
	if (!current.recording)
		return {};
	return {ksl_analysis_summary(current.recording->analysis.get())->unit, shownOffset};
}

int64_t Controller::threshold() const
{
	// A marker's height depends on duration / threshold, so this is never 0.
	const int64_t automatic = currentListing ? currentListing->automaticThreshold.value : 0;
	return std::max<int64_t>(userThreshold().value_or(automatic), 1);
}

int64_t Controller::thresholdOf(int64_t deadline) const
{
	return deadline && !userThreshold() ? thresholdOfMisses(deadline) : threshold();
}

std::optional<int64_t> Controller::userThreshold() const
{
	return setup.threshold(metricName(current.series), units().unit);
}

void Controller::setSeries(const ksl_series *series)
{
	if (series == current.series)
		return;
	current.series = series;
	savedState.set("metric", metricName(series));
	awaitedMetric.clear();
	automaticThreshold.reset();
	if (isOfOneMetric(current.grouping))
		forgetRow();
	forgetSample();
	requestSubject();
}

void Controller::setGrouping(ksl_grouping grouping)
{
	if (grouping == current.grouping)
		return;
	current.grouping = grouping;
	savedState.set("grouping", static_cast<int>(grouping));
	forgetRow();
	requestSubject();
}

void Controller::setRealtime(bool only)
{
	if (only == current.realtime)
		return;
	current.realtime = only;
	savedState.set("realtime", only);
	automaticThreshold.reset();
	requestSubject();
}

void Controller::setScope(Scope scope)
{
	if (scope == currentScope)
		return;
	currentScope = scope;
	current.range = hostRange();
	viewAfterJump = {};
	requestSubject();
}

void Controller::setFilter(const QString &filter)
{
	if (filter == currentArrangement.filter)
		return;
	currentArrangement.filter = filter;
	requestListing();
	emit choicesChanged();
}

void Controller::setOrder(ksl_order order, bool reversed)
{
	currentArrangement.order = order;
	currentArrangement.reversed = reversed;
	requestListing();
}

void Controller::setThreshold(const QString &text)
{
	const QByteArray typed = text.trimmed().toUtf8();
	int64_t duration = 0;
	ksl_unit unit = KSL_UNIT_NS;
	ksl_error error{};
	QString problem;
	if (typed.isEmpty())
		setup.setThreshold(metricName(current.series), {});
	else if (typed == "0")
		setup.setThreshold(metricName(current.series), {{0, units().unit}});
	else if (!ksl_parse_duration(typed.constData(), &duration, &unit, &error))
		problem = QString::fromUtf8(error.message);
	else if (unit != units().unit)
		problem = unit == KSL_UNIT_NS ? tr("this trace's clock counts ticks, not time")
					      : tr("this trace's clock counts time, not ticks");
	else
		setup.setThreshold(metricName(current.series), {{duration, unit}});

	if (!problem.isEmpty())
		problem = tr("The threshold stays as it was: %1").arg(problem);
	emit statusChanged(problem, true);
	showThreshold();
}

void Controller::showThreshold()
{
	updateMarking();
	emit thresholdChanged();
}

void Controller::focusRow(const Listing &listing, const ksl_row &row)
{
	// The listing may be about to be replaced by one with other keys.
	const bool keyHolds = listing.subject.series == current.series &&
			      listing.subject.grouping == current.grouping;
	const Focus::RowKey key{row.grouping, row.key};
	setFocus({row.name, row.pid, keyHolds ? std::optional(key) : std::nullopt});
}

void Controller::setFocus(const Focus &focus)
{
	currentFocus = focus;
	mustFindRowAgain = false;
	jumpWhenReady = false;
	forgetSample();
	updateMarking();
	requestDetails();
	emit focusChanged();
}

// A task stays in focus under another metric or grouping. Other rows don't exist there.
void Controller::forgetRow()
{
	currentFocus.rowKey.reset();
	mustFindRowAgain = false;
}

void Controller::forgetSample()
{
	chosen.reset();
	setDrilled(false);
	emit chosenSampleChanged();
}

// A user who has gone to a step reads the events there, and has not asked for another task.
void Controller::takeTaskClick(const RecordingPtr &recording, int pid, int64_t time)
{
	const bool withinSample = chosen && recording == current.recording &&
				  time >= chosen->start && time <= chosen->end;
	if (!drilled || !withinSample)
		showTask(recording, pid, time);
}

void Controller::showTask(const RecordingPtr &recording, int pid, int64_t time)
{
	if (jumping || pid <= 0)
		return;
	setRecording(recording);
	const char *name = ksl_analysis_task_name(recording->analysis.get(), pid, time);
	const Focus focus{name ? name : "<...>", pid, {}};
	if (pid == currentFocus.pid && focus.name == currentFocus.name)
		emit focusChanged(); // keeps the user's place among its worst samples
	else
		setFocus(focus);
	const bool rowsAreTasks =
		current.series && rowsAre(current.series, current.grouping, KSL_BY_TASK);
	if (rowsAreTasks && !taskLabel(focus.name.constData(), pid)
				     .contains(currentArrangement.filter, Qt::CaseInsensitive))
		setFilter({});
}

void Controller::showSample(const RecordingPtr &recording, const ksl_sample &sample)
{
	setRecording(recording);
	setSeries(sample.series);
	if (sample.pid <= 0)
		setFocus({});
	else
		showTask(recording, sample.pid, sample.start);
	chooseSample(sample);
}

std::optional<TimeRange> Controller::hostRange() const
{
	if (!current.recording || currentScope == Scope::WholeTrace)
		return {};
	return currentScope == Scope::VisibleRange ? host->visibleRange(current.recording)
						   : host->markedRange(current.recording);
}

// A jump moves the view and the markers. Following that would leave one sample to step through,
// so the scope stays as it was until the user moves a marker, zooms out or scrolls away.
bool Controller::isLanding(const std::optional<TimeRange> &range) const
{
	if (!range)
		return false;
	if (currentScope == Scope::BetweenMarkers)
		return range == viewAfterJump.marked;
	const std::optional<TimeRange> &view = viewAfterJump.visible;
	return view && range->from <= view->to && range->to >= view->from &&
	       (range->to - range->from) / 2 <= view->to - view->from;
}

void Controller::followRange()
{
	if (jumping || !current.series)
		return;
	if (const int64_t offset = host->timeOffset(current.recording); offset != shownOffset) {
		shownOffset = offset;
		emit choicesChanged();
		emit listingChanged();
		emit detailsChanged();
	}
	const std::optional<TimeRange> range = hostRange();
	if (range == current.range || isLanding(range))
		return;
	// Cancelling the query at each step of a long scroll would show nothing until its end.
	if (isBusy()) {
		rangeMovedMeanwhile = true;
		return;
	}
	viewAfterJump = {};
	current.range = range;
	requestSubject();
}

void Controller::requestSubject()
{
	listingIsStale = true;
	jumpWhenReady = false;
	detailsWorker.cancel();
	requestListing();
	emit choicesChanged();
}

void Controller::requestListing()
{
	listingWorker.cancel();
	if (!current.series)
		return;
	listingWorker.run(
		[subject = current, arrangement = currentArrangement, known = automaticThreshold,
		 reusable = listingIsStale ? nullptr : currentListing] {
			return reusable ? rearrange(*reusable, arrangement)
					: queryListing(subject, arrangement, known);
		},
		[this](const ListingPtr &listing) { takeListing(listing); });
}

void Controller::takeListing(const ListingPtr &listing)
{
	currentListing = listing;
	if (!listing) {
		takeDetails({});
	} else if (std::exchange(listingIsStale, false)) {
		if (std::exchange(mustFindRowAgain, false))
			findRowAgain();
		requestDetails();
		if (!automaticThreshold) {
			automaticThreshold = listing->automaticThreshold;
			markedSelection = current.overWholeTrace().selection();
			showThreshold();
		}
	}
	emit listingChanged();
	if (!isBusy() && std::exchange(jumpWhenReady, false))
		jumpToWorst();
	if (std::exchange(rangeMovedMeanwhile, false))
		followRange();
}

void Controller::requestDetails()
{
	detailsWorker.cancel();
	if (listingIsStale || !currentListing)
		return; // the details are queried once the listing arrives
	detailsWorker.run([listing = currentListing,
			   focus = currentFocus] { return queryDetails(*listing, focus); },
			  [this](const DetailsPtr &details) { takeDetails(details); });
}

void Controller::takeDetails(const DetailsPtr &details)
{
	currentDetails = details;
	if (!details)
		emit statusChanged(tr("There is not enough memory for these statistics."), true);
	emit detailsChanged();
	if (std::exchange(jumpWhenReady, false))
		jumpToWorst();
	if (std::exchange(rangeMovedMeanwhile, false))
		followRange();
}

void Controller::updateMarking()
{
	if (!current.series || !automaticThreshold)
		return;
	// Other traces lose their markers when the metric, RT switch or threshold changes.
	const MarkerChoices choices{metricName(current.series), current.realtime, userThreshold()};
	if (std::exchange(markerChoices, choices) != choices)
		for (const RecordingPtr &other : loaded)
			if (other != current.recording)
				host->setMarking(other, {});
	host->setMarking(current.recording,
			 {current.series, markedSelection, threshold(),
			  chosen ? chosen->index : KSL_NO_SAMPLE, !userThreshold()});
}

void Controller::chooseSample(const ksl_sample &sample)
{
	if (sample.series != current.series)
		return; // from results that are about to be replaced
	choose(sample);
}

void Controller::choose(const ksl_sample &sample)
{
	chosen = sample;
	updateMarking();
	returnToSample();
	emit chosenSampleChanged();
}

void Controller::returnToSample()
{
	if (!chosen)
		return;
	setDrilled(false);
	// A span has no events of its own to put A and B on.
	jump([this, recording = current.recording, sample = *chosen, isSpan = chosenIsSpan()] {
		if (isSpan)
			host->showPlace(recording,
					{{sample.start, sample.end}, sample.pid, sample.cpu});
		else
			host->showSample(recording, sample);
	});
}

void Controller::showPlace(const Place &place)
{
	setDrilled(chosen.has_value());
	jump([this, recording = current.recording, place] { host->showPlace(recording, place); });
}

void Controller::moveLoadedRange(int64_t time)
{
	setDrilled(chosen.has_value());
	jump([this, recording = current.recording, time] {
		host->moveLoadedRange(recording, time);
	});
}

void Controller::setDrilled(bool now)
{
	if (std::exchange(drilled, now) != now)
		emit drilledChanged(now);
}

// KernelShark handles events while it moves the view, so another move may be requested meanwhile.
// The latest request is carried out when the current move ends.
void Controller::jump(std::function<void()> move)
{
	nextMove = std::move(move);
	if (jumping)
		return;
	const QScopedValueRollback guard(jumping, true);
	while (nextMove)
		std::exchange(nextMove, nullptr)();
	viewAfterJump = {host->visibleRange(current.recording),
			 host->markedRange(current.recording)};
}

int Controller::chosenRank() const
{
	if (!chosen || !currentDetails || currentDetails->subject.series != chosen->series)
		return -1;
	const std::vector<ksl_sample> &worst = currentDetails->worst;
	const size_t index = chosen->index;
	const auto found = std::find_if(worst.begin(), worst.end(), [index](const auto &sample) {
		return sample.index == index;
	});
	return found == worst.end() ? -1 : static_cast<int>(found - worst.begin());
}

int Controller::rankAfterStep(int step) const
{
	const int count = currentDetails ? static_cast<int>(currentDetails->worst.size()) : 0;
	const int rank = chosenRank() + step;
	return rank >= 0 && rank < count ? rank : -1;
}

void Controller::chooseRank(int rank)
{
	if (currentDetails && rank >= 0 && static_cast<size_t>(rank) < currentDetails->worst.size())
		chooseSample(ksl_sample(currentDetails->worst[static_cast<size_t>(rank)]));
}

void Controller::step(int step)
{
	if (!chosen && step > 0)
		jumpToWorst();
	else
		chooseRank(rankAfterStep(step));
}

void Controller::jumpToWorst()
{
	const auto ready = [this] { return !listingIsStale && !isBusy(); };
	if (ready() && !focusListedRow()) {
		emit statusChanged(tr("No row matches the filter, so there is no worst sample."),
				   true);
		return;
	}
	// A new focus has just asked for its details.
	jumpWhenReady = !ready();
	if (!jumpWhenReady)
		chooseRank(0);
}

// Under a filter, moves the focus to the worst listed row unless it is on one. False if none is.
bool Controller::focusListedRow()
{
	if (!currentListing || currentArrangement.filter.isEmpty())
		return true;
	const ListingPtr listing = currentListing;
	const ksl_row *worst = nullptr;
	for (const ksl_row &row : listing->rows) {
		if (currentFocus.matches(row))
			return true;
		if (!worst || row.stats.max > worst->stats.max)
			worst = &row;
	}
	if (worst)
		focusRow(*listing, *worst);
	return worst != nullptr;
}

void Controller::exportReport(ksl_format format, const QString &path)
{
	if (!current.recording) {
		emit statusChanged(tr("Nothing was exported: no trace is open."), true);
		return;
	}
	exports.start(path, host->files(),
		      format == KSL_FORMAT_JUNIT
			      ? judgedContent(current, {}, setup.budgets(), format)
			      : reportContent(current, format));
}

void Controller::exportComparison(const RecordingPtr &before, const RecordingPtr &after,
				  ksl_format format, const QString &path)
{
	Subject subject;
	subject.recording = after;
	subject.realtime = current.realtime;
	exports.start(path, host->files(), judgedContent(subject, before, setup.budgets(), format));
}

void Controller::exportClip(const QString &path)
{
	if (!chosen) {
		emit statusChanged(tr("Nothing was exported: no sample is chosen."), true);
		return;
	}
	exports.start(path, host->files(),
		      clipContent(current.recording, *chosen, chosenIsSpan(), host->pairs()));
}

} // namespace ksl
