// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/shark-host.hpp"

#include "plugin/matching.hpp"
#include "plugin/path/names.hpp"
#include "plugin/tips.hpp"

#include <QMainWindow>
#include <QScopedValueRollback>

#include <algorithm>

namespace ksl {

namespace {

constexpr int pollMilliseconds = 10;
constexpr int stepMilliseconds = 250;
constexpr int graphsMilliseconds = 100;
constexpr int clickSlackPixels = 3;
constexpr int64_t leastMargin = 500;
constexpr int64_t momentMargin = 100000;
// A tracer reads its clock a little before or after it stamps its event.
constexpr int64_t leastSlack = 5000;

template <typename Value>
bool change(Value &kept, const Value &now)
{
	return !(std::exchange(kept, now) == now);
}

bool isSame(const ksl_sample &a, const ksl_sample &b)
{
	return std::tie(a.series, a.pid, a.start, a.end) ==
	       std::tie(b.series, b.pid, b.start, b.end);
}

// A switch away from idle is about the task that it starts. Not positive if there is no task.
int taskOf(const kshark_entry *entry)
{
	if (!entry || entry->event_id < 0)
		return KSL_NO_PID;
	const int own = kshark_get_pid(entry);
	return own > 0 ? own : entry->pid;
}

} // namespace

SharkHost::SharkHost(QMainWindow *main, OpenFiles &openFiles, Deltas &deltas)
	: openFiles_(openFiles), deltas_(deltas), window_(main), openMenu_(window_, main),
	  excerptBar_(new ExcerptBar(main))
{
	timer_.setSingleShot(true);
	connect(&timer_, &QTimer::timeout, this, &SharkHost::refresh);
	connect(excerptBar_, &ExcerptBar::stepAsked, this, &SharkHost::stepExcerpts);
	connect(&marks_, &MarkStore::changed, this, &SharkHost::showMarks);
	connect(&window_, &Window::changed, this, &SharkHost::scheduleRefresh);
	connect(&window_, &Window::laneClicked, this, &SharkHost::clickLane);
	connect(&window_, &Window::entryClicked, this, &SharkHost::clickEntry);

	window_.laneTip = [this](const Lane &lane, QPoint point) { return tipAt(lane, point); };
	window_.entryTip = [this](const kshark_entry *entry) {
		const RecordingPtr recording = recordingOf(entry->stream_id);
		return recording ? describe(entry, recording->analysis.get()) : QString();
	};
	scheduleRefresh();
}

SharkHost::~SharkHost()
{
	deltas_.show({});
}

const Loaded *SharkHost::find(const RecordingPtr &recording) const
{
	for (const Loaded &loaded : loaded_)
		if (loaded.recording == recording)
			return &loaded;
	return nullptr;
}

RecordingPtr SharkHost::recordingOf(int streamId) const
{
	for (const Loaded &loaded : loaded_)
		if (std::count(loaded.streamIds.begin(), loaded.streamIds.end(), streamId))
			return loaded.recording;
	return nullptr;
}

std::vector<RecordingPtr> SharkHost::recordings() const
{
	std::vector<RecordingPtr> all;
	all.reserve(loaded_.size());
	for (const Loaded &loaded : loaded_)
		all.push_back(loaded.recording);
	return all;
}

QStringList SharkHost::files() const
{
	return openFiles_.status().files;
}

void SharkHost::cancelAnalysis()
{
	openFiles_.cancel();
	scheduleRefresh();
}

void SharkHost::analyseAgain()
{
	openFiles_.restart();
	scheduleRefresh();
}

QStringList SharkHost::pairs() const
{
	return openFiles_.pairs();
}

void SharkHost::setPairs(const QStringList &texts)
{
	if (texts == pairs())
		return;
	openFiles_.setPairs(texts);
	scheduleRefresh();
	emit pairsChanged();
}

int64_t SharkHost::timeOffset(const RecordingPtr &recording) const
{
	const Loaded *loaded = find(recording);
	return loaded ? openFiles_.offset(loaded->streamIds.front()) : 0;
}

std::optional<TimeRange> SharkHost::inTraceTime(std::optional<TimeRange> shown,
						const RecordingPtr &recording) const
{
	if (!shown)
		return std::nullopt;
	const int64_t offset = timeOffset(recording);
	return TimeRange{shown->from - offset, shown->to - offset};
}

std::optional<TimeRange> SharkHost::visibleRange(const RecordingPtr &recording) const
{
	return inTraceTime(window_.visibleRange(), recording);
}

std::optional<TimeRange> SharkHost::markedRange(const RecordingPtr &recording) const
{
	return inTraceTime(window_.markedRange(), recording);
}

std::optional<int> SharkHost::markedTask(const RecordingPtr &recording) const
{
	const kshark_entry *entry = window_.markedEntry();
	const int pid = taskOf(entry);
	if (pid <= 0 || recordingOf(entry->stream_id) != recording)
		return std::nullopt;
	return pid;
}

void SharkHost::scheduleRefresh()
{
	if (!timer_.isActive())
		timer_.start(0);
}

SharkHost::RangeState SharkHost::stateOf(std::optional<TimeRange> shown) const
{
	if (!shown)
		return {};
	RangeState state{shown->from, shown->to};
	for (const Loaded &loaded : loaded_)
		state.push_back(timeOffset(loaded.recording));
	return state;
}

QString SharkHost::noticeFor(const OpenFiles::Status &status, bool loading) const
{
	QStringList lines = status.problems;

	if (!loading && status.files.isEmpty() && streamById(0))
		lines << QStringLiteral(
			"kslatency is switched off. Turn it on in Tools > Manage Plotting plugins.");
	if (const QStringList missing = window_.missing(); !missing.isEmpty())
		lines << QStringLiteral("With this KernelShark, these are off: %1.")
				 .arg(missing.join(QStringLiteral("; ")));
	return lines.join(QLatin1Char('\n'));
}

// Each step of the bar has the whole window composed again, which takes time from the analysis.
void SharkHost::showProgress(double done)
{
	const bool isStep = done >= 0 && progress_ >= 0;
	if ((isStep && !nextStep_.hasExpired()) || !change(progress_, done))
		return;
	nextStep_.setRemainingTime(stepMilliseconds);
	emit progressChanged(progress_);
}

// Moves the analyses on, and tells the panel whatever has changed.
void SharkHost::refresh()
{
	const bool loading = window_.isLoading();
	if (!loading) {
		openFiles_.adoptAppendedStreams();
		openFiles_.advance(window_.rows());
	}

	const OpenFiles::Status status = openFiles_.status();
	if (loading || status.progress || (graphsToShow_ > 0 && movingView_))
		timer_.start(pollMilliseconds);

	// Until we have drawn once, we do not know the rows.
	if (!loading && change(files_, status.files) && !window_.rows().count)
		window_.repaint();

	const std::vector<RecordingPtr> before = recordings();
	loaded_ = status.loaded;
	takeExcerpts(status.excerpts);
	if (recordings() != before) {
		marks_.keepOnly(recordings());
		if (loading)
			window_.dropShapes();
		if (route_ && !find(route_->recording))
			takeRoute(nullptr);
		window_.fitNumbers();
		emit recordingsChanged();
	}
	if (!movingView_) {
		window_.forgetClosedGraphs();
		if (!loading && graphsToShow_ > 0)
			showRouteGraphs();
	}
	showProgress(status.progress.value_or(-1));
	if (change(notice_, noticeFor(status, loading)))
		emit noticeChanged(notice_);
	if (change(visible_, stateOf(window_.visibleRange())))
		emit visibleRangeChanged();
	const bool otherTask = change(markedPid_, taskOf(window_.markedEntry()));
	if (change(marked_, stateOf(window_.markedRange())) || otherTask)
		emit markedRangeChanged();
}

void SharkHost::setMarking(const RecordingPtr &recording, const Marking &marking)
{
	if (find(recording))
		marks_.set(recording, marking);
}

void SharkHost::showPath(const RecordingPtr &recording, const ExplanationPtr &explanation)
{
	routeWorker_.cancel();
	if (!explanation || !find(recording)) {
		takeRoute(nullptr);
		return;
	}
	routeWorker_.run(
		[=] { return std::make_shared<const Route>(recording, explanation); },
		[this](const auto &route) { takeRoute(find(route->recording) ? route : nullptr); });
}

void SharkHost::takeRoute(std::shared_ptr<const Route> route)
{
	if (route == route_)
		return;
	route_ = std::move(route);
	requestRouteGraphs();
	if (!window_.isLoading())
		window_.repaint();
}

void SharkHost::requestRouteGraphs()
{
	graphsToShow_ = route_ ? route_->graphs.size() : 0;
	scheduleRefresh();
}

// KernelShark reads all its entries for each new graph, so in a large trace they come one by one,
// and the user can move on meanwhile.
void SharkHost::showRouteGraphs()
{
	const std::shared_ptr<const Route> route = route_;
	const ksl_sample &sample = route->explanation->sample;
	const std::vector<int> ids = streamsNow(route->recording);
	const auto end = ids.empty() ? std::nullopt
				     : findRow(window_.rows(), ids, sample.end_cpu, sample.end,
					       sample.end_event, sample.end_rank);
	if (!end) {
		graphsToShow_ = 0;
		return;
	}

	const QScopedValueRollback guard(movingView_, true);
	const int streamId = window_.rows().entries[*end]->stream_id;
	const QDeadlineTimer deadline(graphsMilliseconds);
	const std::vector<GraphKey> &graphs = route->graphs;
	if (graphsToShow_ == graphs.size())
		window_.removeAddedGraphs(ids, graphs);
	while (route == route_ && graphsToShow_ > 0) {
		const auto later = static_cast<ptrdiff_t>(--graphsToShow_);
		window_.showGraphs(ids, streamId, {graphs.begin(), graphs.end() - later});
		if (deadline.hasExpired())
			break;
	}
	window_.repaint();
	if (graphsToShow_ > 0)
		timer_.start(pollMilliseconds);
}

QString SharkHost::tipAt(const Lane &lane, QPoint point) const
{
	if (const Marker *marker = lane.markerAt(point))
		return describe(ksl_series_sample(lane.index->series, marker->sample), lane.unit());
	const std::shared_ptr<const Scene> scene = window_.scene();
	const std::optional<Scene::Hit> hit = scene ? scene->hitAt(point) : std::nullopt;
	return hit ? describe(*hit->stretch, *scene->route) : QString();
}

void SharkHost::showMarks()
{
	std::map<int, Deltas::Shown> byStream;
	for (const Loaded &loaded : loaded_)
		if (const Marks *marks = marks_.find(loaded.recording))
			for (const int id : loaded.streamIds)
				byStream[id] = {loaded.recording, marks->marking.series};
	deltas_.show(std::move(byStream));
	if (!window_.isLoading())
		window_.repaint();
}

void SharkHost::draw(kshark_cpp_argv *argv, int streamId, int id, int action)
{
	const std::shared_ptr<Lane> lane = window_.addLane(argv, streamId, id, action);
	const RecordingPtr recording = recordingOf(streamId);
	if (!lane)
		return;
	if (const Marks *marks = marks_.find(recording))
		lane->placeMarkers(*marks, openFiles_.offset(streamId));
	if (route_ && route_->recording == recording)
		window_.addScene(argv, route_)->addLane(*lane, openFiles_.offset(streamId));
}

// None if the recording has gone since the last refresh.
std::vector<int> SharkHost::streamsNow(const RecordingPtr &recording) const
{
	for (const Loaded &loaded : openFiles_.status().loaded)
		if (loaded.recording == recording && window_.rows().count)
			return loaded.streamIds;
	return {};
}

// With a `startRow`, markers A and B go to the two rows.
void SharkHost::travel(const std::vector<int> &streamIds, size_t endRow, const Place &place,
		       std::optional<size_t> startRow)
{
	const int streamId = window_.rows().entries[endRow]->stream_id;
	const int64_t offset = openFiles_.offset(streamId);
	const auto [from, to] = place.range;
	const int64_t margin = from == to ? momentMargin : std::max((to - from) / 3, leastMargin);
	const TimeRange view{from + offset - margin, to + offset + margin};

	const QScopedValueRollback guard(movingView_, true);
	window_.zoomTo(view); // first, as fewer entries are quicker to paint
	window_.paintNow();
	if (startRow)
		window_.setMarkers(*startRow, endRow);
	if (const std::optional<GraphKey> graph = graphOf(place.pid, place.cpu))
		window_.showGraphs(streamIds, streamId, {*graph});
	window_.zoomTo(view); // again, as both of those move the view
}

void SharkHost::showSample(const RecordingPtr &recording, const ksl_sample &sample)
{
	if (!ensureLoaded(recording, {sample.start, sample.end}))
		return;

	const std::vector<int> ids = streamsNow(recording);
	if (ids.empty())
		return;

	// The last sample's path would pass for this one's until that arrives.
	if (route_ && !isSame(route_->explanation->sample, sample))
		takeRoute(nullptr);
	requestRouteGraphs(); // back from a step, they may be out of sight

	const Rows rows = window_.rows();
	const auto start = findRow(rows, ids, sample.start_cpu, sample.start, sample.start_event,
				   sample.start_rank, std::max(sample.duration / 50, leastSlack));
	const auto end =
		findRow(rows, ids, sample.end_cpu, sample.end, sample.end_event, sample.end_rank);
	// Of a sample that is longer than an excerpt only the end is there.
	const int64_t from = std::max(
		sample.start, loadedRange(recording).value_or(TimeRange{sample.start, 0}).from);
	if (start && end)
		travel(ids, *end, {{from, sample.end}, sample.pid, sample.cpu},
		       from == sample.start ? start : std::nullopt);
}

void SharkHost::showPlace(const RecordingPtr &recording, const Place &place)
{
	if (!ensureLoaded(recording, place.range))
		return;

	const std::vector<int> ids = streamsNow(recording);
	if (ids.empty())
		return;
	const auto start = findRow(window_.rows(), ids, place.cpu, place.range.from, nullptr);
	const auto end = findRow(window_.rows(), ids, place.cpu, place.range.to, nullptr);
	if (!start || !end)
		return;
	travel(ids, *end, place, std::nullopt);
	window_.scrollListTo(*start);
}

void SharkHost::clickLane(const Lane &lane, QPoint point)
{
	const RecordingPtr recording = recordingOf(lane.streamId);
	if (!recording)
		return;

	if (const Marker *marker = lane.markerAt(point)) {
		// The panel will zoom, which must wait until KernelShark has seen this click.
		QTimer::singleShot(0, this, [this, index = lane.index, sample = marker->sample] {
			emit sampleClicked(index->recording,
					   ksl_series_sample(index->series, sample));
		});
		return;
	}

	const std::shared_ptr<const Scene> scene = window_.scene();
	if (const std::optional<Scene::Hit> hit = scene ? scene->hitAt(point) : std::nullopt) {
		QTimer::singleShot(0, this,
				   [this, place = hit->place] { emit stepClicked(place); });
		return;
	}

	const int64_t shownTime = lane.timeAt(std::max(point.x(), lane.graph.left()));
	std::optional<int> pid;
	if (lane.isTask)
		pid = lane.id;
	else if (lane.graph.contains(point))
		pid = taskOnCpu(window_.rows(), lane.streamId, lane.id, shownTime,
				clickSlackPixels * lane.binSize);
	if (pid > 0)
		emit taskClicked(recording, *pid, shownTime - openFiles_.offset(lane.streamId));
}

void SharkHost::clickEntry(const kshark_entry *entry)
{
	const RecordingPtr recording = recordingOf(entry->stream_id);
	if (const int pid = taskOf(entry); recording && pid > 0)
		emit taskClicked(recording, pid, entry->ts - openFiles_.offset(entry->stream_id));
}

} // namespace ksl
