// SPDX-License-Identifier: LGPL-2.1-only

#include "all-metrics.hpp"

#include "text.hpp"

namespace ksl {

namespace {

enum class Search { Found, Missing, OutOfMemory };

// A pid may have had several tasks. `own` is set where the focus is a row of this very series.
Search findTask(const ksl_series *series, const Focus &focus, bool own, ksl_selection *narrowed)
{
	const SelectionPtr selection = Subject().selection();
	if (!selection ||
	    !ksl_selection_add_task(selection.get(), QByteArray::number(focus.pid).constData()))
		return Search::OutOfMemory;
	if (own && focus.rowKey)
		focus.rowKey->narrow(selection.get());
	const auto table = newTable(series, selection, KSL_BY_TASK);
	if (!table)
		return Search::OutOfMemory;
	for (size_t i = 0; i < ksl_table_row_count(table.get()); i++) {
		const ksl_row *row = ksl_table_row(table.get(), i);
		if (focus.name == row->name) {
			ksl_selection_set_row(narrowed, row);
			return Search::Found;
		}
	}
	return Search::Missing;
}

Search narrowInEverySeries(const Subject &subject, const Focus &focus, ksl_selection *selection)
{
	if (focus.pid == KSL_NO_PID) {
		if (focus.rowKey)
			focus.rowKey->narrow(selection);
		return Search::Found;
	}
	Search search = findTask(subject.series, focus, true, selection);
	for (const ksl_series *series : seriesOf(*subject.recording))
		if (search == Search::Missing && series != subject.series)
			search = findTask(series, focus, false, selection);
	return search;
}

} // namespace

bool spansMetrics(const Focus &focus)
{
	return focus.pid != KSL_NO_PID || !focus.rowKey || !isOfOneMetric(focus.rowKey->grouping);
}

AllMetricsPtr queryAllMetrics(const Subject &subject, const Focus &focus, const Job &job)
{
	auto metrics = std::make_shared<AllMetrics>();
	metrics->recording = subject.recording;
	const SelectionPtr selection = subject.selection();
	if (!selection)
		return {};
	if (const Search search = narrowInEverySeries(subject, focus, selection.get());
	    search != Search::Found)
		return search == Search::Missing ? metrics : nullptr;

	for (const ksl_series *series : seriesOf(*subject.recording)) {
		const auto table = newTable(series, selection, KSL_BY_ROW);
		if (!table || job.isCancelled())
			return {};
		const ksl_row &all = *ksl_table_all(table.get());
		if (all.stats.count > 0)
			metrics->lines.push_back({series, all.stats, all.percentiles.p99});
	}
	const bool ofTasks =
		focus.pid != KSL_NO_PID || (focus.rowKey && focus.rowKey->grouping == KSL_BY_NAME);
	if (ofTasks && !ksl_analysis_split_time(subject.recording->analysis.get(), selection.get(),
						&metrics->split.emplace()))
		return {};
	return metrics;
}

} // namespace ksl
