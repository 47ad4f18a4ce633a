// SPDX-License-Identifier: LGPL-2.1-only

/* Exact percentiles in linear time, by selection. */
#include "libcore/base/array.h"
#include "libcore/engine/log-bucket.h"

#include <kslatency.h>

#define MILLION 1000000
#define SIEVE_PRECISION 5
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

/*
 * Counting finds the narrow buckets that hold the ascending `positions`. This moves only those
 * buckets' values to the front, returns how many they are, and makes the positions refer to them.
 */
static size_t sieve(int64_t *values, size_t count, size_t *positions, size_t position_count)
{
	size_t sizes[KSL_LOG_BUCKETS(SIEVE_PRECISION)] = {0};
	bool needed[KSL_LOG_BUCKETS(SIEVE_PRECISION)] = {0};
	size_t seen = 0, skipped = 0, kept = 0;

	for (size_t i = 0; i < count; i++)
		sizes[ksl_log_bucket(values[i], SIEVE_PRECISION)]++;
	for (size_t bucket = 0, next = 0; next < position_count; bucket++) {
		seen += sizes[bucket];
		needed[bucket] = positions[next] < seen;
		if (!needed[bucket])
			skipped += sizes[bucket];
		while (next < position_count && positions[next] < seen)
			positions[next++] -= skipped;
	}
	for (size_t i = 0; i < count; i++) {
		if (needed[ksl_log_bucket(values[i], SIEVE_PRECISION)])
			swap(&values[kept++], &values[i]);
	}
	return kept;
}

static void select_positions(int64_t *values, size_t count, size_t *positions,
			     size_t position_count, int64_t *results)
{
	size_t settled = 0;

	if (count >= SIEVE_WORTHWHILE)
		count = sieve(values, count, positions, position_count);
	for (size_t i = 0; i < position_count; i++) {
		select_position(values + settled, count - settled, positions[i] - settled);
		settled = positions[i];
		results[i] = values[settled];
	}
}

static size_t position_of(size_t count, unsigned int parts_per_million)
{
	uint64_t rank =
		((uint64_t)count * KSL_MIN(parts_per_million, MILLION) + MILLION - 1) / MILLION;

	return rank ? (size_t)rank - 1 : 0;
}

int64_t ksl_percentile_of(int64_t *durations, size_t count, unsigned int parts_per_million)
{
	size_t position = position_of(count, parts_per_million);
	int64_t result = 0;

	if (count)
		select_positions(durations, count, &position, 1, &result);
	return result;
}

struct ksl_percentiles ksl_percentiles_of(int64_t *durations, size_t count)
{
	size_t positions[] = {position_of(count, 500000), position_of(count, 900000),
			      position_of(count, 990000), position_of(count, 999000)};
	int64_t results[KSL_LENGTH(positions)] = {0};

	if (count)
		select_positions(durations, count, positions, KSL_LENGTH(positions), results);
	return (struct ksl_percentiles){results[0], results[1], results[2], results[3]};
}
