// SPDX-License-Identifier: LGPL-2.1-only

#include "queries.hpp"

#include "text.hpp"

#include <algorithm>

namespace ksl {

namespace {

constexpr size_t worstSamplesListed = 100;
constexpr size_t worstSamplesBehindBars = 10000;

std::shared_ptr<ksl_table> tableOf(const Subject &subject)
{
	return newTable(subject.series, subject.selection(), subject.grouping);
}

int64_t shortestDeadline(const ksl_table *table)
{
	int64_t shortest = 0;
	for (size_t i = 0; i < ksl_table_row_count(table); i++) {
		const int64_t deadline = ksl_table_row(table, i)->deadline;
		if (deadline && (!shortest || deadline < shortest))
			shortest = deadline;
	}
	return shortest;
}

AutomaticThreshold thresholdFor(const ksl_table *table)
{
	const ksl_row &all = *ksl_table_all(table);
	if (const int64_t deadline = all.has_deadline ? shortestDeadline(table) : 0)
		return {"deadline", thresholdOfMisses(deadline)};

	// In a large trace, one sample in a hundred is enough to fill every pixel of a graph.
	constexpr uint64_t manySamples = 50000;
	if (all.stats.count >= manySamples)
		return {"p99.9", all.percentiles.p999};
	return {"p99", all.percentiles.p99};
}

ListingPtr arrange(const Subject &subject, const std::shared_ptr<ksl_table> &table,
		   AutomaticThreshold automaticThreshold, const Arrangement &arrangement)
{
	auto listing = std::make_shared<Listing>();
	listing->subject = subject;
	listing->table = table;
	listing->automaticThreshold = automaticThreshold;

	ksl_table_sort(table.get(), arrangement.order);
	for (size_t i = 0; i < ksl_table_row_count(table.get()); i++) {
		const ksl_row &row = *ksl_table_row(table.get(), i);
		listing->hasPriorities |= row.prio != KSL_NO_PRIO;
		if (arrangement.filter.isEmpty() ||
		    taskLabel(row.name, row.pid).contains(arrangement.filter, Qt::CaseInsensitive))
			listing->rows.push_back(row);
	}
	if (arrangement.reversed)
		std::reverse(listing->rows.begin(), listing->rows.end());

	listing->all = *ksl_table_all(table.get());
	const ksl_open_wait *waits = nullptr;
	const size_t waitCount = ksl_table_open_waits(table.get(), &waits);
	listing->openWaits.assign(waits, waits + waitCount);
	listing->longOpenWaits = ksl_table_long_open_waits(table.get());
	return listing;
}

// Narrows the selection to the focus, and fills in its statistics if it has any samples.
bool narrowToFocus(Details &details, const SelectionPtr &selection)
{
	const Focus &focus = details.focus;
	ksl_grouping grouping = KSL_BY_TASK;
	if (focus.rowKey) {
		grouping = details.subject.grouping;
		focus.rowKey->narrow(selection.get());
	} else if (!ksl_selection_add_task(selection.get(),
					   QByteArray::number(focus.pid).constData())) {
		return false;
	}

	const auto table = newTable(details.subject.series, selection, grouping);
	if (!table)
		return false;
	for (size_t i = 0; i < ksl_table_row_count(table.get()); i++) {
		const ksl_row *row = ksl_table_row(table.get(), i);
		if (focus.matches(*row)) {
			ksl_selection_set_row(selection.get(), row);
			details.stats = row->stats;
			details.prio = row->prio;
			details.deadline = row->deadline;
			break;
		}
	}
	return true;
}

} // namespace

std::vector<const ksl_series *> seriesOf(const Recording &recording)
{
	std::vector<const ksl_series *> all(ksl_analysis_series_count(recording.analysis.get()));
	for (size_t i = 0; i < all.size(); i++)
		all[i] = ksl_analysis_series(recording.analysis.get(), i);
	return all;
}

const ksl_series *findSeries(const Recording &recording, const QString &metric)
{
	ksl_error error{};
	return ksl_analysis_find_series(recording.analysis.get(), metric.toUtf8().constData(),
					&error);
}

std::shared_ptr<ksl_table> newTable(const ksl_series *series, const SelectionPtr &selection,
				    ksl_grouping grouping)
{
	if (!selection)
		return {};
	return {ksl_table_new(series, selection.get(), grouping), ksl_table_free};
}

SelectionPtr Subject::selection() const
{
	SelectionPtr selection(ksl_selection_new(), ksl_selection_free);
	if (selection) {
		ksl_selection_set_realtime(selection.get(), realtime);
		if (range)
			ksl_selection_set_range(selection.get(), range->from, range->to);
	}
	return selection;
}

Subject Subject::overWholeTrace() const
{
	Subject whole = *this;
	whole.range.reset();
	return whole;
}

void Focus::RowKey::narrow(ksl_selection *selection) const
{
	ksl_row identity{};
	identity.grouping = grouping;
	identity.key = key;
	ksl_selection_set_row(selection, &identity);
}

bool Focus::matches(const ksl_row &row) const
{
	if (rowKey)
		return row.grouping == rowKey->grouping && row.key == rowKey->key;
	return pid != KSL_NO_PID && row.pid == pid && name == row.name;
}

ListingPtr queryListing(const Subject &subject, const Arrangement &arrangement,
			std::optional<AutomaticThreshold> automaticThreshold)
{
	const auto table = tableOf(subject);
	if (!table)
		return {};
	if (!automaticThreshold) {
		const auto whole = subject.range ? tableOf(subject.overWholeTrace()) : table;
		if (!whole)
			return {};
		automaticThreshold = thresholdFor(whole.get());
	}
	return arrange(subject, table, *automaticThreshold, arrangement);
}

ListingPtr rearrange(const Listing &listing, const Arrangement &arrangement)
{
	return arrange(listing.subject, listing.table, listing.automaticThreshold, arrangement);
}

DetailsPtr queryDetails(const Listing &listing, const Focus &focus)
{
	auto details = std::make_shared<Details>();
	details->subject = listing.subject;
	details->focus = focus;

	const SelectionPtr selection = listing.subject.selection();
	if (!selection)
		return {};
	if (focus.isEmpty())
		details->stats = listing.all.stats;
	else if (!narrowToFocus(*details, selection))
		return {};
	if (details->stats.count == 0)
		return details;

	details->selection = selection;
	const ksl_series *series = listing.subject.series;
	size_t count = worstSamplesBehindBars;
	std::vector<ksl_sample> worst(count);
	details->peaks = {ksl_peaks_new(series, selection.get(), KSL_ONE_LANE), ksl_peaks_free};
	if (!details->peaks || !ksl_series_worst(series, selection.get(), worst.data(), &count) ||
	    !ksl_series_histogram(series, selection.get(), &details->histogram))
		return {};
	for (size_t i = 0; i < count; i++) {
		if (i < worstSamplesListed)
			details->worst.push_back(worst[i]);
		details->longestOfBucket.try_emplace(ksl_histogram_bucket(worst[i].duration),
						     worst[i]);
	}
	return details;
}

} // namespace ksl
