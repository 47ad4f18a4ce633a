// SPDX-License-Identifier: LGPL-2.1-only

/* Which events would have told more about a sample. */
#include "libcore/query/explain/builder.h"

/* From this share of a sample on, it matters how deeply the CPU slept. */
#define IDLE_STATE_SHARE 0.5

static bool has_part(const struct ksl_builder *builder, enum ksl_actor_kind kind, double share)
{
	for (size_t i = 0; i < builder->result.part_count; i++) {
		if (builder->result.parts[i].actor.kind == kind &&
		    builder->result.parts[i].share >= share)
			return true;
	}
	return false;
}

static bool may_lie_in_a_gap(const struct ksl_builder *builder)
{
	const struct ksl_summary *summary = &builder->analysis->summary;
	const struct ksl_sample *sample = &builder->result.sample;
	bool has_unknown = false;

	for (size_t i = 0; i < builder->result.cause_count; i++)
		has_unknown |= builder->result.causes[i].actor.kind == KSL_ACTOR_UNKNOWN;
	for (size_t i = 0;
	     has_unknown && i < summary->gap_count && summary->gaps[i].start < sample->end; i++) {
		if (summary->gaps[i].end > sample->start)
			return true;
	}
	return false;
}

void ksl_builder_add_missing(struct ksl_builder *builder)
{
	const struct ksl_analysis *analysis = builder->analysis;
	const struct ksl_sample *sample = &builder->result.sample;
	bool about_cpus = builder->from.view != KSL_VIEW_DEVICE &&
			  !ksl_is_of_window(sample->series->kind, sample);
	bool lacks_holder = has_part(builder, KSL_ACTOR_UNKNOWN, 0);
	const struct ksl_recorded *has = &analysis->system.history->recorded;
	bool is_x86 = strstr(analysis->summary.arch, "86") != NULL;
	const struct {
		bool matters, recorded;
		const char *consequence;
	} wishes[] = {
		{may_lie_in_a_gap(builder), false,
		 "Events were lost meanwhile, which leaves some of the time unknown (record with a larger -b)."},
		{about_cpus && (lacks_holder || !has->sections), has->switches || has->noise,
		 "No sched_switch events were recorded, so it is not known which task ran (-e sched)."},
		{about_cpus, has->interrupts || has->noise,
		 "No interrupts were recorded, so their time counts for what they interrupted (-e irq -e irq_vectors)."},
		{about_cpus && has->handlers && is_x86, has->vectors,
		 "Timer interrupts and IPIs were not recorded, so their time counts for what they interrupted (-e irq_vectors)."},
		{about_cpus && has->interrupts, has->softirqs,
		 "No softirqs were recorded, so their time counts for what they interrupted (-e irq)."},
		{builder->has_wake && !builder->wakers.count, has->wakers,
		 "Only sched_waking would name the waker (-e sched:sched_waking)."},
		{builder->from.view == KSL_VIEW_TASK && lacks_holder, has->wakes,
		 "No wakes were recorded, so sleep cannot be told from waiting for a CPU (-e sched)."},
		{builder->moved_unseen, has->migrations,
		 "The task changed CPUs at a time that was not recorded, so the parts are those of the CPU that it got (-e sched:sched_migrate_task)."},
		{has_part(builder, KSL_ACTOR_IDLE, IDLE_STATE_SHARE) && !builder->was_throttled,
		 has->idle_states, "Idle states were not recorded (-e power:cpu_idle)."},
	};

	for (size_t i = 0; i < KSL_LENGTH(wishes); i++) {
		if (wishes[i].matters && !wishes[i].recorded)
			builder->texts.failed |= !KSL_PUSH(builder->missing, wishes[i].consequence);
	}
}
