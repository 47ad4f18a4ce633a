// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/format.h"

#include "readers/tracepoint/print-format.h"
#include "readers/words.h"

#include <stdlib.h>

#define MAX_FIELDS 256

struct format {
	struct ksl_text text, name;
	uint64_t id;
	struct ksl_common_fields common;
	KSL_ARRAY(struct ksl_declaration) fields;
	struct ksl_text print_format;
	bool out_of_memory;
};

static bool take_property(struct ksl_text *line, const char *label, uint32_t *value)
{
	struct ksl_text property = ksl_trim(ksl_take_until(line, ';'));
	uint64_t number;

	if (!ksl_take_prefix(&property, label) || !ksl_take_number(&property, 10, &number) ||
	    property.length || number > KSL_MAX_FIELD_END)
		return false;
	*value = (uint32_t)number;
	return true;
}

/* Removes "[16]" or "[sizeof(x)]" from the end of a declarator. */
static void take_bounds(struct ksl_text *declarator, struct ksl_declaration *field)
{
	while (declarator->length && declarator->bytes[declarator->length - 1] == ']') {
		const char *bracket = memrchr(declarator->bytes, '[', declarator->length);

		if (!bracket)
			return;

		struct ksl_text bounds = *declarator;

		*declarator = ksl_take(&bounds, (size_t)(bracket - bounds.bytes));
		ksl_take(&bounds, 1);
		if (field->is_array || !ksl_take_number(&bounds, 10, &field->length) ||
		    bounds.length != 1)
			field->length = 0;
		field->is_array = true;
	}
}

bool ksl_parse_declaration(struct ksl_text line, struct ksl_declaration *field)
{
	uint32_t is_signed = 0;

	*field = (struct ksl_declaration){0};
	if (!ksl_starts_with(ksl_trim(ksl_take_until(&line, ':')), "field"))
		return false;

	struct ksl_text declarator = ksl_trim(ksl_take_until(&line, ';'));

	take_bounds(&declarator, field);

	size_t name_at = declarator.length;

	while (name_at > 0 && ksl_is_word_char(declarator.bytes[name_at - 1]))
		name_at--;
	field->type = ksl_trim(ksl_take(&declarator, name_at));
	field->name = declarator;
	if (!take_property(&line, "offset:", &field->offset) ||
	    !take_property(&line, "size:", &field->size))
		return false;
	/* Kernels before 2.6.32 do not say. */
	field->is_signed = take_property(&line, "signed:", &is_signed) && is_signed;
	return field->name.length > 0 && field->name.length < KSL_MAX_FORMAT_NAME;
}

/* Returns a bit for each of the four fields that records are decoded with. */
static unsigned int note_common(struct ksl_common_fields *common,
				const struct ksl_declaration *field)
{
	const struct {
		const char *name;
		uint32_t size, *offset;
	} needed[] = {
		{"common_type", 2, &common->type},
		{"common_flags", 1, &common->flags},
		{"common_preempt_count", 1, &common->preempt_count},
		{"common_pid", 4, &common->pid},
	};

	for (size_t i = 0; i < KSL_LENGTH(needed); i++) {
		if (field->size == needed[i].size && ksl_text_equals(field->name, needed[i].name)) {
			*needed[i].offset = field->offset;
			common->end = KSL_MAX(common->end, field->offset + field->size);
			return 1U << i;
		}
	}
	return 0;
}

static bool take_name_and_id(struct ksl_text *text, struct format *format)
{
	if (!ksl_take_prefix(text, "name:"))
		return false;
	format->name = ksl_trim(ksl_take_until(text, '\n'));

	struct ksl_text id = ksl_take_until(text, '\n');

	return ksl_take_prefix(&id, "ID:") && ksl_take_number(&id, 10, &format->id);
}

static bool parse_format(struct ksl_text text, struct format *format)
{
	unsigned int common = 0;

	if (!take_name_and_id(&text, format) ||
	    !ksl_starts_with(ksl_take_until(&text, '\n'), "format:"))
		return false;
	while (text.length && !ksl_take_prefix(&text, "print fmt:")) {
		struct ksl_text line = ksl_trim(ksl_take_until(&text, '\n'));
		struct ksl_declaration field;

		if (line.length == 0)
			continue;
		if (!ksl_parse_declaration(line, &field) || format->fields.count == MAX_FIELDS)
			return false;
		if (ksl_starts_with(field.name, "common_"))
			common |= note_common(&format->common, &field);
		else if (!KSL_PUSH(format->fields, field))
			format->out_of_memory = true;
	}
	format->print_format = ksl_trim(text);
	return common == 0xf && format->id <= UINT16_MAX && format->name.length > 0 &&
	       format->name.length < KSL_MAX_FORMAT_NAME;
}

static bool is_integer_size(uint64_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

/* For arrays whose format gives no length. What is not known is read as bytes. */
static uint32_t size_of_type(struct ksl_text type, uint32_t long_size)
{
	static const struct {
		const char *part;
		uint32_t size; /* 0 for a long */
	} sizes[] = {
		{"*", 0},      {"struct ", 1}, {"long long", 8}, {"long", 0},
		{"size_t", 0}, {"cpumask", 0}, {"64", 8},	 {"32", 4},
		{"16", 2},     {"short", 2},   {"8", 1},	 {"int", 4},
	};

	for (size_t i = 0; i < KSL_LENGTH(sizes); i++) {
		if (ksl_contains(type, sizes[i].part))
			return sizes[i].size ? sizes[i].size : long_size;
	}
	return 1;
}

static bool is_one_of(const char *name, const char *const *names)
{
	while (*names && strcmp(name, *names) != 0)
		names++;
	return *names != NULL;
}

/* What the type and the name say. The print format may know better. */
static enum ksl_display display_of(const struct ksl_event_type *type, const struct ksl_field *field,
				   struct ksl_text c_type, uint32_t long_size)
{
	static const char *const code[] = {"function", "func",	    "ip",	 "parent_ip",
					   "caller",   "call_site", "caller_ip", NULL};
	bool is_array = field->kind == KSL_FIELD_ARRAY;
	bool is_pointer = memchr(c_type.bytes, '*', c_type.length) != NULL;

	if (ksl_text_equals(c_type, "dev_t"))
		return KSL_SHOW_DEVICE;
	if (strcmp(field->name, "prev_state") == 0 && strcmp(type->name, "sched_switch") == 0)
		return KSL_SHOW_TASK_STATE;
	if ((is_pointer || ksl_text_equals(c_type, "unsigned long")) &&
	    (is_array ? field->element_size : field->size) == long_size &&
	    is_one_of(field->name, code))
		return KSL_SHOW_SYMBOL;
	if (is_pointer || (is_array && field->element_size == 1) || ksl_contains(c_type, "cpumask"))
		return KSL_SHOW_HEX;
	return KSL_SHOW_DECIMAL;
}

/* A stack is declared with 8 entries, and has as many as its record holds. */
static bool is_stack(const struct ksl_event_type *type, const char *field)
{
	return strcmp(field, "caller") == 0 && strcmp(type->system, "ftrace") == 0;
}

bool ksl_add_declared_field(const struct ksl_tracepoints *points, struct ksl_event_type *type,
			    const struct ksl_declaration *declared)
{
	char name[KSL_MAX_FORMAT_NAME];
	struct ksl_text c_type = declared->type;
	struct ksl_field field = {.name = name,
				  .offset = declared->offset,
				  .size = declared->size,
				  .is_signed = declared->is_signed,
				  .swap = points->swap};

	memcpy(name, declared->name.bytes, declared->name.length);
	name[declared->name.length] = '\0';
	if (field.size == 4 && ksl_take_prefix(&c_type, "__data_loc "))
		field.place = KSL_PLACE_DATA_LOC;
	else if (field.size == 4 && ksl_take_prefix(&c_type, "__rel_loc "))
		field.place = KSL_PLACE_REL_LOC;
	else if (field.size == 0 || (declared->is_array && is_stack(type, name)))
		field.place = KSL_PLACE_TAIL;
	ksl_take_prefix(&c_type, "const ");
	c_type = ksl_trim(ksl_take_until(&c_type, '['));

	bool is_sequence = declared->is_array || field.place != KSL_PLACE_FIXED;

	if (!is_sequence && is_integer_size(field.size)) {
		field.kind = KSL_FIELD_NUMBER;
	} else if (ksl_text_equals(c_type, "char")) {
		field.kind = KSL_FIELD_TEXT;
	} else {
		uint64_t each = declared->length && field.size && field.size % declared->length == 0
					? field.size / declared->length
					: size_of_type(c_type, points->long_size);

		field.kind = KSL_FIELD_ARRAY;
		field.element_size = is_sequence && is_integer_size(each) ? (uint8_t)each : 1;
	}
	if (field.place == KSL_PLACE_TAIL)
		field.size = 0;
	if (field.kind != KSL_FIELD_TEXT)
		field.display = (uint8_t)display_of(type, &field, c_type, points->long_size);
	return ksl_type_add_field(type, &field);
}

static bool add_type(struct ksl_tracepoints *points, const char *system,
		     const struct format *format)
{
	struct ksl_event_type *type =
		ksl_trace_add_type(points->trace, ksl_text_of(system), format->name);
	struct ksl_state_codes states;

	if (!type || !KSL_COVER(points->by_id, format->id))
		return false;
	for (size_t i = 0; i < format->fields.count; i++) {
		if (!ksl_add_declared_field(points, type, &format->fields.items[i]))
			return false;
	}
	ksl_apply_print_format(type, format->print_format, points->long_size);
	if (strcmp(type->name, "sched_switch") == 0 &&
	    ksl_state_codes_from_format(format->print_format, &states))
		points->trace->states = states;
	points->common = format->common;
	points->by_id.items[format->id] = type;
	return ksl_tracepoints_keep_format(points, type, format->text);
}

/* All formats of a kernel agree on the common fields, and each has its own id. */
static bool fits_the_others(const struct ksl_tracepoints *points, const struct format *format)
{
	if (points->by_id.count == 0)
		return true;
	return memcmp(&points->common, &format->common, sizeof(format->common)) == 0 &&
	       (format->id >= points->by_id.count || !points->by_id.items[format->id]);
}

const struct ksl_event_type *ksl_type_of_format(const struct ksl_tracepoints *points,
						struct ksl_text text)
{
	struct format format;
	const struct ksl_event_type *known =
		take_name_and_id(&text, &format) && format.id < points->by_id.count
			? points->by_id.items[format.id]
			: NULL;

	return known && ksl_text_equals(format.name, known->name) ? known : NULL;
}

bool ksl_add_format(struct ksl_tracepoints *points, const char *system, struct ksl_text text)
{
	struct format format = {.text = text};
	bool parsed = parse_format(text, &format);
	bool has_room = !format.out_of_memory;

	if (has_room && parsed && fits_the_others(points, &format))
		has_room = add_type(points, system, &format);
	else if (text.length && !(parsed && ksl_type_of_format(points, text)))
		ksl_trace_warn(points->trace, KSL_NOTICE,
			       "the format of an event of the system '%s' cannot be read", system);
	free(format.fields.items);
	return has_room;
}
