/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/metrics/keyed.h"

struct irq {
	struct ksl_keyed keyed;
	KSL_ARRAY(uint32_t) rows_plus_one; /* by the system's name */
	KSL_ARRAY(bool) exit_is_recorded;  /* by the type of the entry */
};

static struct ksl_subject subject_of(struct ksl_listener *listener,
				     const struct ksl_interrupt *interrupt)
{
	struct irq *irq = listener->state;
	struct ksl_subject subject = interrupt->interrupted;
	uint32_t name = interrupt->who.id;

	if (listener->system->out_of_memory ||
	    !ksl_have_memory(listener->system, KSL_COVER(irq->rows_plus_one, name)))
		return subject;
	if (!irq->rows_plus_one.items[name])
		irq->rows_plus_one.items[name] =
			ksl_series_row(listener->series,
				       ksl_text_of(listener->system->names.texts.items[name])) +
			1;
	subject.row = irq->rows_plus_one.items[name] - 1;
	return subject;
}

static void interrupt_ended(struct ksl_listener *listener, const struct ksl_interrupt *interrupt,
			    const struct ksl_event *exit, int64_t identity)
{
	struct irq *irq = listener->state;

	if (!interrupt) {
		ksl_starts_key(&irq->keyed.starts, exit->cpu, identity);
		ksl_starts_drop_end(&irq->keyed.starts, listener->series, exit,
				    ksl_subject_at(listener->system, exit, KSL_UNKNOWN_ROW));
	} else if (!exit) {
		ksl_series_drop(listener->series, interrupt->entry,
				ksl_mark_without_event(listener->system->now, interrupt->entry.cpu),
				subject_of(listener, interrupt), KSL_DROP_NO_END);
	} else if (!interrupt->is_repeat) {
		if (ksl_have_memory(listener->system,
				    KSL_COVER(irq->exit_is_recorded, interrupt->entry.type)))
			irq->exit_is_recorded.items[interrupt->entry.type] = true;
		ksl_series_add(listener->series, interrupt->entry,
			       interrupt->softirq.set ? interrupt->softirq : ksl_mark_at(exit),
			       subject_of(listener, interrupt));
	}
}

static void finish_interrupt(struct ksl_listener *listener, const struct ksl_interrupt *open)
{
	const struct irq *irq = listener->state;
	struct ksl_series *series = listener->series;
	struct ksl_subject subject = subject_of(listener, open);

	if (open->softirq.set)
		ksl_series_drop(series, open->entry, open->softirq, subject, KSL_DROP_NEVER_ENDS);
	else if (open->shown_by_flags &&
		 ksl_cpu_has_left(listener->system, open->entry.cpu, KSL_FLAG_HARDIRQ))
		ksl_series_drop(series, open->entry, open->entry, subject, KSL_DROP_NO_END);
	else if (open->entry.type >= irq->exit_is_recorded.count ||
		 !irq->exit_is_recorded.items[open->entry.type])
		ksl_series_drop_maybe_open(series, open->entry, subject,
					   series->kind->metric.record);
	else
		ksl_series_add_open(series, open->entry, subject);
}

static void finish(struct ksl_listener *listener)
{
	for (int number = 0; number < listener->system->cpu_count; number++) {
		const struct ksl_cpu *cpu = &listener->system->cpus[number];

		for (size_t i = 0; i < cpu->interrupt_depth; i++) {
			if (!cpu->interrupts[i].is_repeat)
				finish_interrupt(listener, &cpu->interrupts[i]);
		}
	}
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct irq *irq = state;

	ksl_keyed_list_state(state, contents);
	KSL_OWN_ARRAY(contents, irq->rows_plus_one);
	KSL_OWN_ARRAY(contents, irq->exit_is_recorded);
}

const struct ksl_listener_kind ksl_irq_listener = {
	.state_size = sizeof(struct irq),
	.list_state = list_state,
	.on.interrupt_ended = interrupt_ended,
	.sweep = ksl_keyed_sweep,
	.finish = finish,
};
