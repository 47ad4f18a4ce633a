// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print/template.h"

#include "readers/program.h"
#include "readers/words.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_TERMS_SIZE (16 << 20)

static bool run_parser(int file, uint32_t long_size)
{
	struct ksl_buffer program = {0};
	char size[] = {long_size == 4 ? '4' : '8', '\0'};
	pid_t pid;
	bool started = ksl_find_program("kslatency-formats", &program) &&
		       ksl_start_program(&pid, (char *[]){program.items, size, NULL}, file) == 0;

	ksl_buffer_release(&program);
	while (started && waitpid(pid, NULL, 0) < 0 && errno == EINTR)
		continue;
	return started;
}

static bool get_terms(const struct ksl_format_text *text, struct ksl_buffer *terms)
{
	int file = memfd_create("format", MFD_CLOEXEC);

	if (file < 0)
		return false;

	bool has_run = write(file, text->bytes, text->length) == (ssize_t)text->length &&
		       run_parser(file, text->points->long_size);
	off_t size = has_run ? lseek(file, 0, SEEK_END) - (off_t)text->length : 0;

	if (size > 0 && size <= MAX_TERMS_SIZE && ksl_buffer_make_room(terms, (size_t)size) &&
	    !ksl_read_at(file, terms->items, (size_t)size, text->length))
		terms->count = (size_t)size;
	close(file);
	return terms->count > 0;
}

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

static struct ksl_template *new_template(const struct ksl_format_text *text,
					 const struct ksl_event_type *type)
{
	struct ksl_template *template = calloc(1, sizeof(*template));

	if (!template)
		return NULL;
	template->points = text->points;
	template->is_usable =
		get_terms(text, &template->terms) &&
		ksl_expression_read(&template->format,
				    (struct ksl_text){template->terms.items, template->terms.count},
				    type) &&
		split_into_parts(template) && ksl_template_find_names(template);
	return template;
}

const struct ksl_template *ksl_template_of(const struct ksl_event_type *type)
{
	struct ksl_format_text *text = type->reader_data;

	if (!text)
		return NULL;

	struct ksl_template *template = atomic_load(&text->template), *other = NULL;

	if (!template) {
		template = new_template(text, type);
		/* Another thread may have been faster. */
		if (!atomic_compare_exchange_strong(&text->template, &other, template)) {
			free_template(template);
			template = other;
		}
	}
	return template && template->is_usable ? template : NULL;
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
