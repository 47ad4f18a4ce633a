// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/markers/marks.hpp"

#include <algorithm>

namespace ksl {

namespace {

bool sameSamples(const Marking &a, const Marking &b)
{
	return a.series == b.series && a.selection == b.selection;
}

std::shared_ptr<const MarkIndex> makeIndex(const RecordingPtr &recording, const Marking &marking)
{
	const auto peaks = [&](ksl_lanes lanes) {
		return std::shared_ptr<const ksl_peaks>(
			ksl_peaks_new(marking.series, marking.selection.get(), lanes),
			ksl_peaks_free);
	};
	ksl_sample worst{};
	size_t count = 1;

	ksl_series_worst(marking.series, marking.selection.get(), &worst, &count);
	return std::make_shared<const MarkIndex>(
		MarkIndex{recording, marking.series, peaks(KSL_LANE_PER_CPU),
			  peaks(KSL_LANE_PER_PID), worst.duration});
}

} // namespace

void MarkStore::set(const RecordingPtr &recording, const Marking &marking)
{
	Entry &entry = entries_[recording];
	const bool stale = !sameSamples(entry.marks.marking, marking);
	const bool wasDrawn = entry.marks.index != nullptr;

	if (entry.marks.marking.series != marking.series)
		entry.marks.index.reset();
	entry.marks.marking = marking;
	if (stale && !entry.building)
		build(recording);
	if (wasDrawn && !entry.building) // otherwise take() tells, which spares a paint
		emit changed();
}

// One build at a time: take() starts the next if the marking has moved on meanwhile.
void MarkStore::build(const RecordingPtr &recording)
{
	Entry &entry = entries_.at(recording);

	entry.building = entry.marks.marking.series != nullptr;
	if (!entry.building)
		return;

	const Marking marking = entry.marks.marking;
	worker_.run([recording, marking] { return makeIndex(recording, marking); },
		    [this, marking](const auto &index) { take(marking, index); });
}

void MarkStore::take(const Marking &built, const std::shared_ptr<const MarkIndex> &index)
{
	const auto found = entries_.find(index->recording);
	if (found == entries_.end())
		return;

	Entry &entry = found->second;
	entry.building = false;
	if (built.series == entry.marks.marking.series)
		entry.marks.index = index;
	if (!sameSamples(built, entry.marks.marking))
		build(index->recording);
	emit changed();
}

void MarkStore::keepOnly(const std::vector<RecordingPtr> &recordings)
{
	const size_t before = entries_.size();

	for (auto entry = entries_.begin(); entry != entries_.end();) {
		const bool kept =
			std::count(recordings.begin(), recordings.end(), entry->first) > 0;
		entry = kept ? std::next(entry) : entries_.erase(entry);
	}
	if (entries_.size() != before)
		emit changed();
}

const Marks *MarkStore::find(const RecordingPtr &recording) const
{
	const auto found = entries_.find(recording);
	return found != entries_.end() && found->second.marks.marking.series ? &found->second.marks
									     : nullptr;
}

} // namespace ksl
