// SPDX-License-Identifier: LGPL-2.1-only

#include "notes.hpp"

#include <algorithm>

namespace ksl {

namespace {

constexpr size_t mostNotesOfAKind = 50;

template <typename Describe>
void listSome(Notes &notes, const QString &heading, size_t count, Describe describe)
{
	notes.lines.append(heading);
	for (size_t i = 0; i < std::min(count, mostNotesOfAKind); i++)
		notes.lines.append(QStringLiteral("  • ") + describe(i));
	if (count > mostNotesOfAKind)
		notes.lines.append(
			QObject::tr("  and %1 more").arg(countText(count - mostNotesOfAKind)));
}

void noteBudgets(Notes &notes, const Verdicts &verdicts)
{
	const ksl_budget_counts &counts = verdicts.counts;
	if (counts.broken > 0)
		notes.headlines.append(
			QObject::tr("%1 broken").arg(countText(counts.broken, "budget")));
	if (counts.unproven > 0)
		notes.headlines.append(
			QObject::tr("%1 unproven").arg(countText(counts.unproven, "budget")));
	notes.serious = !notes.headlines.isEmpty();
	if (!notes.serious && counts.held > 0)
		notes.headlines.append(
			QObject::tr("%1 held").arg(countText(counts.held, "budget")));
	if (!verdicts.text.isEmpty())
		notes.lines.append(verdicts.text);
}

void noteWarnings(Notes &notes, const ksl_summary &trace)
{
	if (trace.warning_count == 0)
		return;
	notes.serious = true;
	notes.headlines.append(trace.damaged ? QObject::tr("damaged file")
					     : countText(trace.warning_count, "warning"));
	listSome(notes, QObject::tr("About the trace:"), trace.warning_count,
		 [&](size_t i) { return QString::fromUtf8(trace.warnings[i]); });
}

QString describeUnit(const ksl_coresight_cpu &unit)
{
	QStringList parts{
		QObject::tr("CPU %1: %2")
			.arg(QString::number(unit.cpu), QString::fromUtf8(unit.protocol))};
	if (unit.trace_id != KSL_NO_TRACE_ID)
		parts.append(QObject::tr("trace ID 0x%1").arg(unit.trace_id, 0, 16));
	for (size_t i = 0; i < unit.register_count; i++)
		parts.append(QStringLiteral("%1=0x%2").arg(
			QString::fromUtf8(unit.registers[i].name),
			QString::number(unit.registers[i].value, 16)));
	return parts.join(QStringLiteral(", "));
}

void noteCoreSight(Notes &notes, const ksl_coresight *setup)
{
	if (!setup)
		return;
	notes.headlines.append(
		QObject::tr("CoreSight on %1").arg(countText(setup->cpu_count, "CPU")));
	notes.lines.append(
		QObject::tr("CoreSight: header version %1, PMU type %2, snapshot mode %3")
			.arg(setup->header_version)
			.arg(setup->pmu_type)
			.arg(setup->snapshot ? QObject::tr("on") : QObject::tr("off")));
	for (size_t i = 0; i < setup->cpu_count; i++)
		notes.lines.append(QStringLiteral("  • ") + describeUnit(setup->cpus[i]));
}

void noteGaps(Notes &notes, const ksl_summary &trace, const Units &units)
{
	if (trace.gap_count == 0)
		return;
	notes.serious = true;
	notes.headlines.append(countText(trace.gap_count, "gap"));
	listSome(notes, QObject::tr("Gaps, where events were lost:"), trace.gap_count,
		 [&](size_t i) {
			 const ksl_gap &gap = trace.gaps[i];
			 return QObject::tr("CPU %1, from %2 to %3")
				 .arg(QString::number(gap.cpu),
				      gap.start == INT64_MIN ? QObject::tr("the start")
							     : units.time(gap.start),
				      gap.end == INT64_MAX ? QObject::tr("the end")
							   : units.time(gap.end));
		 });
}

void noteOpenWaits(Notes &notes, const Listing &listing, const Units &units)
{
	const std::vector<ksl_open_wait> &waits = listing.openWaits;
	if (waits.empty())
		return;
	QString headline = QObject::tr("%1 still open").arg(countText(waits.size()));
	if (waits.front().at_least > listing.all.stats.max) {
		notes.serious = true;
		headline += QStringLiteral(" (%1)").arg(units.duration(waits.front().at_least));
	}
	notes.headlines.append(headline);
	listSome(notes, QObject::tr("Still open when the trace ended, the longest first:"),
		 waits.size(), [&](size_t i) {
			 return QObject::tr("%1, for at least %2 since %3")
				 .arg(taskLabel(waits[i].name, waits[i].pid),
				      units.duration(waits[i].at_least),
				      units.time(waits[i].since));
		 });
}

void noteDrops(Notes &notes, const ksl_series *series)
{
	const ksl_drop *drops = nullptr;
	const size_t count = ksl_series_drops(series, &drops);
	uint64_t total = 0;
	for (size_t i = 0; i < count; i++)
		total += drops[i].count;
	if (total == 0)
		return;
	notes.headlines.append(QObject::tr("%1 dropped").arg(countText(total)));
	listSome(notes, QObject::tr("Dropped as doubtful, over the whole trace:"), count,
		 [&](size_t i) {
			 return QStringLiteral("%1: %2").arg(QString::fromUtf8(drops[i].reason),
							     countText(drops[i].count));
		 });
}

} // namespace

Notes notesOn(const Listing &listing, const Units &units, const Verdicts &verdicts)
{
	Notes notes;
	const ksl_summary &trace = *ksl_analysis_summary(listing.subject.recording->analysis.get());
	noteBudgets(notes, verdicts);
	noteWarnings(notes, trace);
	noteOpenWaits(notes, listing, units);
	noteDrops(notes, listing.subject.series);
	noteGaps(notes, trace, units);
	noteCoreSight(notes, coreSightOf(*listing.subject.recording));
	return notes;
}

const ksl_coresight *coreSightOf(const Recording &recording)
{
	return ksl_trace_coresight(ksl_analysis_trace(recording.analysis.get()));
}

// A CoreSight capture's warnings say what it lacks, such as timestamps.
QString whyNoSamples(const Recording &recording)
{
	const ksl_summary &trace = *ksl_analysis_summary(recording.analysis.get());
	QStringList lines{QObject::tr("The trace has no samples of this metric")};
	for (size_t i = 0; coreSightOf(recording) && i < trace.warning_count; i++)
		lines.append(capitalised(QString::fromUtf8(trace.warnings[i])));
	return lines.join(QStringLiteral("\n\n"));
}

Notes notesOn(const Recording &recording)
{
	Notes notes;
	noteWarnings(notes, *ksl_analysis_summary(recording.analysis.get()));
	noteCoreSight(notes, coreSightOf(recording));
	return notes;
}

} // namespace ksl
