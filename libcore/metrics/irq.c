// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/interrupts.h"
#include "libcore/metrics/keyed.h"

struct irq {
	struct ksl_keyed keyed;
	struct ksl_buffer name;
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
static void set_key(struct ksl_tap *tap, const struct ksl_event *event)
{
	int64_t identity = ksl_tap_has(tap, KSL_IRQ_NUMBER)
				   ? ksl_tap_number(tap, event, KSL_IRQ_NUMBER)
				   : INT64_MIN + row_of(tap, event);

	ksl_starts_key(ksl_starts_of(tap), event->cpu, identity);
}

static void on_entry(struct ksl_tap *tap, const struct ksl_event *event)
{
	set_key(tap, event);
	ksl_keyed_open(tap, event, KSL_REPLACE, row_of(tap, event));
}

static void on_end(struct ksl_tap *tap, const struct ksl_event *event)
{
	set_key(tap, event);
	ksl_keyed_close(tap, event);
}

static void release(void *state)
{
	ksl_keyed_release(state);
	ksl_buffer_release(&((struct irq *)state)->name);
}

static const struct ksl_hook hooks[] = {
	{KSL_IRQ_ENTRIES, on_entry, {KSL_IRQ_FIELDS}},
	{KSL_IRQ_EXITS, on_end, {KSL_IRQ_FIELDS}},
	{0},
};

const struct ksl_analyser ksl_irq_analyser = {
	.state_size = sizeof(struct irq),
	.hooks = hooks,
	.finish = ksl_keyed_drop_unfinished,
	.release = release,
};
