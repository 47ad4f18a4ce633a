// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/interrupts.h"

#include "libcore/analysis/analysis.h"
#include "libcore/event/describe.h"

void ksl_name_interrupt(const struct ksl_tap *tap, const struct ksl_event *event,
			struct ksl_buffer *name)
{
	struct ksl_text handler = ksl_event_text(event, &tap->fields[KSL_IRQ_NAME]);
	const char *type = event->type->name;

	if (handler.length) {
		ksl_buffer_add(name, handler.bytes, handler.length);
	} else if (ksl_tap_has(tap, KSL_IRQ_NUMBER)) {
		ksl_buffer_add_string(name, "irq ");
		ksl_buffer_add_signed(name, ksl_tap_number(tap, event, KSL_IRQ_NUMBER));
	} else if (ksl_tap_has(tap, KSL_IRQ_REASON)) {
		ksl_describe_field(tap->meter.analysis->trace, event, &tap->fields[KSL_IRQ_REASON],
				   name);
	} else {
		ksl_buffer_add(name, type, (size_t)(strrchr(type, '_') - type));
	}
}

void ksl_name_softirq(const struct ksl_tap *tap, int64_t vector, struct ksl_buffer *name)
{
	static const char *const names[] = {"HI",	"TIMER",   "NET_TX", "NET_RX",	"BLOCK",
					    "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};

	(void)tap;
	if (vector >= 0 && (uint64_t)vector < KSL_LENGTH(names)) {
		ksl_buffer_add_string(name, names[vector]);
	} else {
		ksl_buffer_add_string(name, "softirq ");
		ksl_buffer_add_signed(name, vector);
	}
}
