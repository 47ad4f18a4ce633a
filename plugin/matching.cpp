// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/matching.hpp"

#include "plugin/entries/ranks.h"

#include <algorithm>

namespace ksl {

namespace {

size_t firstRowFrom(Rows rows, int64_t shownTime)
{
	const auto *found = std::partition_point(
		rows.entries, rows.entries + rows.count,
		[shownTime](const kshark_entry *entry) { return entry->ts < shownTime; });
	return static_cast<size_t>(found - rows.entries);
}

// The fitting row nearest in time, if it is within `limit`.
template <typename Fits>
std::optional<size_t> nearestRow(Rows rows, int64_t shownTime, int64_t limit, Fits fits)
{
	size_t after = firstRowFrom(rows, shownTime), before = after;

	while (before > 0 || after < rows.count) {
		const bool back = after == rows.count ||
				  (before > 0 && shownTime - rows.entries[before - 1]->ts <
							 rows.entries[after]->ts - shownTime);
		const size_t row = back ? --before : after++;
		if (std::abs(rows.entries[row]->ts - shownTime) > limit)
			break;
		if (fits(rows.entries[row]))
			return row;
	}
	return std::nullopt;
}

// The task that runs after this entry.
int taskAfter(const kshark_entry *entry)
{
	int64_t next = 0;
	if (ksl_entry_number(streamById(entry->stream_id), entry, "next_pid", &next))
		return static_cast<int>(next);
	return kshark_get_pid(entry);
}

} // namespace

std::optional<size_t> findRow(Rows rows, const std::vector<int> &streamIds, int cpu, int64_t time,
			      const ksl_event_type *type, uint16_t rank, int64_t slack)
{
	for (const int id : streamIds) {
		const auto exact = nearestRow(rows, time + ksl_stream_offset(streamById(id)), 0,
					      [&](const kshark_entry *entry) {
						      return entry->stream_id == id &&
							     entry->cpu == cpu && type &&
							     ksl_entry_rank(entry) == rank &&
							     ksl_entry_is(entry, type);
					      });
		if (exact)
			return exact;
	}

	const int64_t shownTime = time + ksl_stream_offset(streamById(streamIds.front()));
	const auto isOurs = [&](const kshark_entry *entry) {
		return std::binary_search(streamIds.begin(), streamIds.end(), entry->stream_id);
	};
	const auto onCpu = nearestRow(rows, shownTime, slack, [&](const kshark_entry *entry) {
		return isOurs(entry) && entry->cpu == cpu;
	});
	return onCpu ? onCpu : nearestRow(rows, shownTime, INT64_MAX, isOurs);
}

std::optional<int> taskOnCpu(Rows rows, int streamId, int cpu, int64_t shownTime, int64_t slack)
{
	const auto isOnCpu = [=](const kshark_entry *entry) {
		return entry->stream_id == streamId && entry->cpu == cpu && entry->event_id >= 0;
	};

	for (size_t row = firstRowFrom(rows, shownTime + 1); row-- > 0;) {
		if (!isOnCpu(rows.entries[row]))
			continue;
		if (const int pid = taskAfter(rows.entries[row]); pid > 0)
			return pid;
		break;
	}
	const auto near = nearestRow(rows, shownTime, slack, [&](const kshark_entry *entry) {
		return isOnCpu(entry) && entry->pid > 0;
	});
	return near ? std::optional(rows.entries[*near]->pid) : std::nullopt;
}

std::optional<ksl_sample> sampleEndingAt(const ksl_series *series, const kshark_data_stream *stream,
					 const kshark_entry *entry)
{
	ksl_event event{};
	event.time = entry->ts - ksl_stream_offset(stream);
	event.cpu = entry->cpu;

	// An entry knows its event only by name, and the samples of that instant have the types.
	for (size_t i = ksl_series_seek(series, event.time); i < ksl_series_count(series); i++) {
		const ksl_sample other = ksl_series_sample(series, i);
		if (other.end != event.time)
			break;
		if (other.end_cpu != event.cpu || other.end_event == event.type)
			continue;
		event.type = other.end_event;
		if (!ksl_entry_is(entry, event.type))
			continue;
		event.rank = ksl_entry_rank(entry);
		if (const size_t found = ksl_series_ending_at(series, &event, nullptr);
		    found != KSL_NO_SAMPLE)
			return ksl_series_sample(series, found);
	}
	return std::nullopt;
}

} // namespace ksl
