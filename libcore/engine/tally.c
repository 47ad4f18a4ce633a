// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/engine/tally.h"

#include <math.h>

double ksl_total_value(struct ksl_total total)
{
	return (double)total.high * 0x1p64 + (double)total.low;
}

/* Long division in 32-bit steps, since 32-bit targets have no __int128. */
static unsigned int divide_by_ten(struct ksl_total *total)
{
	uint64_t upper = (total->high % 10) << 32 | total->low >> 32;
	uint64_t lower = (upper % 10) << 32 | (uint32_t)total->low;

	total->high /= 10;
	total->low = (upper / 10) << 32 | lower / 10;
	return (unsigned int)(lower % 10);
}

struct ksl_label ksl_format_total(struct ksl_total total)
{
	struct ksl_label label = {""};
	char reversed[sizeof(label.text)];
	size_t count = 0;

	do
		reversed[count++] = (char)('0' + divide_by_ten(&total));
	while (total.high || total.low);
	for (size_t i = 0; i < count; i++)
		label.text[i] = reversed[count - 1 - i];
	return label;
}

void ksl_tally_merge(struct ksl_tally *tally, const struct ksl_tally *other)
{
	if (!tally->count || !other->count) {
		*tally = tally->count ? *tally : *other;
		return;
	}

	double shift = (double)(other->first - tally->first), count = (double)other->count;

	tally->count += other->count;
	tally->squared_offsets +=
		other->squared_offsets + shift * (2 * other->offsets + count * shift);
	tally->offsets += other->offsets + count * shift;
	tally->total.low += other->total.low;
	tally->total.high += other->total.high + (tally->total.low < other->total.low);
	if (other->min < tally->min ||
	    (other->min == tally->min && other->min_at < tally->min_at)) {
		tally->min = other->min;
		tally->min_at = other->min_at;
	}
	if (other->max > tally->max ||
	    (other->max == tally->max && other->max_at < tally->max_at)) {
		tally->max = other->max;
		tally->max_at = other->max_at;
	}
}

struct ksl_tally ksl_tally_of(const struct ksl_stats *stats)
{
	double count = (double)stats->count, mean = ksl_total_value(stats->total) / count;
	int64_t first = mean < (double)stats->max ? (int64_t)mean : stats->max;
	double offsets = (mean - (double)first) * count;

	return (struct ksl_tally){.count = stats->count,
				  .min = stats->min,
				  .max = stats->max,
				  .min_at = stats->min_at,
				  .max_at = stats->max_at,
				  .total = stats->total,
				  .first = first,
				  .offsets = offsets,
				  .squared_offsets = stats->stddev * stats->stddev * (count - 1) +
						     offsets * offsets / count};
}

struct ksl_stats ksl_tally_stats(const struct ksl_tally *tally)
{
	struct ksl_stats stats = {
		.count = tally->count,
		.min = tally->min,
		.max = tally->max,
		.min_at = tally->min_at,
		.max_at = tally->max_at,
		.total = tally->total,
	};
	double count = (double)tally->count;

	if (tally->count)
		stats.mean = ksl_total_value(tally->total) / count;
	if (tally->count > 1) {
		double squares = tally->squared_offsets - tally->offsets * tally->offsets / count;

		stats.stddev = sqrt(fmax(squares, 0) / (count - 1));
	}
	return stats;
}
