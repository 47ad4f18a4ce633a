/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/sweep-starts.h"

#include "libcore/metrics/measure.h"

#include <stdlib.h>

struct sweeping {
	struct ksl_listener *listener;
	struct ksl_sweep *sweep;
	struct ksl_start_rules rules;
	ksl_time_list times; /* of the starts */
	int64_t middle;
};

static bool list_time(struct ksl_start *start, struct ksl_text key, void *context)
{
	struct sweeping *sweeping = context;

	(void)key;
	ksl_have_memory(sweeping->listener->system, KSL_PUSH(sweeping->times, start->mark.time));
	return true;
}

static bool may_end(struct ksl_start *start, struct ksl_text key, void *context)
{
	struct sweeping *sweeping = context;

	return !sweeping->rules.drop_if_over(sweeping->listener, start, false) &&
	       list_time(start, key, context);
}

static bool is_recent(struct ksl_start *start, struct ksl_text key, void *context)
{
	const struct sweeping *sweeping = context;
	struct ksl_series *series = sweeping->listener->series;

	(void)key;
	if (start->mark.time > sweeping->middle)
		return true;
	if (!sweeping->rules.drop_if_over ||
	    !sweeping->rules.drop_if_over(sweeping->listener, start, true))
		ksl_series_drop_maybe_open(series, start->mark, start->subject,
					   series->kind->metric.record);
	return false;
}

static bool keep(struct ksl_start *start, struct ksl_text key, void *context)
{
	const struct sweeping *sweeping = context;

	ksl_sweep_keep_subject(sweeping->sweep, &start->subject);
	if (sweeping->rules.kept)
		sweeping->rules.kept(sweeping->listener, sweeping->sweep, start, key);
	return true;
}

void ksl_sweep_starts(struct ksl_listener *listener, struct ksl_sweep *sweep,
		      struct ksl_starts *starts, struct ksl_start_rules rules)
{
	struct sweeping sweeping = {.listener = listener, .sweep = sweep, .rules = rules};
	bool has_memory = ksl_starts_filter(starts, list_time, &sweeping);

	if (sweeping.times.count > KSL_FEW_LEFT_OVER && rules.drop_if_over) {
		sweeping.times.count = 0;
		has_memory &= ksl_starts_filter(starts, may_end, &sweeping);
	}
	if (sweeping.times.count > ksl_sweep_most_starts(sweep)) {
		sweeping.middle = ksl_middle_time(&sweeping.times);
		has_memory &= ksl_starts_filter(starts, is_recent, &sweeping);
	}
	has_memory &= ksl_starts_filter(starts, keep, &sweeping);
	ksl_have_memory(listener->system, has_memory);
	if (starts->lone_ends.count > KSL_MOST_LEFT_OVER)
		ksl_map_release(&starts->lone_ends);
	free(sweeping.times.items);
}

bool ksl_drop_if_thread_died(struct ksl_listener *listener, const struct ksl_start *start,
			     bool must_go)
{
	(void)must_go;
	if (!start->subject.task || !listener->system->tasks.all.items[start->subject.task].ended)
		return false;
	ksl_add_open_in_thread(listener->series, start->mark, start->subject);
	return true;
}
