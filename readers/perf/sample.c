// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/sample.h"

#include <linux/perf_event.h>

#define FORMAT_LOST (1U << 4) /* headers before Linux 6.0 lack it */

bool ksl_perf_learn_id(const struct ksl_perf_attrs *attrs, uint64_t id,
		       struct ksl_perf_known_id *slot)
{
	struct ksl_perf_id found;

	if (!ksl_perf_find_id(attrs, id, &found))
		return false;

	/* Old versions of perf count too few CPUs where their numbers have holes. */
	bool trusts_count = found.cpu != KSL_NO_CPU && found.cpu < attrs->cpus;

	*slot = (struct ksl_perf_known_id){id, &attrs->list.items[found.attr], found.cpu,
					   trusts_count ? (uint32_t)attrs->cpus : KSL_MAX_CPUS};
	return true;
}

static uint64_t size_of_parts(uint64_t parts)
{
	return 8 * (uint64_t)__builtin_popcountll(parts);
}

/* No record holds this many of anything, so sizes made from it cannot overflow. */
static uint64_t read_count(struct ksl_scan *scan)
{
	uint64_t count = ksl_scan_number(scan, 8);

	return KSL_MIN(count, UINT16_MAX);
}

static void skip_counts(struct ksl_scan *scan, uint64_t format)
{
	uint64_t times = size_of_parts(
		format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
	uint64_t each = 8 + size_of_parts(format & (PERF_FORMAT_ID | FORMAT_LOST));

	ksl_scan_skip(scan, times + each * (format & PERF_FORMAT_GROUP ? read_count(scan) : 1));
}

bool ksl_perf_take_lists(const struct ksl_perf_attr *attr, const struct ksl_perf_record *record,
			 bool swap, uint32_t *at, struct ksl_text *chain)
{
	struct ksl_scan scan =
		ksl_scan_memory((struct ksl_text){record->bytes, record->size}, swap);

	ksl_scan_skip(&scan, *at);
	if (attr->has_counts)
		skip_counts(&scan, attr->read_format);
	if (attr->has_chain)
		*chain = ksl_scan_bytes(&scan, 8 * read_count(&scan));
	*at = (uint32_t)scan.position;
	return !scan.problem;
}
