// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/describe.h"

void ksl_describe_address(struct ksl_trace *trace, uint64_t address, struct ksl_buffer *line)
{
	struct ksl_text name;
	uint64_t offset;

	if (!trace->source->symbol || !trace->source->symbol(trace, address, &name, &offset)) {
		ksl_buffer_add_hex(line, address);
		return;
	}
	ksl_buffer_add_printable(line, name);
	if (offset) {
		ksl_buffer_add(line, "+", 1);
		ksl_buffer_add_hex(line, offset);
	}
}

static void describe_number(struct ksl_trace *trace, const struct ksl_field *field, uint32_t size,
			    int64_t number, struct ksl_buffer *line)
{
	uint64_t bits = size < 8 ? (uint64_t)number % (UINT64_C(1) << 8 * size) : (uint64_t)number;

	switch (field->display) {
	case KSL_SHOW_HEX:
		ksl_buffer_add_hex(line, bits);
		break;
	case KSL_SHOW_SYMBOL:
		ksl_describe_address(trace, bits, line);
		break;
	case KSL_SHOW_TASK_STATE:
		ksl_buffer_add_string(line, ksl_state_format(&trace->states, bits).text);
		break;
	case KSL_SHOW_DEVICE:
		ksl_buffer_add_unsigned(line, bits >> KSL_DEVICE_MINOR_BITS);
		ksl_buffer_add(line, ":", 1);
		ksl_buffer_add_unsigned(line, bits % (1U << KSL_DEVICE_MINOR_BITS));
		break;
	default:
		if (field->is_signed)
			ksl_buffer_add_signed(line, number);
		else
			ksl_buffer_add_unsigned(line, bits);
	}
}

struct ksl_text ksl_event_line(const struct ksl_event *event, const struct ksl_field *field)
{
	struct ksl_text text = ksl_event_text(event, field);

	while (text.length && text.bytes[text.length - 1] == '\n')
		text.length--;
	return text;
}

void ksl_describe_field(struct ksl_trace *trace, const struct ksl_event *event,
			const struct ksl_field *field, struct ksl_buffer *line)
{
	if (field->kind == KSL_FIELD_NUMBER) {
		describe_number(trace, field, field->size, ksl_number(event, field), line);
	} else if (field->kind == KSL_FIELD_TEXT) {
		ksl_buffer_add_printable(line, ksl_event_line(event, field));
	} else {
		size_t length = ksl_event_array_length(event, field);

		ksl_buffer_add(line, "[", 1);
		for (size_t i = 0; i < length; i++) {
			ksl_buffer_add(line, ", ", i ? 2 : 0);
			describe_number(trace, field, field->element_size,
					ksl_event_array_at(event, field, i), line);
		}
		ksl_buffer_add(line, "]", 1);
	}
}

void ksl_describe_frames(struct ksl_trace *trace, const struct ksl_event *event,
			 const struct ksl_field *field, struct ksl_buffer *text)
{
	struct ksl_text rest = ksl_event_line(event, field);

	for (size_t i = 0; i < ksl_event_array_length(event, field); i++) {
		uint64_t address = (uint64_t)ksl_event_array_at(event, field, i);

		/* Short stacks are padded, or end in a mark. */
		if (!address || address == UINT64_MAX || address == UINT32_MAX)
			break;
		ksl_buffer_add(text, "\n", i ? 1 : 0);
		ksl_describe_address(trace, address, text);
	}
	/* As text, the frames are separated by blanks. */
	while (field->kind == KSL_FIELD_TEXT && rest.length) {
		const char *blank = memchr(rest.bytes, ' ', rest.length);
		size_t length = blank ? (size_t)(blank - rest.bytes) : rest.length;
		size_t taken = length + (blank != NULL);

		ksl_buffer_add(text, "\n", text->count ? 1 : 0);
		ksl_buffer_add_printable(text, (struct ksl_text){rest.bytes, length});
		rest = (struct ksl_text){rest.bytes + taken, rest.length - taken};
	}
}

void ksl_describe_event(struct ksl_trace *trace, const struct ksl_event *event,
			struct ksl_buffer *line)
{
	if (trace->source->describe && trace->source->describe(trace, event, line))
		return;
	for (size_t i = 0; i < event->type->fields.count; i++) {
		const struct ksl_field *field = &event->type->fields.items[i];

		ksl_buffer_add(line, " ", i ? 1 : 0);
		ksl_buffer_add_string(line, field->name);
		ksl_buffer_add(line, "=", 1);
		ksl_describe_field(trace, event, field, line);
	}
}

const char *ksl_print_warning(const struct ksl_trace *trace)
{
	return trace->source->print_warning ? trace->source->print_warning(trace) : NULL;
}

void ksl_print_event(struct ksl_trace *trace, const struct ksl_event *event,
		     struct ksl_buffer *line)
{
	if (!trace->source->print || !trace->source->print(trace, event, line))
		ksl_describe_event(trace, event, line);
}
