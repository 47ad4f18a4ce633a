// SPDX-License-Identifier: LGPL-2.1-only

/* The delta engine as programs use it: each key keeps the statistics of its intervals. */
#include "libcore/engine/intervals.h"
#include "libcore/engine/tally.h"

#include <stdlib.h>

typedef KSL_ARRAY(int64_t) duration_list;

struct ksl_delta {
	struct ksl_open_key key;
	int64_t since;
	struct ksl_tally tally;
	duration_list samples[];
};

struct ksl_deltas {
	struct ksl_intervals intervals;
	size_t key_state_size;
	size_t key_parts;
	bool keeps_samples;
	struct ksl_packed_key *scratch; /* apart, so that a look-up can take a const engine */
};

struct ksl_deltas *ksl_deltas_new(size_t key_parts, unsigned int options)
{
	if (key_parts < 1 || key_parts > KSL_MAX_KEY_PARTS)
		return NULL;

	struct ksl_deltas *deltas = malloc(sizeof(*deltas));

	if (!deltas)
		return NULL;
	*deltas = (struct ksl_deltas){
		.key_state_size = sizeof(struct ksl_tally),
		.key_parts = key_parts,
		.keeps_samples = options & KSL_KEEP_SAMPLES,
		.scratch = calloc(1, sizeof(*deltas->scratch)),
	};
	if (deltas->keeps_samples)
		deltas->key_state_size += sizeof(duration_list);
	if (!deltas->scratch) {
		free(deltas);
		return NULL;
	}
	return deltas;
}

static void release_samples(struct ksl_delta *delta)
{
	if (delta->key.keeps_samples)
		free(delta->samples->items);
}

void ksl_deltas_free(struct ksl_deltas *deltas)
{
	if (!deltas)
		return;
	for (uint32_t entry = 0; entry < deltas->intervals.keys.count; entry++)
		release_samples(ksl_map_value(&deltas->intervals.keys, entry));
	ksl_own_intervals(&(struct ksl_contents){0}, &deltas->intervals);
	ksl_buffer_release(&deltas->scratch->bytes);
	free(deltas->scratch);
	free(deltas);
}

static struct ksl_packed_key *pack(const struct ksl_deltas *deltas, const struct ksl_key *key)
{
	struct ksl_packed_key *packed = deltas->scratch;

	packed->bytes.failed = false;
	ksl_key_begin(packed);
	for (size_t part = 0; part < deltas->key_parts; part++) {
		if (key[part].string)
			ksl_key_add_text(packed, ksl_text_of(key[part].string));
		else
			ksl_key_add_number(packed, key[part].number);
	}
	return packed;
}

static uint32_t find_entry(const struct ksl_deltas *deltas, const struct ksl_key *key)
{
	return ksl_intervals_find(&deltas->intervals, pack(deltas, key));
}

static inline bool open_interval(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t time,
				 enum ksl_repeat repeat)
{
	struct ksl_interval_sizes sizes = {sizeof(time), deltas->key_state_size};
	struct ksl_open_key *open = ksl_intervals_key(&deltas->intervals, sizes, pack(deltas, key));

	if (open)
		open->keeps_samples = deltas->keeps_samples;
	return open && ksl_intervals_open(&deltas->intervals, sizes, open, repeat, &time);
}

bool ksl_deltas_start(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t time)
{
	return open_interval(deltas, key, time, KSL_RENEW);
}

bool ksl_deltas_continue(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t time)
{
	return open_interval(deltas, key, time, KSL_KEEP_FIRST);
}

int64_t ksl_deltas_stop(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t time)
{
	struct ksl_interval_sizes sizes = {sizeof(time), deltas->key_state_size};
	uint32_t entry = find_entry(deltas, key);
	struct ksl_delta *delta = ksl_map_value(&deltas->intervals.keys, entry);
	int64_t since, duration;

	if (deltas->scratch->bytes.failed ||
	    (delta && deltas->keeps_samples &&
	     !KSL_RESERVE(*delta->samples, delta->samples->count + 1)))
		return KSL_STOP_NO_MEMORY;
	if (!delta || !ksl_intervals_close(&deltas->intervals, sizes, entry, &since))
		return KSL_NOT_STARTED;
	if (!ksl_duration_between(since, time, &duration))
		return KSL_STOPPED_BEFORE_START;
	if (deltas->keeps_samples && !KSL_PUSH(*delta->samples, duration))
		return KSL_STOP_NO_MEMORY;
	ksl_tally_add(&delta->tally, duration, time);
	return duration;
}

size_t ksl_deltas_count(const struct ksl_deltas *deltas)
{
	return deltas->intervals.keys.count;
}

const struct ksl_delta *ksl_deltas_at(const struct ksl_deltas *deltas, size_t index)
{
	return index < deltas->intervals.keys.count
		       ? ksl_map_value(&deltas->intervals.keys, (uint32_t)index)
		       : NULL;
}

const struct ksl_delta *ksl_deltas_find(const struct ksl_deltas *deltas, const struct ksl_key *key)
{
	return ksl_map_value(&deltas->intervals.keys, find_entry(deltas, key));
}

bool ksl_deltas_remove(struct ksl_deltas *deltas, const struct ksl_key *key)
{
	uint32_t entry = find_entry(deltas, key);

	if (entry == KSL_MAP_NONE)
		return false;
	release_samples(ksl_map_value(&deltas->intervals.keys, entry));
	ksl_map_remove(&deltas->intervals.keys, entry);
	return true;
}

static int order_by_key(const struct ksl_delta *a, const struct ksl_delta *b, void *context)
{
	const struct ksl_deltas *deltas = context;
	int order = 0;

	for (size_t part = 0; !order && part < deltas->key_parts; part++) {
		struct ksl_key left = ksl_delta_key(a, part), right = ksl_delta_key(b, part);

		if (left.string && right.string)
			order = strcmp(left.string, right.string);
		else if (left.string || right.string)
			order = left.string ? 1 : -1;
		else
			order = KSL_COMPARE(left.number, right.number);
	}
	return order;
}

struct sorting {
	const struct ksl_map *map;
	ksl_delta_order *order;
	void *context;
};

static int order_entries(const void *a, const void *b, void *context)
{
	const struct sorting *sorting = context;
	uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
	int order = sorting->order(ksl_map_value(sorting->map, left),
				   ksl_map_value(sorting->map, right), sorting->context);

	return order ? order : KSL_COMPARE(left, right);
}

bool ksl_deltas_sort(struct ksl_deltas *deltas, ksl_delta_order *order, void *context)
{
	struct sorting sorting = {&deltas->intervals.keys, order ? order : order_by_key,
				  order ? context : deltas};
	uint32_t *entries = ksl_array_new(deltas->intervals.keys.count, sizeof(*entries));

	if (!entries)
		return false;
	for (uint32_t entry = 0; entry < deltas->intervals.keys.count; entry++)
		entries[entry] = entry;
	qsort_r(entries, deltas->intervals.keys.count, sizeof(*entries), order_entries, &sorting);

	bool sorted = ksl_map_reorder(&deltas->intervals.keys, entries);

	free(entries);
	return sorted;
}

struct ksl_key ksl_delta_key(const struct ksl_delta *delta, size_t part)
{
	return ksl_key_part(ksl_map_key_of(delta), part);
}

struct ksl_stats ksl_delta_stats(const struct ksl_delta *delta)
{
	return ksl_tally_stats(&delta->tally);
}

bool ksl_delta_is_open(const struct ksl_delta *delta, int64_t *since)
{
	if (delta->key.is_open && since)
		*since = delta->since;
	return delta->key.is_open;
}

bool ksl_delta_percentiles(const struct ksl_delta *delta, struct ksl_percentiles *percentiles)
{
	if (delta->key.keeps_samples)
		*percentiles = ksl_percentiles_of(delta->samples->items, delta->samples->count);
	return delta->key.keeps_samples;
}

bool ksl_delta_histogram(const struct ksl_delta *delta, struct ksl_histogram *histogram)
{
	if (!delta->key.keeps_samples)
		return false;
	*histogram = (struct ksl_histogram){0};
	for (size_t i = 0; i < delta->samples->count; i++)
		histogram->counts[ksl_histogram_bucket(delta->samples->items[i])]++;
	return true;
}
