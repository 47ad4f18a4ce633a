/* SPDX-License-Identifier: LGPL-2.1-only */
#include "plugin/entries/ranks.h"

#include "libcore/base/map.h"

/* By stream id, and then by an entry's offset. Ranks of 0 are left out. */
static struct ksl_map ranks[INT16_MAX + 1];

static void rank_ties(struct ksl_map *of_stream, struct kshark_entry *const *rows, size_t count)
{
	struct ksl_map counts = KSL_MAP(uint16_t);

	for (size_t i = 0; i < count; i++) {
		int16_t key[] = {rows[i]->cpu, rows[i]->event_id};
		uint16_t *earlier = ksl_map_put(&counts, key, sizeof(key));
		uint16_t *rank = earlier && *earlier ? ksl_map_put(of_stream, &rows[i]->offset,
								   sizeof(rows[i]->offset))
						     : NULL;

		if (rank)
			*rank = *earlier;
		if (earlier && *earlier < UINT16_MAX)
			++*earlier;
	}
	ksl_map_release(&counts);
}

void ksl_ranks_load(int stream_id, struct kshark_entry *const *rows, size_t count)
{
	ksl_map_release(&ranks[stream_id]);
	ranks[stream_id].value_size = sizeof(uint16_t);
	for (size_t first = 0, next = 1; next <= count; next++) {
		if (next < count && rows[next]->ts == rows[first]->ts)
			continue;
		if (next - first > 1)
			rank_ties(&ranks[stream_id], rows + first, next - first);
		first = next;
	}
}

uint16_t ksl_entry_rank(const struct kshark_entry *entry)
{
	const uint16_t *rank =
		ksl_map_get(&ranks[entry->stream_id], &entry->offset, sizeof(entry->offset));

	return rank ? *rank : 0;
}
