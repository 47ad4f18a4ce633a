// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print/template.h"

#include "readers/tracepoint/print/parsing.h"
#include "readers/words.h"

#include <stdlib.h>

static const struct ksl_expression *take_argument(const struct ksl_template *template,
						  size_t *taken)
{
	size_t index = (*taken)++;

	return index < template->format.operand_count ? &template->format.operands[index] : NULL;
}

/* False unless each conversion has its argument. */
static bool split_into_parts(struct ksl_template *template)
{
	size_t taken = 0;

	for (struct ksl_text rest = template->format.text; rest.length;) {
		size_t length = rest.length;
		struct ksl_template_part part = {.plain = ksl_take_until(&rest, '%')};

		if (ksl_take_prefix(&rest, "%")) {
			part.plain.length++;
		} else if (part.plain.length < length) {
			part.conversion = ksl_take_conversion(&rest, template->points->long_size);
			if (part.conversion.width == KSL_FROM_ARGUMENT)
				part.width = take_argument(template, &taken);
			if (part.conversion.precision == KSL_FROM_ARGUMENT)
				part.precision = take_argument(template, &taken);
			part.value = take_argument(template, &taken);
		}
		if (!KSL_PUSH(template->parts, part))
			return false;
	}
	return taken == template->format.operand_count;
}

static void free_template(struct ksl_template *template)
{
	if (!template)
		return;
	ksl_template_free_names(template);
	free(template->parts.items);
	ksl_expression_release(&template->format);
	ksl_buffer_release(&template->terms);
	free(template);
}

/* The tracers print most of their own events with code, of which the format tells little. */
static bool is_printed_by_format(const struct ksl_event_type *type)
{
	return strcmp(type->system, "ftrace") != 0 || strcmp(type->name, "print") == 0;
}

static void keep_template(const struct ksl_event_type *type, struct ksl_text terms,
			  const char *warning)
{
	struct ksl_format_text *text = type->reader_data;
	struct ksl_template *template = calloc(1, sizeof(*template)), *other = NULL;

	if (!template)
		return;
	template->points = text->points;
	template->warning = warning;
	ksl_buffer_add(&template->terms, terms.bytes, terms.length);
	template->is_usable =
		template->terms.count &&ksl_expression_read(
			&template->format,
			(struct ksl_text){template->terms.items, template->terms.count}, type) &&
		split_into_parts(template) && ksl_template_find_names(template);
	/* Another thread may have been faster. */
	if (!atomic_compare_exchange_strong(&text->template, &other, template))
		free_template(template);
}

/* Those that the program did not reach stay without a template. The first always gets one. */
static void parse_formats(const struct ksl_tracepoints *points,
			  const struct ksl_event_type *const *types, size_t count)
{
	struct ksl_parsing parsing = {0};
	struct ksl_text terms;
	size_t done = 0;

	for (size_t i = 0; i < count; i++)
		ksl_parsing_add(&parsing, ksl_tracepoints_kept_format(types[i]));
	ksl_parsing_run(&parsing, points->long_size);
	while (done < count && ksl_parsing_take(&parsing, &terms))
		keep_template(types[done++], terms, NULL);
	if (count && !done)
		keep_template(types[0], ksl_text_of(""), parsing.warning);
	ksl_parsing_release(&parsing);
}

const struct ksl_template *ksl_template_of(const struct ksl_event_type *type)
{
	struct ksl_format_text *text = type->reader_data;

	if (!text)
		return NULL;
	if (!atomic_load(&text->template))
		parse_formats(text->points, &type, 1);

	const struct ksl_template *template = atomic_load(&text->template);

	return template && template->is_usable ? template : NULL;
}

void ksl_tracepoints_prepare_print(const struct ksl_tracepoints *points,
				   const struct ksl_event_type *const *types, size_t count)
{
	KSL_ARRAY(const struct ksl_event_type *) unparsed = {0};

	for (size_t i = 0; i < count; i++) {
		struct ksl_format_text *text = types[i]->reader_data;

		if (text && text->is_for_printing && !atomic_load(&text->template) &&
		    !KSL_PUSH(unparsed, types[i]))
			break;
	}
	parse_formats(points, unparsed.items, unparsed.count);
	free(unparsed.items);
}

const char *ksl_tracepoints_print_warning(const struct ksl_tracepoints *points)
{
	for (size_t i = 0; i < points->format_texts.count; i++) {
		const struct ksl_template *template =
			atomic_load(&points->format_texts.items[i]->template);

		if (template && template->warning)
			return template->warning;
	}
	return NULL;
}

static const struct ksl_value_names *list_value_names(const struct ksl_event_type *type)
{
	const struct ksl_format_text *text = type->reader_data;
	struct ksl_text format = {text->bytes, text->length};
	/* Most formats name no values, and need not be parsed to find that out. */
	const struct ksl_template *template =
		ksl_contains(format, "__print_") || ksl_contains(format, "?")
			? ksl_template_of(type)
			: NULL;

	return template ? template->names : NULL;
}

bool ksl_tracepoints_keep_format(struct ksl_tracepoints *points, struct ksl_event_type *type,
				 struct ksl_text format)
{
	if (!format.length || format.length > KSL_MAX_FORMAT_SIZE)
		return true;

	struct ksl_format_text *text = malloc(sizeof(*text) + format.length);

	if (!text || !KSL_PUSH(points->format_texts, text)) {
		free(text);
		return false;
	}
	text->points = points;
	atomic_init(&text->template, NULL);
	text->is_for_printing = is_printed_by_format(type);
	text->length = format.length;
	memcpy(text->bytes, format.bytes, format.length);
	type->reader_data = text;
	type->list_value_names = list_value_names;
	return true;
}

struct ksl_text ksl_tracepoints_kept_format(const struct ksl_event_type *type)
{
	const struct ksl_format_text *text =
		type->list_value_names == list_value_names ? type->reader_data : NULL;

	return text ? (struct ksl_text){text->bytes, text->length} : ksl_text_of("");
}

void ksl_tracepoints_release_formats(struct ksl_tracepoints *points)
{
	for (size_t i = 0; i < points->format_texts.count; i++) {
		free_template(atomic_load(&points->format_texts.items[i]->template));
		free(points->format_texts.items[i]);
	}
	free(points->format_texts.items);
}
