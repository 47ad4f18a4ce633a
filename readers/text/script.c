// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/script.h"

#include "readers/text/file.h"
#include "readers/text/tokens.h"

static void add_frame(struct ksl_buffer *chain, const struct ksl_script_frame *frame)
{
	struct ksl_text name = frame->symbol.length ? frame->symbol : frame->address;

	if (chain->count >= KSL_MAX_LINE)
		return;
	ksl_buffer_add_string(chain, chain->count ? " " : "");
	ksl_buffer_add_string(chain, frame->symbol.length ? "" : "0x");
	ksl_buffer_add(chain, name.bytes, name.length);
}

/* The kernel's frames come first, and only they are kept, as from perf.data. */
static void read_chain(struct ksl_lines *lines, struct ksl_buffer *chain)
{
	struct ksl_script_frame frame;
	bool in_kernel = true;

	for (struct ksl_text line; ksl_lines_next(lines, &line) && line.length;) {
		if (!ksl_read_script_frame(line, &frame)) {
			ksl_lines_put_back(lines);
			return;
		}
		in_kernel &= frame.is_kernel;
		if (in_kernel)
			add_frame(chain, &frame);
	}
}

/* No place can be told while a line is put back, so lines are read ahead only with reason. */
static bool may_have_chain(const struct ksl_decoder *decoder)
{
	const struct ksl_text_file *file = decoder->trace->source_data;

	return file->script.has_chains || !decoder->lines->ready.length ||
	       ksl_peek(decoder->lines->ready) == '\t';
}

bool ksl_script_decode(struct ksl_script *script, struct ksl_decoder *decoder,
		       struct ksl_text *text, struct ksl_script_line *line)
{
	script->line.count = script->chain.count = 0;
	if (may_have_chain(decoder)) {
		ksl_buffer_add(&script->line, text->bytes, text->length);
		if (!script->line.failed) {
			text->bytes = script->line.items;
			ksl_read_script_line(*text, line);
			read_chain(decoder->lines, &script->chain);
		}
	}
	if (script->line.failed || script->chain.failed) {
		decoder->problem = "out of memory";
		return false;
	}
	decoder->system = line->system;
	decoder->chain = (struct ksl_text){script->chain.items, script->chain.count};
	return ksl_decode_named(decoder, line->name, line->columns.body);
}

/* The event may have no data, since no one wants it, but its values have been read. */
static bool read_pid(const struct ksl_decoder *decoder, const char *name, int32_t *pid)
{
	const struct ksl_event_type *type = decoder->event->type;
	const struct ksl_field *field = ksl_type_find_field(type, name);

	if (!field || field->kind != KSL_FIELD_NUMBER)
		return false;

	int64_t number = decoder->values.items[field - type->fields.items].number;

	*pid = (int32_t)number;
	return number >= 0 && number <= INT32_MAX;
}

bool ksl_script_read_switch(const struct ksl_decoder *decoder, int32_t *previous, int32_t *next)
{
	return strcmp(decoder->event->type->name, "sched_switch") == 0 &&
	       read_pid(decoder, "prev_pid", previous) && read_pid(decoder, "next_pid", next);
}

bool ksl_script_read_remark(struct ksl_cursor *cursor, struct ksl_text line, bool shows_losses)
{
	struct ksl_script_frame frame;

	/* On perf's standard error: "Processed 900 events and lost 2 chunks!" */
	if (ksl_starts_with(line, "Processed ") && ksl_contains(line, " and lost ")) {
		if (!shows_losses)
			ksl_cursor_warn(
				cursor, KSL_MISSING,
				"perf lost events, and the text does not say where; print it with --show-lost-events");
		return true;
	}
	return ksl_starts_with(line, "PERF_RECORD_") || ksl_read_script_frame(line, &frame);
}

void ksl_script_release(struct ksl_script *script)
{
	ksl_buffer_release(&script->line);
	ksl_buffer_release(&script->chain);
}
