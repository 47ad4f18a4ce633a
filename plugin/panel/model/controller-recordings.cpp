// SPDX-License-Identifier: LGPL-2.1-only

// How the controller keeps the chosen recording, metric and row when recordings change.
#include "controller.hpp"

#include <algorithm>
#include <utility>

namespace ksl {

void Controller::takeRecordings()
{
	const std::vector<RecordingPtr> before = std::exchange(loaded, host->recordings());
	if (std::find(loaded.begin(), loaded.end(), current.recording) != loaded.end()) {
		emit choicesChanged();
		return;
	}
	// A file may be loaded twice, so the one in the same place comes first.
	RecordingPtr successor;
	for (size_t i = 0; current.recording && i < loaded.size(); i++)
		if (loaded[i]->path == current.recording->path &&
		    (!successor || (i < before.size() && before[i] == current.recording)))
			successor = loaded[i];
	if (successor)
		replaceRecording(successor);
	else
		setRecording(loaded.empty() ? nullptr : loaded.front());
}

void Controller::setRecording(const RecordingPtr &recording)
{
	if (recording == current.recording)
		return;
	viewAfterJump = {};
	mustFindRowAgain = false;
	open(recording, {}, {});
	emit statusChanged({}, false);
}

void Controller::replaceRecording(const RecordingPtr &recording)
{
	const QString metric = metricName(current.series);
	mustFindRowAgain = mustFindRowAgain || currentFocus.rowKey;
	open(recording, metric, {currentFocus.name, currentFocus.pid, {}});
	if (metricName(current.series) != metric && isOfOneMetric(current.grouping))
		forgetRow();
}

void Controller::open(const RecordingPtr &recording, const QString &metric, const Focus &focus)
{
	current.recording = recording;
	shownOffset = recording ? host->timeOffset(recording) : 0;
	current.series = recording ? firstSeries(metric) : nullptr;
	if (const std::optional<TimeRange> range = hostRange(); !isLanding(range))
		current.range = range;
	currentFocus = focus;
	currentListing.reset();
	currentDetails.reset();
	automaticThreshold.reset();
	forgetSample();
	requestSubject();
	emit listingChanged();
	emit detailsChanged();
}

// A metric that the user just asked for, or is looking at, shows even without samples.
const ksl_series *Controller::firstSeries(const QString &metric)
{
	const Recording &recording = *current.recording;
	if (const ksl_series *awaited = findSeries(recording, awaitedMetric)) {
		savedState.set("metric", std::exchange(awaitedMetric, {}));
		return awaited;
	}
	if (const ksl_series *same = findSeries(recording, metric))
		return same;
	const ksl_series *last = findSeries(recording, savedState.value("metric").toString());
	if (last && ksl_series_count(last) > 0)
		return last;

	const ksl_series *fallback = nullptr;
	for (const ksl_series *series : seriesOf(recording)) {
		if (ksl_series_count(series) > 0)
			return series;
		// A pair that was meant for another trace must not hide the advice on what to
		// record.
		if (!fallback && !ksl_series_note(series))
			fallback = series;
	}
	return fallback;
}

void Controller::showMetric(const QString &name)
{
	const ksl_series *series =
		current.recording ? findSeries(*current.recording, name) : nullptr;
	awaitedMetric = series ? QString() : name;
	if (series)
		setSeries(series);
}

// A new analysis gives rows new keys, so the row is found again by its name.
void Controller::findRowAgain()
{
	for (const ksl_row &row : currentListing->rows) {
		if (row.pid == currentFocus.pid && currentFocus.name == row.name) {
			currentFocus.rowKey = {row.grouping, row.key};
			return;
		}
	}
}

} // namespace ksl
