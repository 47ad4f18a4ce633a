// SPDX-License-Identifier: LGPL-2.1-only

/* `irqs-off` and `preempt-off`, whose events have one form. The kernel traces only the outermost.
 */
#include "libcore/metrics/keyed.h"

enum { CALLER_OFFSET, CALLER, PRIO, DURATION = 0 };

static void name_caller(const struct ksl_binding *binding, int64_t offset, struct ksl_buffer *name)
{
	struct ksl_trace *trace = binding->listener->system->trace;
	uint64_t text_start = trace->source->text_start ? trace->source->text_start(trace) : 0;

	if (text_start) {
		ksl_name_function(binding, (int64_t)(text_start + (uint64_t)offset), name);
	} else {
		ksl_buffer_add_string(name, offset < 0 ? "_stext-" : "_stext+");
		ksl_buffer_add_hex(name, offset < 0 ? -(uint64_t)offset : (uint64_t)offset);
	}
}

/* The kernel records the caller's offset from _stext, and prints its name. */
static void on_disable(struct ksl_binding *binding, const struct ksl_event *event)
{
	uint32_t row = ksl_bound_has(binding, CALLER)
			       ? ksl_row_of_function(binding, event, CALLER)
			       : ksl_row_of_number(binding,
						   ksl_bound_number(binding, event, CALLER_OFFSET),
						   name_caller);

	ksl_starts_key(ksl_starts_of(binding), event->cpu, 0);
	ksl_keyed_open(binding, event, KSL_REPLACE, row);
}

static void on_enable(struct ksl_binding *binding, const struct ksl_event *event)
{
	ksl_starts_key(ksl_starts_of(binding), event->cpu, 0);
	ksl_keyed_close(binding, event, KSL_UNKNOWN_ROW);
}

/* The one section of a latency tracer's report. */
static void on_section(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_subject subject = ksl_subject_at(binding->listener->system, event,
						    ksl_row_of_function(binding, event, CALLER));

	subject.prio = ksl_bound_prio(binding, event, PRIO);
	ksl_add_duration(binding->listener->series, event,
			 ksl_bound_number(binding, event, DURATION), subject);
}

static void finish(struct ksl_listener *listener, bool (*is_over)(struct ksl_flags))
{
	for (struct ksl_start start; ksl_keyed_take_any(listener, &start);) {
		struct ksl_flags latest = listener->system->cpus[start.mark.cpu].flags;

		if (listener->system->cpus[start.mark.cpu].time > start.mark.time &&
		    (latest.bits & KSL_FLAGS_KNOWN) && is_over(latest))
			ksl_drop_now(listener->series, &start, KSL_DROP_NO_END);
		else if (listener->system->cpus[start.mark.cpu].runner.kind == KSL_ACTOR_IDLE)
			ksl_series_drop_maybe_open(listener->series, start.mark, start.subject,
						   listener->series->kind->metric.record);
		else
			ksl_series_add_open(listener->series, start.mark, start.subject);
	}
}

static bool takes_interrupts(struct ksl_flags flags)
{
	return !(flags.bits & (KSL_FLAG_IRQS_OFF | KSL_FLAG_IRQS_UNSUPPORTED));
}

static bool is_preemptible(struct ksl_flags flags)
{
	return !flags.preempt_depth &&
	       !(flags.bits & (KSL_FLAG_HARDIRQ | KSL_FLAG_SOFTIRQ | KSL_FLAG_BH_OFF));
}

static void finish_irqs_off(struct ksl_listener *listener)
{
	finish(listener, takes_interrupts);
}

static void finish_preempt_off(struct ksl_listener *listener)
{
	finish(listener, is_preemptible);
}

static const struct ksl_hook irq_hooks[] = {
	{"irq_disable", on_disable, {"?caller_offs", "?*caller"}},
	{"irq_enable", on_enable, {0}},
	{"irqs_off_section", on_section, {"duration", "*caller", "?prio"}},
	{0},
};

static const struct ksl_hook preempt_hooks[] = {
	{"preempt_disable", on_disable, {"?caller_offs", "?*caller"}},
	{"preempt_enable", on_enable, {0}},
	{"preempt_off_section", on_section, {"duration", "*caller", "?prio"}},
	{0},
};

const struct ksl_listener_kind ksl_irqs_off_listener = {
	KSL_KEYED_LISTENER(irq_hooks),
	.finish = finish_irqs_off,
};

const struct ksl_listener_kind ksl_preempt_off_listener = {
	KSL_KEYED_LISTENER(preempt_hooks),
	.finish = finish_preempt_off,
};
