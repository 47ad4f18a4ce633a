// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Finds the fields whose values a print format names. A name is what a run of adjacent %s prints,
 * as in "reason %s%s", if that run looks one field up in tables.
 */
#include "readers/tracepoint/print/template.h"
#include "readers/words.h"

#include <stdlib.h>

struct run {
	struct ksl_value_names names;
	const struct ksl_field *field;
	char *label;
	struct ksl_strings all;
	const struct ksl_tracepoints *points;
	const struct ksl_template_part *first, *end;
	/* Of the field. Values with other bits stay numbers, or different ones would share a name.
	 */
	uint64_t named_bits;
	bool is_unfit;
};

static bool write_name(const struct ksl_value_names *names, const struct ksl_event *event,
		       int64_t value, struct ksl_buffer *out)
{
	const struct run *run = (const struct run *)names;
	struct ksl_printer printer = {.evaluation.event = event, .points = run->points, .out = out};
	size_t start = out->count;

	if (ksl_cast((uint64_t)value, run->field->size, false) & ~run->named_bits)
		return false;
	for (const struct ksl_template_part *part = run->first;
	     part < run->end && !printer.evaluation.failed; part++) {
		struct ksl_template_part unpadded = {
			.conversion = {.letter = 's', .precision = KSL_NOT_GIVEN},
			.value = part->value};

		ksl_print_value(&printer, &unpadded);
	}
	if (printer.evaluation.failed || printer.lacks_name)
		out->count = start;
	return out->count > start;
}

/* Takes note of a table's value, which must be one field or some of its bits. */
static void add_field(struct run *run, const struct ksl_expression *value, uint64_t bits)
{
	if (value->kind == KSL_TERM_CAST) {
		add_field(run, value->operands, ksl_cast(bits, value->size, false));
	} else if (value->kind == KSL_TERM_NEGATIVE) {
		add_field(run, value->operands, bits);
	} else if (value->kind == KSL_TERM_BITWISE_AND &&
		   value->operands[1].kind == KSL_TERM_NUMBER) {
		add_field(run, value->operands, bits & value->operands[1].number);
	} else if (value->field && (!run->field || run->field == value->field)) {
		run->field = value->field;
		run->named_bits |= bits;
	} else {
		run->is_unfit = true;
	}
}

static bool add_name(struct run *run, struct ksl_text name)
{
	return !ksl_trim(name).length ||
	       ksl_strings_adopt(&run->all, strndup(name.bytes, name.length));
}

static bool is_word(const struct ksl_expression *value)
{
	return value->kind == KSL_TERM_STRING && ksl_is_word_char(ksl_peek(value->text));
}

/* False when memory runs out. */
static bool add_value(struct run *run, const struct ksl_expression *value)
{
	const struct ksl_expression *operands = value->operands;

	switch (value->kind) {
	case KSL_TERM_STRING:
		return add_name(run, value->text);
	case KSL_TERM_CONDITIONAL:
		/* As in: REC->ret ? "handled" : "unhandled" */
		if (operands[0].field && is_word(&operands[1]) && is_word(&operands[2]))
			add_field(run, operands, 1);
		return add_value(run, &operands[1]) && add_value(run, &operands[2]);
	case KSL_TERM_SYMBOLIC:
	case KSL_TERM_FLAGS:
		add_field(run, operands, UINT64_MAX);
		for (size_t i = 1; i < value->operand_count; i++) {
			if (!add_name(run, operands[i].text))
				return false;
		}
		return true;
	default:
		run->is_unfit = true;
		return true;
	}
}

/* The word before the value: "action" in " [action=". */
static struct ksl_text label_in(struct ksl_text plain)
{
	while (plain.length && strchr("=: ", plain.bytes[plain.length - 1]))
		plain.length--;

	size_t start = plain.length;

	while (start > 0 && ksl_is_word_char(plain.bytes[start - 1]))
		start--;
	ksl_skip(&plain, start);
	return plain;
}

static bool names_a_number(const struct run *run)
{
	const struct ksl_field *field = run->field;

	return field && run->all.count && !run->is_unfit && field->kind == KSL_FIELD_NUMBER &&
	       (field->display == KSL_SHOW_DECIMAL || field->display == KSL_SHOW_HEX);
}

static void free_run(struct run *run)
{
	ksl_strings_release(&run->all);
	free(run->label);
	free(run);
}

static bool is_string(const struct ksl_template_part *part)
{
	return part->value && part->conversion.letter == 's';
}

/* Puts the run at the head of the list, if it names a field. */
static bool add_run(struct ksl_template *template, const struct ksl_template_part *first,
		    const struct ksl_template_part *end)
{
	struct run *run = malloc(sizeof(*run));
	struct ksl_text label = label_in(first->plain);

	if (!run)
		return false;
	*run = (struct run){.label = strndup(label.bytes, label.length),
			    .points = template->points,
			    .first = first,
			    .end = end};

	bool has_room = run->label;

	for (const struct ksl_template_part *part = first; has_room && part < end; part++)
		has_room = add_value(run, part->value);
	if (!has_room || !names_a_number(run)) {
		free_run(run);
		return has_room;
	}
	run->names = (struct ksl_value_names){.field = run->field->name,
					      .label = run->label,
					      .all = (const char *const *)run->all.items,
					      .count = run->all.count,
					      .write = write_name,
					      .next = template->names};
	template->names = &run->names;
	return true;
}

bool ksl_template_find_names(struct ksl_template *template)
{
	const struct ksl_template_part *parts = template->parts.items;

	/* From the last part back, so that the list is in the format's order. */
	for (size_t end = template->parts.count, first; end > 0; end = first) {
		first = end - 1;
		if (!is_string(&parts[first]))
			continue;
		while (first > 0 && !parts[first].plain.length && is_string(&parts[first - 1]))
			first--;
		if (!add_run(template, parts + first, parts + end))
			return false;
	}
	return true;
}

void ksl_template_free_names(struct ksl_template *template)
{
	for (struct ksl_value_names *next; template->names; template->names = next) {
		next = template->names->next;
		free_run((struct run *)template->names);
	}
}
