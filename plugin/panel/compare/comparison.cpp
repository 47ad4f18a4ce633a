// SPDX-License-Identifier: LGPL-2.1-only

#include "comparison.hpp"

#include <QFileInfo>

namespace ksl {

const ksl_change &Comparison::line(int index) const
{
	return index == 0 ? result->all : result->rows[index - 1];
}

QString Comparison::lineName(int index) const
{
	if (index == 0)
		return QObject::tr("All samples");
	const QString name = QString::fromUtf8(line(index).name);
	return line(index).realtime ? QObject::tr("%1 (RT)").arg(name) : name;
}

const ksl_row *rowIn(const ksl_change &change, Side side)
{
	const ksl_row *row = side == Before ? change.before : change.after;
	return row && row->stats.count > 0 ? row : nullptr;
}

ComparisonPtr queryComparison(const BothRuns<RecordingPtr> &recordings, const QString &metric,
			      bool realtime, Job &job)
{
	auto comparison = std::make_shared<Comparison>();
	BothRuns<Subject> &runs = comparison->runs;
	ksl_error error{};
	for (const Side side : {Before, After}) {
		const ksl_analysis *analysis = recordings[side]->analysis.get();
		comparison->units.unit = ksl_analysis_summary(analysis)->unit;
		runs[side].recording = recordings[side];
		runs[side].realtime = realtime;
		runs[side].series =
			ksl_analysis_find_series(analysis, metric.toUtf8().constData(), &error);
		if (const char *reason = runs[side].series
						 ? ksl_series_why_missing(runs[side].series)
						 : error.message) {
			comparison->refusal =
				QObject::tr("%1 is missing in %2: %3")
					.arg(metric, QFileInfo(recordings[side]->path).fileName(),
					     QString::fromUtf8(reason));
			return comparison;
		}
	}
	const SelectionPtr selection = runs[Before].selection();
	if (!selection)
		comparison->refusal = QObject::tr("out of memory");
	else if (ksl_comparison *result = ksl_compare_with_progress(
			 runs[Before].series, runs[After].series, selection.get(),
			 Job::reportProgress, &job, &error))
		comparison->result = {result, ksl_comparison_free};
	else
		comparison->refusal = QString::fromUtf8(error.message);
	return comparison;
}

BothRuns<Distribution> queryDistributions(const Comparison &comparison, int line)
{
	BothRuns<Distribution> distributions;
	for (const Side side : {Before, After}) {
		const Subject &run = comparison.runs[side];
		const ksl_row *row = rowIn(comparison.line(line), side);
		const SelectionPtr selection = run.selection();
		if (!row || !selection)
			continue;
		if (line > 0)
			ksl_selection_set_row(selection.get(), row);
		if (!ksl_series_histogram(run.series, selection.get(),
					  &distributions[side].histogram))
			return {};
		distributions[side].stats = row->stats;
	}
	return distributions;
}

} // namespace ksl
