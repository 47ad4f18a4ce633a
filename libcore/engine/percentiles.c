// SPDX-License-Identifier: LGPL-2.1-only

/* Exact percentiles in linear time, by selection. */
#include "libcore/base/array.h"
#include "libcore/engine/sieve.h"

#include <string.h>

#define MILLION 1000000
#define SIEVE_WORTHWHILE 1024

static void swap(int64_t *a, int64_t *b)
{
	int64_t kept = *a;

	*a = *b;
	*b = kept;
}

/* Puts the value of sorted position `wanted` there, with no larger one before it. */
static void select_position(int64_t *values, size_t count, size_t wanted)
{
	uint64_t random = count;
	size_t low = 0, high = count - 1;

	while (low < high) {
		/* A pivot by position would let a periodic trace make this quadratic. */
		random = random * 6364136223846793005U + 1;
		swap(&values[low], &values[low + (random >> 32) % (high - low + 1)]);

		int64_t pivot = values[low];
		size_t left = low, right = high;

		for (;; left++, right--) {
			while (values[left] < pivot)
				left++;
			while (values[right] > pivot)
				right--;
			if (left >= right)
				break;
			swap(&values[left], &values[right]);
		}
		if (wanted <= right)
			high = right;
		else
			low = right + 1;
	}
}

/* Keeps the buckets that hold the ascending positions, which then refer to what is kept. */
static void choose_buckets(struct ksl_sieve *sieve, size_t position_count)
{
	size_t seen = 0;

	for (size_t bucket = 0, next = 0; next < position_count; bucket++) {
		seen += sieve->sizes[bucket];
		sieve->keeps[bucket] = sieve->positions[next] < seen;
		if (sieve->keeps[bucket])
			sieve->kept += sieve->sizes[bucket];
		while (next < position_count && sieve->positions[next] < seen)
			sieve->positions[next++] -= seen - sieve->kept;
	}
}

static void select_positions(int64_t *values, size_t count, const size_t *positions,
			     size_t position_count, int64_t *results)
{
	for (size_t i = 0, settled = 0; i < position_count; i++) {
		select_position(values + settled, count - settled, positions[i] - settled);
		settled = positions[i];
		results[i] = values[settled];
	}
}

static void sieve_and_select(int64_t *values, size_t count, const size_t *positions,
			     size_t position_count, int64_t *results)
{
	if (count < SIEVE_WORTHWHILE) {
		select_positions(values, count, positions, position_count, results);
		return;
	}

	struct ksl_sieve sieve = {0};

	memcpy(sieve.positions, positions, position_count * sizeof(*positions));
	for (size_t i = 0; i < count; i++)
		ksl_sieve_count(&sieve, values[i]);
	choose_buckets(&sieve, position_count);
	for (size_t i = 0, kept = 0; i < count; i++) {
		if (ksl_sieve_keeps(&sieve, values[i]))
			swap(&values[kept++], &values[i]);
	}
	select_positions(values, sieve.kept, sieve.positions, position_count, results);
}

static uint64_t position_of(uint64_t count, unsigned int parts_per_million)
{
	uint64_t parts = KSL_MIN(parts_per_million, MILLION);
	uint64_t rank = count / MILLION * parts + (count % MILLION * parts + MILLION - 1) / MILLION;

	return rank ? rank - 1 : 0;
}

uint64_t ksl_usual_position(uint64_t count, size_t percentile)
{
	static const unsigned int parts[KSL_PERCENTILES] = {500000, 900000, 990000, 999000};

	return position_of(count, parts[percentile]);
}

static void find_usual_positions(size_t count, size_t positions[KSL_PERCENTILES])
{
	for (size_t i = 0; i < KSL_PERCENTILES; i++)
		positions[i] = (size_t)ksl_usual_position(count, i);
}

int64_t ksl_percentile_of(int64_t *durations, size_t count, unsigned int parts_per_million)
{
	size_t position = (size_t)position_of(count, parts_per_million);
	int64_t result = 0;

	if (count)
		sieve_and_select(durations, count, &position, 1, &result);
	return result;
}

struct ksl_percentiles ksl_percentiles_of(int64_t *durations, size_t count)
{
	size_t positions[KSL_PERCENTILES];
	int64_t results[KSL_PERCENTILES] = {0};

	find_usual_positions(count, positions);
	if (count)
		sieve_and_select(durations, count, positions, KSL_PERCENTILES, results);
	return (struct ksl_percentiles){results[0], results[1], results[2], results[3]};
}

void ksl_sieve_settle(struct ksl_sieve *sieve, size_t count)
{
	find_usual_positions(count, sieve->positions);
	choose_buckets(sieve, KSL_PERCENTILES);
}

struct ksl_percentiles ksl_sieve_percentiles(const struct ksl_sieve *sieve, int64_t *kept)
{
	int64_t results[KSL_PERCENTILES];

	select_positions(kept, sieve->kept, sieve->positions, KSL_PERCENTILES, results);
	return (struct ksl_percentiles){results[0], results[1], results[2], results[3]};
}
