/* SPDX-License-Identifier: LGPL-2.1-only */

/* The events of interrupts, and the names that people know them by. */
#ifndef KSL_INTERRUPTS_H
#define KSL_INTERRUPTS_H

#include "libcore/analysis/analyser.h"
#include "libcore/base/text.h"

/* x86's vectors. Text traces name no systems, so the usual ones are also listed by name. */
#define KSL_VECTOR_EVENTS(edge)                                                                    \
	"irq_vectors:*_" edge " local_timer_" edge " reschedule_" edge " call_function_" edge      \
	" call_function_single_" edge " irq_work_" edge " x86_platform_ipi_" edge " *_apic_" edge

#define KSL_IRQ_ENTRIES "irq_handler_entry ipi_entry " KSL_VECTOR_EVENTS("entry")
#define KSL_IRQ_EXITS "irq_handler_exit ipi_exit " KSL_VECTOR_EVENTS("exit")

/* The first fields of a hook on either. */
#define KSL_IRQ_FIELDS "?irq", "?$name", "?*reason"

enum { KSL_IRQ_NUMBER, KSL_IRQ_NAME, KSL_IRQ_REASON };

/* For an entry: "virtio0-requests", "local_timer", "Rescheduling interrupts". */
void ksl_name_interrupt(const struct ksl_tap *tap, const struct ksl_event *event,
			struct ksl_buffer *name);
/* Arm and RISC-V take every IPI in a handler of that name, in which an ipi_entry says why it came.
 */
static inline bool ksl_tells_reason_of(const struct ksl_tap *entry, const char *outer_name)
{
	return ksl_tap_has(entry, KSL_IRQ_REASON) && strcmp(outer_name, "IPI") == 0;
}

/* "NET_RX" */
void ksl_name_softirq(const struct ksl_tap *tap, int64_t vector, struct ksl_buffer *name);

#endif
