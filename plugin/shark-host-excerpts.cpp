// SPDX-License-Identifier: LGPL-2.1-only

// The part of SharkHost for traces of which KernelShark has only an excerpt.
#include "plugin/shark-host.hpp"

#include "plugin/panel/model/text.hpp"

#include <QFileInfo>
#include <QScopedValueRollback>

#include <algorithm>

namespace ksl {

namespace {

TimeRange wholeOf(const RecordingPtr &recording)
{
	const ksl_summary *summary = ksl_analysis_summary(recording->analysis.get());
	return {summary->start, summary->end};
}

QString describeExcerpt(const Excerpt &excerpt, int64_t offset)
{
	const QString shown =
		QStringLiteral("Window on %1: %L2")
			.arg(QFileInfo(excerpt.path).fileName().remove(QLatin1Char('%')))
			.arg(excerpt.loaded.events);
	if (!excerpt.recording)
		return shown + QStringLiteral(" events. It can move once the trace is analysed.");

	const ksl_summary *summary = ksl_analysis_summary(excerpt.recording->analysis.get());
	const Units units{summary->unit, offset};
	return shown +
	       QStringLiteral(" of %L1 events, from %2 to %3. The Latency panel covers all.")
		       .arg(summary->events)
		       .arg(units.time(excerpt.loaded.start, KSL_MICROSECONDS),
			    units.time(excerpt.loaded.end, KSL_MICROSECONDS));
}

} // namespace

std::optional<TimeRange> SharkHost::loadedRange(const RecordingPtr &recording) const
{
	for (const Excerpt &excerpt : excerpts_)
		if (recording && excerpt.recording == recording)
			return TimeRange{excerpt.loaded.start, excerpt.loaded.end};
	return std::nullopt;
}

void SharkHost::takeExcerpts(std::vector<Excerpt> excerpts)
{
	QStringList texts;
	bool hasEarlier = false, hasLater = false;

	excerpts_ = std::move(excerpts);
	for (const Excerpt &excerpt : excerpts_) {
		texts << describeExcerpt(excerpt, timeOffset(excerpt.recording));
		if (excerpt.recording) {
			hasEarlier |= excerpt.loaded.start > wholeOf(excerpt.recording).from;
			hasLater |= excerpt.loaded.end < wholeOf(excerpt.recording).to;
		}
	}
	if (std::exchange(excerptTexts_, texts) == texts)
		return;
	if (excerptBar_)
		excerptBar_->present(texts.join(QLatin1Char('\n')), hasEarlier, hasLater);
	emit loadedRangeChanged();
}

// False if KernelShark is too busy to load.
bool SharkHost::loadAround(const RecordingPtr &recording, TimeRange wanted)
{
	const std::vector<int> ids = streamsNow(recording);
	if (ids.empty() || !window_.canReload())
		return false;
	if (!openFiles_.moveExcerpt(ids.front(), wanted))
		return true;

	const QScopedValueRollback guard(movingView_, true);
	const int64_t offset = timeOffset(recording);
	const TimeRange whole = wholeOf(recording);
	window_.reload({whole.from + offset, whole.to + offset});
	takeExcerpts(openFiles_.status().excerpts);
	if (const std::optional<TimeRange> loaded = loadedRange(recording))
		window_.zoomTo({loaded->from + offset, loaded->to + offset});
	return true;
}

bool SharkHost::ensureLoaded(const RecordingPtr &recording, TimeRange wanted)
{
	const std::optional<TimeRange> loaded = loadedRange(recording);
	return !loaded || (wanted.from >= loaded->from && wanted.to <= loaded->to) ||
	       loadAround(recording, wanted);
}

void SharkHost::moveLoadedRange(const RecordingPtr &recording, int64_t time)
{
	if (loadedRange(recording))
		loadAround(recording, {time, time});
}

// By half an excerpt, so that what was at its edge comes to the middle.
void SharkHost::stepExcerpts(bool later)
{
	if (movingView_)
		return;
	for (const Excerpt &excerpt : std::vector(excerpts_))
		moveLoadedRange(excerpt.recording,
				later ? excerpt.loaded.end : excerpt.loaded.start);
}

} // namespace ksl
