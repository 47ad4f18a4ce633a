// SPDX-License-Identifier: LGPL-2.1-only

/* A recording may leave out events by its settings: for other tasks, other CPUs, or by sampling. */
#include "readers/facts.h"
#include "readers/perf/file.h"

static bool is_within_task(const struct ksl_perf_file *file, const struct ksl_perf_attr *attr)
{
	const struct ksl_event_type *type = attr->config < file->points.by_id.count
						    ? file->points.by_id.items[attr->config]
						    : NULL;

	return type && ksl_is_within_task(ksl_text_of(type->system));
}

static void check_reach(struct ksl_perf_file *file, const struct ksl_perf_attr *attr)
{
	if (attr->follows_tasks && !is_within_task(file, attr))
		ksl_trace_warn(
			file->trace, KSL_MISSING,
			"perf recorded only while certain tasks ran, so events that concern them are missing; record with -a");
	/* There is an id for each CPU that was recorded. */
	if (!attr->follows_tasks && attr->id_count && attr->id_count < (size_t)file->online_cpus)
		ksl_trace_warn(file->trace, KSL_MISSING,
			       "perf recorded only %zu of %d CPUs; record with -a, and without -C",
			       attr->id_count, file->online_cpus);
}

void ksl_perf_check_coverage(struct ksl_perf_file *file)
{
	bool is_thinned = false;

	for (size_t i = 0; i < file->attrs.list.count; i++) {
		const struct ksl_perf_attr *attr = &file->attrs.list.items[i];

		if (attr->is_readable)
			check_reach(file, attr);
		is_thinned |= attr->is_readable && attr->is_thinned;
	}
	if (!is_thinned)
		return;
	/* An event may be missing between any two, so no interval is certain. */
	ksl_perf_index_thin_all(&file->index);
	ksl_trace_warn(file->trace, KSL_MISSING,
		       "perf kept only a sample of the events; record with -c 1");
}
