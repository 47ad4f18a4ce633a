// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/saturate.h"
#include "libcore/metrics/keyed.h"

enum { INNER, OUTER };

/* The tracer reads the clock twice in a loop. A stall falls between the two, or between rounds. */
static void on_window(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t longest = KSL_MAX(ksl_bound_number(binding, event, INNER),
				  ksl_bound_number(binding, event, OUTER));

	ksl_add_duration(binding->listener->series, event, ksl_from_microseconds(longest),
			 ksl_subject_at(binding->listener->system, event, 0));
}

static const struct ksl_hook hooks[] = {
	{"hwlat", on_window, {"duration", "outer_duration"}},
	{0},
};

const struct ksl_listener_kind ksl_hwlat_listener = {.hooks = hooks};
