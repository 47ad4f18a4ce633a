/* SPDX-License-Identifier: LGPL-2.1-only */

/* Each CPU has a stack of interrupts, since one may come during another's softirqs. */
#include "libcore/metrics/interrupts.h"
#include "libcore/metrics/keyed.h"

#include <stdlib.h>

#define MAX_NESTING 8

struct interrupt {
	struct ksl_start start;	 /* its value tells it from the others */
	struct ksl_mark softirq; /* the first one inside it */
	uint32_t switches;	 /* of its CPU, as it began */
	bool shown_by_flags;
	bool is_repeat; /* it only names the one around it */
};

struct stack {
	struct interrupt open[MAX_NESTING];
	size_t depth;
};

struct irq {
	struct ksl_keyed keyed;
	struct ksl_buffer name;
	KSL_ARRAY(struct stack) cpus;
	KSL_ARRAY(bool) exit_is_recorded; /* by the type of the entry */
};

static uint32_t row_of(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_buffer *name = &((struct irq *)tap->meter.state)->name;

	name->count = 0;
	ksl_name_interrupt(tap, event, name);
	ksl_have_memory(tap->meter.analysis, !name->failed);
	return ksl_series_row(tap->meter.series, (struct ksl_text){name->items, name->count});
}

/* A handler's exit has only its number. Any other exit names its interrupt as the entry does. */
static int64_t identity_of(struct ksl_tap *tap, const struct ksl_event *event)
{
	return ksl_tap_has(tap, KSL_IRQ_NUMBER) ? ksl_tap_number(tap, event, KSL_IRQ_NUMBER)
						: INT64_MIN + row_of(tap, event);
}

/* Leaves `depth` of them. */
static void drop_from(struct ksl_series *series, struct stack *stack, size_t depth)
{
	for (; stack->depth > depth; stack->depth--) {
		if (!stack->open[stack->depth - 1].is_repeat)
			ksl_drop_start(series, &stack->open[stack->depth - 1].start,
				       KSL_DROP_NO_END);
	}
}

/* No interrupt lasts across a switch. NULL when memory runs out. */
static struct stack *stack_of(struct ksl_meter *meter, int cpu)
{
	struct irq *irq = meter->state;

	if (!ksl_have_memory(meter->analysis, KSL_COVER(irq->cpus, cpu)))
		return NULL;

	struct stack *stack = &irq->cpus.items[cpu];

	if (stack->depth && stack->open->switches != meter->analysis->cpus_seen[cpu].switches)
		drop_from(meter->series, stack, 0);
	return stack;
}

/* The place of the innermost such interrupt, counted from 1; or 0. */
static size_t find(const struct stack *stack, int64_t identity)
{
	size_t depth = stack->depth;

	while (depth && stack->open[depth - 1].start.value != identity)
		depth--;
	return depth;
}

static void on_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_analysis *analysis = tap->meter.analysis;
	struct ksl_series *series = tap->meter.series;
	struct stack *stack = stack_of(&tap->meter, event->cpu);
	struct interrupt entered = {
		.start = {.mark = ksl_mark_at(event),
			  .subject = ksl_subject_at(analysis, event, row_of(tap, event)),
			  .value = identity_of(tap, event)},
		.switches = analysis->cpus_seen[event->cpu].switches,
		.shown_by_flags = event->flags.bits & KSL_FLAG_HARDIRQ,
	};

	if (!stack || series->out_of_memory)
		return;

	size_t same = find(stack, entered.start.value);

	if (same && !stack->open[same - 1].softirq.set)
		drop_from(series, stack, same - 1);
	if (stack->depth == MAX_NESTING)
		drop_from(series, stack, 0);

	struct ksl_subject *outer =
		stack->depth ? &stack->open[stack->depth - 1].start.subject : NULL;

	entered.is_repeat = outer && ksl_tells_reason_of(tap, series->rows.texts.items[outer->row]);
	if (entered.is_repeat)
		outer->row = entered.start.subject.row;
	stack->open[stack->depth++] = entered;
}

static void on_end(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct irq *irq = tap->meter.state;
	struct stack *stack = stack_of(&tap->meter, event->cpu);
	int64_t identity = identity_of(tap, event);
	size_t depth = stack ? find(stack, identity) : 0;

	if (!depth) {
		ksl_starts_key(ksl_starts_of(tap), event->cpu, identity);
		ksl_starts_drop_end(ksl_starts_of(tap), tap->meter.series, event,
				    ksl_subject_at(tap->meter.analysis, event, KSL_UNKNOWN_ROW));
		return;
	}
	drop_from(tap->meter.series, stack, depth);

	const struct interrupt *ended = &stack->open[--stack->depth];

	if (ksl_have_memory(tap->meter.analysis,
			    KSL_COVER(irq->exit_is_recorded, ended->start.mark.type)))
		irq->exit_is_recorded.items[ended->start.mark.type] = true;
	if (!ended->is_repeat)
		ksl_series_add(tap->meter.series, ended->start.mark,
			       ended->softirq.set ? ended->softirq : ksl_mark_at(event),
			       ended->start.subject);
}

/* The sample waits for the exit, which alone shows that the softirq was inside. */
static void on_softirq(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct stack *stack = stack_of(&tap->meter, event->cpu);

	for (size_t i = 0; stack && i < stack->depth; i++) {
		if (!stack->open[i].softirq.set)
			stack->open[i].softirq = ksl_mark_at(event);
	}
}

static void finish_interrupt(struct ksl_meter *meter, const struct interrupt *open)
{
	const struct irq *irq = meter->state;
	const struct ksl_start *start = &open->start;

	if (open->softirq.set)
		ksl_drop_start(meter->series, start, KSL_DROP_NEVER_ENDS);
	else if (open->shown_by_flags &&
		 ksl_cpu_has_left(meter->analysis, start->mark.cpu, KSL_FLAG_HARDIRQ))
		ksl_drop_start(meter->series, start, KSL_DROP_NO_END);
	else if (start->mark.type >= irq->exit_is_recorded.count ||
		 !irq->exit_is_recorded.items[start->mark.type])
		ksl_series_drop_maybe_open(meter->series, start->mark, start->subject,
					   meter->series->kind->metric.record);
	else
		ksl_series_add_open(meter->series, start->mark, start->subject);
}

static void finish(struct ksl_meter *meter)
{
	const struct irq *irq = meter->state;

	for (size_t cpu = 0; cpu < irq->cpus.count; cpu++) {
		const struct stack *stack = stack_of(meter, (int)cpu);

		for (size_t i = 0; i < stack->depth; i++) {
			if (!stack->open[i].is_repeat)
				finish_interrupt(meter, &stack->open[i]);
		}
	}
}

static void release(void *state)
{
	struct irq *irq = state;

	ksl_keyed_release(state);
	ksl_buffer_release(&irq->name);
	free(irq->cpus.items);
	free(irq->exit_is_recorded.items);
}

static const struct ksl_hook hooks[] = {
	{KSL_IRQ_ENTRIES, on_entry, {KSL_IRQ_FIELDS}},
	{KSL_IRQ_EXITS, on_end, {KSL_IRQ_FIELDS}},
	{"softirq_entry", on_softirq, {0}},
	{0},
};

const struct ksl_analyser ksl_irq_analyser = {
	.state_size = sizeof(struct irq),
	.hooks = hooks,
	.finish = finish,
	.release = release,
};
