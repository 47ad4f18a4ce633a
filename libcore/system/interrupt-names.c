// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/system/interrupt-names.h"

#include "libcore/event/describe.h"
#include "libcore/event/value-names.h"

void ksl_name_interrupt(const struct ksl_binding *binding, const struct ksl_event *event,
			struct ksl_buffer *name)
{
	struct ksl_text handler = ksl_event_text(event, &binding->fields[KSL_IRQ_NAME]);
	const char *type = event->type->name;

	if (handler.length) {
		ksl_buffer_add(name, handler.bytes, handler.length);
	} else if (ksl_bound_has(binding, KSL_IRQ_NUMBER)) {
		ksl_buffer_add_string(name, "irq ");
		ksl_buffer_add_signed(name, ksl_bound_number(binding, event, KSL_IRQ_NUMBER));
	} else if (ksl_bound_has(binding, KSL_IRQ_REASON)) {
		ksl_describe_field(binding->listener->system->trace, event,
				   &binding->fields[KSL_IRQ_REASON], name);
	} else {
		ksl_buffer_add(name, type, (size_t)(strrchr(type, '_') - type));
	}
}

void ksl_name_softirq(const struct ksl_binding *binding, int64_t vector, struct ksl_buffer *name)
{
	(void)binding;
	if (vector >= 0 && (uint64_t)vector < KSL_SOFTIRQS) {
		ksl_buffer_add_string(name, ksl_softirq_names[vector]);
	} else {
		ksl_buffer_add_string(name, "softirq ");
		ksl_buffer_add_signed(name, vector);
	}
}

void ksl_name_function(const struct ksl_binding *binding, int64_t address, struct ksl_buffer *name)
{
	struct ksl_trace *trace = binding->listener->system->trace;
	struct ksl_text symbol;
	uint64_t offset;

	if (trace->source->symbol &&
	    trace->source->symbol(trace, (uint64_t)address, &symbol, &offset))
		ksl_buffer_add(name, symbol.bytes, symbol.length);
	else
		ksl_buffer_add_hex(name, (uint64_t)address);
}

struct ksl_text ksl_function_in(struct ksl_text text)
{
	size_t length = 0;

	while (length < text.length && !strchr("+ \n", text.bytes[length]))
		length++;
	return (struct ksl_text){text.bytes, length};
}

uint32_t ksl_system_function(const struct ksl_binding *binding, const struct ksl_event *event,
			     size_t field)
{
	struct ksl_system *system = binding->listener->system;
	struct ksl_text text;

	if (binding->fields[field].kind == KSL_FIELD_TEXT) {
		text = ksl_function_in(ksl_event_text(event, &binding->fields[field]));
	} else {
		ksl_name_function(binding, ksl_bound_number(binding, event, field), &system->name);
		text = (struct ksl_text){system->name.items, system->name.count};
	}

	uint32_t name = ksl_names_add(&system->names, text);

	system->name.count = 0;
	ksl_have_memory(system, name != KSL_MAP_NONE && !system->name.failed);
	return name;
}
