/* SPDX-License-Identifier: LGPL-2.1-only */

/* The events of interrupts, and the names that people know them and other kernel code by. */
#ifndef KSL_INTERRUPT_NAMES_H
#define KSL_INTERRUPT_NAMES_H

#include "libcore/system/system.h"

/* x86's vectors. Text traces name no systems, so the usual ones are also listed by name. */
#define KSL_VECTOR_EVENTS(edge)                                                                    \
	"irq_vectors:*_" edge " local_timer_" edge " reschedule_" edge " call_function_" edge      \
	" call_function_single_" edge " irq_work_" edge " x86_platform_ipi_" edge " *_apic_" edge

#define KSL_NOISE_EVENTS "irq_noise softirq_noise nmi_noise thread_noise"
#define KSL_SECTION_EVENTS "irqs_off_section preempt_off_section"
#define KSL_IRQ_ENTRIES "irq_handler_entry ipi_entry " KSL_VECTOR_EVENTS("entry")
#define KSL_IRQ_EXITS "irq_handler_exit ipi_exit " KSL_VECTOR_EVENTS("exit")

/* The first fields of a hook on either. */
#define KSL_IRQ_FIELDS "?irq", "?$name", "?*reason"

enum { KSL_IRQ_NUMBER, KSL_IRQ_NAME, KSL_IRQ_REASON };

/* For an entry: "virtio0-requests", "local_timer", "Rescheduling interrupts". */
void ksl_name_interrupt(const struct ksl_binding *binding, const struct ksl_event *event,
			struct ksl_buffer *name);
/* "NET_RX" */
void ksl_name_softirq(const struct ksl_binding *binding, int64_t vector, struct ksl_buffer *name);
/* The function that holds this address, or the address. */
void ksl_name_function(const struct ksl_binding *binding, int64_t address, struct ksl_buffer *name);
/* The function that a field points into or names, as one of the system's `names`. */
uint32_t ksl_system_function(const struct ksl_binding *binding, const struct ksl_event *event,
			     size_t field);
/* From "function+0x1c/0x40 [module]". */
struct ksl_text ksl_function_in(struct ksl_text text);

#endif
