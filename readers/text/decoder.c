// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/decoder.h"

#include "libcore/event/record.h"
#include "libcore/system/stop.h"
#include "readers/text/file.h"
#include "readers/text/place.h"
#include "readers/text/tokens.h"

#define MAX_NAME KSL_MAX_EVENT_NAME
#define MAX_SHAPES 32 /* of one event. Free text would otherwise make a type of every line */
#define MAX_FORMS 8
#define MAX_LOOKS_AHEAD 64
#define LINES_AHEAD 10000

struct shape {
	const struct ksl_event_type *type;
	bool wanted;
};

struct known_name {
	const struct ksl_form *forms[MAX_FORMS]; /* up to a NULL, the latest to match first */
	struct shape latest;			 /* of forms[0], once it has matched */
	uint16_t types[MAX_SHAPES + 1];		 /* their indexes; one more may have no fields */
	uint32_t supplements;
	uint8_t type_count;
	bool latest_has_chain;
	bool overflowed, looked_ahead, has_form_ahead, has_arguments;
};

void ksl_decoder_release(struct ksl_decoder *decoder)
{
	ksl_map_release(&decoder->names);
	ksl_map_release(&decoder->kinds);
	ksl_buffer_release(&decoder->name);
	ksl_buffer_release(&decoder->signature);
	ksl_buffer_release(&decoder->record);
}

void ksl_decoder_tell(const struct ksl_decoder *decoder, struct ksl_buffer *place)
{
	KSL_PLACE_ADD(place, decoder->looks_ahead);
	KSL_PLACE_ADD(place, decoder->values.modern_states);
	ksl_place_add_map(place, &decoder->names);
}

bool ksl_decoder_resume(struct ksl_decoder *decoder, struct ksl_text *place)
{
	KSL_PLACE_TAKE(place, decoder->looks_ahead);
	KSL_PLACE_TAKE(place, decoder->values.modern_states);
	if (!ksl_place_take_map(place, &decoder->names))
		return false;
	for (uint32_t i = 0; i < decoder->names.count; i++) {
		struct known_name *known = ksl_map_value(&decoder->names, i);

		known->latest.wanted =
			known->latest.type && ksl_cursor_wants(decoder->cursor, known->latest.type);
	}
	return true;
}

static bool have_room(struct ksl_decoder *decoder, bool have)
{
	if (!have)
		decoder->problem =
			KSL_MAX(decoder->names.count, decoder->trace->types.count) < KSL_MAX_TYPES
				? "out of memory"
				: "it has more than 65,535 kinds of event";
	return have;
}

static struct known_name *learn_name(struct ksl_decoder *decoder, struct ksl_text name)
{
	char text[2 * MAX_NAME], system[] = "";
	struct ksl_event_type type = {.system = system, .name = text};

	decoder->names.value_size = sizeof(struct known_name);

	struct known_name *known = decoder->names.count < KSL_MAX_TYPES
					   ? ksl_map_put(&decoder->names, name.bytes, name.length)
					   : NULL;
	const struct ksl_form *form = NULL;

	if (!known) {
		have_room(decoder, false);
		return NULL;
	}
	snprintf(text, sizeof(text), "%.*s", (int)name.length, name.bytes);
	known->has_arguments = ksl_starts_with(ksl_text_of(text), "sys_enter_");
	known->supplements = ksl_find_supplements(&type);
	for (size_t i = 0; i < MAX_FORMS - 1 && (form = ksl_next_form(&type, form)); i++)
		known->forms[i] = form;
	return known;
}

static inline struct known_name *find_name(struct ksl_decoder *decoder, struct ksl_text name)
{
	struct known_name *known = ksl_map_get(&decoder->names, name.bytes, name.length);

	return known ? known : learn_name(decoder, name);
}

/* ---- Types ---- */

static struct ksl_text signature_of(struct ksl_decoder *decoder, struct ksl_text name)
{
	struct ksl_buffer *signature = &decoder->signature;

	signature->count = 0;
	if (decoder->system.length) {
		ksl_buffer_add(signature, decoder->system.bytes, decoder->system.length);
		ksl_buffer_add_string(signature, ":");
	}
	ksl_buffer_add(signature, name.bytes, name.length);
	for (size_t i = 0; i < decoder->values.count; i++) {
		const struct ksl_value *value = &decoder->values.items[i];
		uint8_t kind = ksl_value_field(value).kind;

		ksl_buffer_add(signature, &kind, sizeof(kind));
		ksl_buffer_add(signature, value->name.bytes, value->name.length);
	}
	return (struct ksl_text){signature->items, signature->count};
}

static const struct ksl_event_type *add_type(struct ksl_decoder *decoder, struct ksl_text name)
{
	struct ksl_event_type *type = ksl_trace_add_type(decoder->trace, decoder->system, name);

	for (size_t i = 0; type && i < decoder->values.count; i++) {
		const struct ksl_value *value = &decoder->values.items[i];
		struct ksl_field field = ksl_value_field(value);
		char label[MAX_NAME];

		snprintf(label, sizeof(label), "%.*s", (int)value->name.length, value->name.bytes);
		field.name = label;
		if (!ksl_record_declare(type, field))
			return NULL;
	}
	return type;
}

static void warn_of_mixed_kinds(struct ksl_decoder *decoder, const struct ksl_event_type *type)
{
	decoder->kinds.value_size = sizeof(unsigned int);
	for (size_t i = 0; i < type->fields.count; i++) {
		const struct ksl_field *field = &type->fields.items[i];
		char key[4 * MAX_NAME];

		snprintf(key, sizeof(key), "%s %s", type->name, field->name);

		unsigned int *kinds = ksl_map_put(&decoder->kinds, key, strlen(key));
		unsigned int own = 1U << field->kind;

		if (!kinds) {
			have_room(decoder, false);
			return;
		}
		if (*kinds && !(*kinds & own))
			ksl_cursor_warn(
				decoder->cursor, KSL_NOTICE,
				"%s of %s is a number on some lines and text on others; a filter sees only the kind that it compares with",
				field->name, type->name);
		*kinds |= own;
	}
}

/* The type that has the fields of decoder->values; past MAX_SHAPES, one that has none. */
static struct shape shape_of(struct ksl_decoder *decoder, struct known_name *known,
			     struct ksl_text name)
{
	struct ksl_text_file *file = decoder->trace->source_data;
	struct ksl_text signature = signature_of(decoder, name);

	if (!have_room(decoder, !decoder->signature.failed))
		return (struct shape){0};

	const struct ksl_event_type **saved =
		ksl_map_get(&file->types, signature.bytes, signature.length);

	for (size_t i = 0; saved && *saved && i < known->type_count; i++) {
		if (known->types[i] == (*saved)->index)
			return (struct shape){*saved, ksl_cursor_wants(decoder->cursor, *saved)};
	}
	if (known->type_count >= MAX_SHAPES && decoder->values.count) {
		const struct ksl_event_type *first = decoder->trace->types.items[known->types[0]];

		if (!known->overflowed && ksl_cursor_wants(decoder->cursor, first))
			ksl_cursor_warn(
				decoder->cursor, KSL_MISSING,
				"%s has more than %d sets of fields; the others are not read",
				first->name, MAX_SHAPES);
		known->overflowed = true;
		decoder->values.count = 0;
		return shape_of(decoder, known, name);
	}
	saved = ksl_map_put(&file->types, signature.bytes, signature.length);
	if (saved && !*saved)
		*saved = add_type(decoder, name);
	if (!have_room(decoder, saved && *saved))
		return (struct shape){0};
	known->types[known->type_count++] = (uint16_t)(*saved)->index;

	struct shape shape = {*saved, ksl_cursor_wants(decoder->cursor, *saved)};

	if (shape.wanted)
		warn_of_mixed_kinds(decoder, shape.type);
	return shape;
}

/* ---- Records ---- */

static inline bool finish(struct ksl_decoder *decoder, struct shape shape, struct ksl_text own_text)
{
	decoder->event->type = shape.type;
	decoder->event->data = NULL;
	decoder->event->size = 0;
	if (!shape.wanted)
		return shape.type != NULL;
	if (!have_room(decoder,
		       ksl_write_values(&decoder->record, shape.type, &decoder->values, own_text)))
		return false;
	ksl_record_finish(&decoder->record, decoder->event);
	return true;
}

static bool decode_named_values(struct ksl_decoder *decoder, struct ksl_text name,
				struct ksl_text own_text)
{
	struct known_name *known = find_name(decoder, name);

	return known && finish(decoder, shape_of(decoder, known, name), own_text);
}

bool ksl_decode_values(struct ksl_decoder *decoder, const char *name)
{
	return decode_named_values(decoder, ksl_text_of(name), ksl_text_of(""));
}

bool ksl_decode_text(struct ksl_decoder *decoder, const char *name, const char *field,
		     struct ksl_text text)
{
	decoder->values.count = 1;
	decoder->values.items[0] =
		(struct ksl_value){ksl_text_of(field), KSL_AS_TEXT, .text = text};
	return decode_named_values(decoder, ksl_text_of(name), text);
}

static struct ksl_value chain_value(const struct ksl_decoder *decoder)
{
	return (struct ksl_value){ksl_text_of("callchain"), KSL_AS_TEXT, .text = decoder->chain};
}

/* Lines are matched even if no one wants their fields, so that every walk finds the same events. */
static bool decode_by_form(struct ksl_decoder *decoder, struct known_name *known,
			   struct ksl_text name, struct ksl_text text)
{
	for (size_t i = 0; known->forms[i]; i++) {
		const struct ksl_form *form = known->forms[i];

		if (!ksl_form_match(form, text, &decoder->values))
			continue;

		bool has_chain = decoder->chain.length > 0;
		bool is_new = i || !known->latest.type || has_chain != known->latest_has_chain;

		if (is_new)
			ksl_form_name_values(form, &decoder->values);
		if (has_chain)
			decoder->values.items[decoder->values.count++] = chain_value(decoder);
		if (is_new) {
			known->forms[i] = known->forms[0];
			known->forms[0] = form;
			known->latest_has_chain = has_chain;
			known->latest = shape_of(decoder, known, name);
		}
		return finish(decoder, known->latest, text);
	}
	return false;
}

/* Leaves the event's own text in `line`. */
static bool take_label(struct ksl_text *line, struct ksl_text *label)
{
	struct ksl_script_line found;

	if (ksl_read_script_line(*line, &found) != KSL_SCRIPT_TRACEPOINT) {
		if (!ksl_read_columns(*line, &found.columns))
			return false;
		found.name = ksl_take_until(&found.columns.body, ':');
	}
	*label = found.name;
	*line = ksl_trim(found.columns.body);
	return true;
}

static bool has_form(const struct known_name *known, struct ksl_text name, struct ksl_text line)
{
	struct ksl_text label;
	struct ksl_values values;

	if (!memmem(line.bytes, line.length, name.bytes, name.length) ||
	    !take_label(&line, &label) || label.length != name.length ||
	    memcmp(label.bytes, name.bytes, name.length) != 0)
		return false;
	values.modern_states = false;
	for (size_t i = 0; known->forms[i]; i++) {
		if (ksl_form_match(known->forms[i], line, &values))
			return true;
	}
	return false;
}

/* If an event's first line fits no form, later ones tell whether that is the kernel's way. */
static __attribute__((noinline)) void look_ahead(struct ksl_decoder *decoder,
						 struct known_name *known, struct ksl_text name)
{
	struct ksl_lines *lines = ksl_lines_copy(decoder->lines);
	struct ksl_text line;

	known->looked_ahead = true;
	decoder->looks_ahead++;
	if (!have_room(decoder, lines != NULL))
		return;
	for (int i = 0; i < LINES_AHEAD && !known->has_form_ahead && ksl_lines_next(lines, &line);
	     i++)
		known->has_form_ahead = has_form(known, name, line);
	ksl_lines_close(lines);
}

/* After a trace_printk() without a line end, the kernel prints the next event on the same line. */
static __attribute__((noinline)) struct ksl_text put_back_glued_event(struct ksl_lines *lines,
								      struct ksl_text text)
{
	if (text.bytes + text.length != lines->latest.bytes + lines->latest.length)
		return text;

	struct ksl_text own = ksl_take(&text, ksl_find_glued_event(text));

	if (text.length) {
		lines->latest = text;
		ksl_lines_put_back(lines);
	}
	return own;
}

static bool decode_event(struct ksl_decoder *decoder, struct known_name *known,
			 struct ksl_text name, struct ksl_text text)
{
	if (known && decode_by_form(decoder, known, name, text))
		return true;
	/* A kernel does not change how it prints an event, so this line is broken. */
	if (!known || known->latest.type)
		return false;
	if (known->forms[0] && !known->looked_ahead && decoder->looks_ahead < MAX_LOOKS_AHEAD)
		look_ahead(decoder, known, name);
	if (known->has_form_ahead)
		return false;
	text = put_back_glued_event(decoder->lines, text);
	if (!known->has_arguments || !ksl_read_arguments(text, &decoder->values))
		ksl_read_labelled(text, &decoder->values);
	if (known->supplements)
		ksl_add_supplements(known->supplements, text, &decoder->values);
	if (decoder->chain.length)
		ksl_put_value(&decoder->values, chain_value(decoder));
	return finish(decoder, shape_of(decoder, known, name), text);
}

KSL_ONCE_PER_LINE bool ksl_decode_named(struct ksl_decoder *decoder, struct ksl_text name,
					struct ksl_text text)
{
	return decode_event(decoder, find_name(decoder, name), name, text);
}

/* ---- Lines that do not begin with "event:" ---- */

static bool decode_unnamed(struct ksl_decoder *decoder, const char *name, struct ksl_text body)
{
	struct known_name *known = find_name(decoder, ksl_text_of(name));

	return known && decode_by_form(decoder, known, ksl_text_of(name), body);
}

/* "sys_read(fd: 3, count: 10)" and "sys_read -> 0x0" */
static bool decode_syscall(struct ksl_decoder *decoder, struct ksl_text call, struct ksl_text rest)
{
	bool enters = ksl_take_char(&rest, '(');

	if (enters ? !ksl_take_suffix(&rest, ")") : !ksl_take_prefix(&rest, " -> 0x"))
		return false;
	decoder->name.count = 0;
	ksl_buffer_add_string(&decoder->name, enters ? "sys_enter_" : "sys_exit_");
	ksl_buffer_add(&decoder->name, call.bytes, call.length);

	struct ksl_text name = {decoder->name.items, decoder->name.count};

	if (!have_room(decoder, !decoder->name.failed))
		return false;
	if (!enters)
		return decode_event(decoder, find_name(decoder, name), name,
				    (struct ksl_text){rest.bytes - 2, rest.length + 2});
	/* The call counts even if a kernel has yet another way to print its arguments. */
	if (!ksl_read_arguments(rest, &decoder->values))
		ksl_read_labelled(rest, &decoder->values);
	return decode_named_values(decoder, name, rest);
}

static bool decode_tracer_line(struct ksl_decoder *decoder, struct ksl_text body)
{
	const struct ksl_text_file *file = decoder->trace->source_data;
	struct ksl_text rest = body, word = ksl_take_token(&rest);

	if (ksl_peek(word) == '#' && ksl_contains(rest, " inner/outer"))
		return decode_unnamed(decoder, "hwlat", body);
	if (ksl_peek(word) == '#')
		return decode_unnamed(decoder, word.length > 1 ? "timerlat" : "raw_data", body);
	if (ksl_is_digit(ksl_peek(word)) && ksl_contains(word, ":"))
		return decode_unnamed(
			decoder, ksl_contains(rest, " ==> [") ? "sched_switch" : "sched_wakeup",
			body);
	if (ksl_is_digit(ksl_peek(word)) && decode_unnamed(decoder, "osnoise", body))
		return true;
	return (rest.length ? ksl_contains(rest, " <-") : word.length && file->has_tracer) &&
	       decode_unnamed(decoder, "function", body);
}

/* The kernel names a marker by the function that wrote it, or by its address. */
static bool is_marker(struct ksl_text name)
{
	return ksl_starts_with(name, "tracing_mark_write") || ksl_text_equals(name, "0") ||
	       ksl_starts_with(name, "0x");
}

/* What follows "0:" if that is the idle task in "0:120:R", and not a marker. */
static bool is_tracer_task(struct ksl_text rest)
{
	return ksl_is_digit(ksl_peek(rest));
}

/* trace_printk() goes by its caller's name, which may be "name.isra.0" or "name+0x1c/0x40". */
static struct ksl_text take_event_name(struct ksl_text *text)
{
	const char *start = text->bytes;

	do
		ksl_take_word(text);
	while (ksl_take_char(text, '.') || ksl_take_char(text, '+') || ksl_take_char(text, '/') ||
	       ksl_take_char(text, '-'));
	return (struct ksl_text){start, (size_t)(text->bytes - start)};
}

KSL_ONCE_PER_LINE bool ksl_decode_body(struct ksl_decoder *decoder, struct ksl_text body)
{
	struct ksl_text rest = body, name = ksl_take_until(&rest, ':');
	struct known_name *known = name.length < body.length
					   ? ksl_map_get(&decoder->names, name.bytes, name.length)
					   : NULL;

	/* Nearly every line names an event that has been met before. */
	if (known) {
		ksl_skip_blanks(&rest);
		return decode_event(decoder, known, name, rest);
	}
	rest = body;
	name = take_event_name(&rest);
	if (name.length > MAX_NAME)
		return false;
	if (name.length && ksl_take_char(&rest, ':')) {
		if ((is_marker(name) && !is_tracer_task(rest)) ||
		    ksl_starts_with(rest, " " KSL_TRACER_STOP)) {
			ksl_skip_blanks(&rest);
			return ksl_decode_text(decoder, "print", "buf", rest);
		}
		if (!ksl_is_digit(name.bytes[0])) {
			ksl_skip_blanks(&rest);
			return decode_event(decoder, find_name(decoder, name), name, rest);
		}
	} else if (ksl_take_prefix(&name, "sys_") && decode_syscall(decoder, name, rest)) {
		return true;
	}
	return decode_tracer_line(decoder, body);
}
