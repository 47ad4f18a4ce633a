// SPDX-License-Identifier: LGPL-2.1-only

#include "first-sample.hpp"

#include <QFileInfo>

#include <algorithm>

namespace ksl {

namespace {

constexpr const char *choicesKey = "chosen-samples";
constexpr int choicesKept = 1000;

} // namespace

FirstSample::FirstSample(Host *kernelShark, Controller *target)
	: QObject(target), host(kernelShark), controller(target)
{
	if (const QString given = qEnvironmentVariable("KSLATENCY_SELECTION"); !given.isEmpty())
		requested.emplace(given);
	connect(host, &Host::recordingsChanged, this, &FirstSample::takeRecordings);
	connect(host, &Host::markedRangeChanged, this, &FirstSample::followMarkers);
	connect(host, &Host::visibleRangeChanged, this, &FirstSample::repeatJump,
		Qt::QueuedConnection);
	connect(controller, &Controller::chosenSampleChanged, this, [this] {
		awaitsGraphs = false;
		if (!controller->chosenSample())
			return;
		worker.cancel();
		untouchedPaths.clear();
		rememberChoice();
	});
	takeRecordings();
}

void FirstSample::takeRecordings()
{
	const std::vector<RecordingPtr> recordings = host->recordings();
	const QStringList before = std::exchange(loadedPaths, {});
	for (const RecordingPtr &recording : recordings) {
		loadedPaths.append(recording->path);
		if (!before.contains(recording->path) && !untouchedPaths.contains(recording->path))
			untouchedPaths.append(recording->path);
	}
	if (!requested) {
		followMarkers();
	} else if (!awaitedPath.isEmpty()) {
		seekInAwaitedFile();
	} else if (!recordings.empty() && recordings.size() >= requested->traceCount()) {
		seek(*requested, recordings);
		requested.reset();
	}
}

void FirstSample::openOn(const WantedSample &wanted, const QString &path, Which which)
{
	worker.cancel();
	requested = wanted;
	awaitedPath = path;
	if (which == AsLoaded) {
		seekInAwaitedFile();
		return;
	}
	for (const RecordingPtr &recording : host->recordings())
		if (recording->path == path)
			outdated = recording;
}

void FirstSample::seekInAwaitedFile()
{
	for (const RecordingPtr &recording : host->recordings()) {
		if (recording->path == awaitedPath && recording != outdated.lock()) {
			untouchedPaths.removeAll(awaitedPath);
			seek(*requested, {recording});
			requested.reset();
			return;
		}
	}
}

// Empty unless both markers are set.
QString FirstSample::markerLine(const RecordingPtr &recording) const
{
	const std::optional<TimeRange> marked = host->markedRange(recording);
	return marked ? QStringLiteral("markers=%1 %2 ").arg(marked->from).arg(marked->to) +
				QFileInfo(recording->path).fileName() + QLatin1Char('\n')
		      : QString();
}

void FirstSample::followMarkers()
{
	rememberChoice();
	for (const RecordingPtr &recording : host->recordings()) {
		const QString markers = markerLine(recording);
		if (markers.isEmpty() || !untouchedPaths.contains(recording->path))
			continue;
		for (const QString &choice :
		     controller->savedState.value(choicesKey).toStringList())
			if (choice.startsWith(markers))
				seek(WantedSample(choice), {recording});
	}
}

void FirstSample::rememberChoice()
{
	const std::optional<ksl_sample> &chosen = controller->chosenSample();
	if (!chosen || controller->chosenIsSpan())
		return;
	const RecordingPtr &recording = controller->subject().recording;
	const std::optional<TimeRange> marked = host->markedRange(recording);
	if (!marked)
		return;
	awaitsGraphs = false;
	if (marked->to != chosen->end)
		return;

	const QString markers = markerLine(recording);
	QStringList choices{markers + WantedSample::textFor(*chosen)};
	for (const QString &older : controller->savedState.value(choicesKey).toStringList())
		if (!older.startsWith(markers) && choices.size() < choicesKept)
			choices.append(older);
	controller->savedState.set(choicesKey, choices);
}

void FirstSample::seek(const WantedSample &wanted, const std::vector<RecordingPtr> &recordings)
{
	worker.run([wanted, recordings] { return wanted.find(recordings); },
		   [this, wanted](const WantedSample::Result &result) {
			   const std::vector<RecordingPtr> &now = controller->recordings();
			   if (!result.recording && wanted.place())
				   showPart(*wanted.place());
			   else if (!result.recording || std::find(now.begin(), now.end(),
								   result.recording) != now.end())
				   show(result, wanted.isRealtime());
		   });
}

void FirstSample::show(const WantedSample::Result &result, bool realtime)
{
	if (!result.recording) {
		emit controller->statusChanged(
			tr("There is no sample to open on: %1").arg(result.problem), true);
		return;
	}
	// The switch is kept from the last run, and must not hide the sample.
	if (realtime || !ksl_prio_is_realtime(result.sample.prio))
		controller->setRealtime(realtime);
	controller->showSample(result.recording, result.sample);
	awaitsGraphs = !host->markedRange(result.recording);
}

// Without its start, a clip's sample is only a stretch of its task's graph.
void FirstSample::showPart(Place place)
{
	if (!controller->subject().recording)
		return;
	const ksl_summary &trace =
		*ksl_analysis_summary(controller->subject().recording->analysis.get());
	place.range = {std::clamp(place.range.from, trace.start, trace.end),
		       std::clamp(place.range.to, trace.start, trace.end)};
	controller->showPlace(place);
	emit controller->statusChanged(
		tr("The clip lacks the start of this interval, so it shows only where it was."),
		false);
}

// KernelShark cannot move to a sample before it has drawn its graphs.
void FirstSample::repeatJump()
{
	if (awaitsGraphs)
		controller->returnToSample();
}

} // namespace ksl
