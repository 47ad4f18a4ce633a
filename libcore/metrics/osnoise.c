// SPDX-License-Identifier: LGPL-2.1-only

/* The tracer sums up each period. A single noise has an event only if that is enabled. */
#include "libcore/base/saturate.h"
#include "libcore/metrics/keyed.h"

struct periods {
	KSL_ARRAY(int64_t) longest; /* by CPU: of the noises seen in its present period */
};

static int64_t *longest_of(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct periods *periods = binding->listener->state;

	return ksl_have_memory(binding->listener->system, KSL_COVER(periods->longest, event->cpu))
		       ? &periods->longest.items[event->cpu]
		       : NULL;
}

static void add_sample(struct ksl_binding *binding, const struct ksl_event *event, int64_t duration)
{
	ksl_add_duration(binding->listener->series, event, duration,
			 ksl_subject_at(binding->listener->system, event, 0));
}

static void on_noise(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t duration = ksl_bound_number(binding, event, 0);
	int64_t *longest = longest_of(binding, event);

	if (longest)
		*longest = KSL_MAX(*longest, duration);
	add_sample(binding, event, duration);
}

/* The period's longest noise counts unless it had its own event. */
static void on_period(struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t duration = ksl_from_microseconds(ksl_bound_number(binding, event, 0));
	int64_t *longest = longest_of(binding, event);

	if (!longest)
		return;
	if (!*longest || duration > *longest)
		add_sample(binding, event, duration);
	*longest = 0;
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct periods *periods = state;

	KSL_OWN_ARRAY(contents, periods->longest);
}

static const struct ksl_hook hooks[] = {
	{"sample_threshold", on_noise, {"duration"}},
	{"osnoise", on_period, {"max_sample"}},
	{0},
};

const struct ksl_listener_kind ksl_osnoise_listener = {
	.state_size = sizeof(struct periods),
	.list_state = list_state,
	.hooks = hooks,
};
