// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/event-lines.h"

#include "libcore/event/type.h"
#include "libcore/report/columns.h"
#include "libcore/report/csv.h"

#define WRITE_AT (64 * 1024)
/* Its length is a constant, so the copy needs no call. */
#define ADD_LITERAL(buffer, literal) ksl_buffer_add(buffer, "" literal, sizeof(literal) - 1)

/* The least widths of the columns of text. */
enum { TASK_WIDTH = 16, PID_WIDTH = 7, FLAGS_WIDTH = 8, TIME_WIDTH = 15, EVENT_WIDTH = 21 };

static void add_padding(struct ksl_buffer *text, size_t used, size_t width)
{
	static const char spaces[EVENT_WIDTH] = "                     ";

	if (used < width)
		ksl_buffer_add(text, spaces, width - used);
}

static void add_right_aligned(struct ksl_buffer *text, const char *cell, size_t width)
{
	add_padding(text, ksl_display_width(cell), width);
	ksl_buffer_add_string(text, cell);
}

/* "wakeup cyclictest-171 12.10 ms, running sensor-poll-167 11.90 ms" */
static void add_deltas(struct ksl_buffer *text, const struct ksl_event_line *line,
		       enum ksl_unit unit, bool exact)
{
	for (size_t i = 0; i < line->delta_count; i++) {
		const struct ksl_sample *delta = &line->deltas[i];

		if (i)
			ADD_LITERAL(text, ", ");
		ksl_buffer_add_string(text, ksl_series_metric(delta->series)->name);
		ADD_LITERAL(text, " ");
		ksl_buffer_add_string(text, delta->row);
		if (delta->task && strcmp(delta->row, delta->task) == 0) {
			ADD_LITERAL(text, "-");
			ksl_buffer_add_signed(text, delta->pid);
		}
		ADD_LITERAL(text, " ");
		if (exact)
			ksl_buffer_add_signed(text, delta->duration);
		else
			ksl_buffer_add_string(
				text, ksl_format_duration((double)delta->duration, unit).text);
	}
}

/* Successive times differ in their last few digits, so only those are written anew. */
static void add_time(struct ksl_event_lines *lines, int64_t time)
{
	const int64_t second = 1000000000;
	int64_t last = lines->last_time;
	char *digits = lines->last_time_text.text;

	/* From one second on, a time ends in nine digits, be it in nanoseconds or in ticks. */
	if (time >= second && time / second == last / second) {
		char *digit = digits + lines->last_time_length;

		for (uint32_t now = (uint32_t)(time % second), before = (uint32_t)(last % second);
		     now != before; now /= 10, before /= 10)
			*--digit = (char)('0' + now % 10);
	} else {
		lines->last_time_text =
			ksl_format_time(time, lines->job->summary->unit, KSL_NANOSECONDS);
		lines->last_time_length = strlen(digits);
	}
	lines->last_time = time;
	add_padding(&lines->text, lines->last_time_length, TIME_WIDTH);
	ksl_buffer_add(&lines->text, digits, lines->last_time_length);
}

static void add_task_and_flags(struct ksl_buffer *text, const struct ksl_event_line *line)
{
	const struct ksl_event *event = line->event;

	add_right_aligned(text, line->task ? line->task : "<...>", TASK_WIDTH);
	ADD_LITERAL(text, "-");
	size_t pid_at = text->count;

	if (event->pid == KSL_NO_PID)
		ADD_LITERAL(text, "?");
	else
		ksl_buffer_add_signed(text, event->pid);
	add_padding(text, text->count - pid_at, PID_WIDTH);
	ADD_LITERAL(text, " ");
	add_right_aligned(text, ksl_format_flags(event->cpu, event->flags).text, FLAGS_WIDTH);
	ADD_LITERAL(text, " ");
}

static void add_text_line(struct ksl_event_lines *lines, const struct ksl_event_line *line)
{
	struct ksl_buffer *text = &lines->text;

	add_task_and_flags(text, line);
	add_time(lines, line->event->time);
	ADD_LITERAL(text, ": ");
	size_t name_at = text->count;

	if (*line->buffer) {
		ksl_buffer_add_string(text, line->buffer);
		ADD_LITERAL(text, ": ");
	}
	ksl_buffer_add_string(text, ksl_type_name(line->event->type));
	ADD_LITERAL(text, ":");
	if (line->fields.length) {
		add_padding(text, text->count - name_at, EVENT_WIDTH);
		ADD_LITERAL(text, " ");
		ksl_buffer_add(text, line->fields.bytes, line->fields.length);
	}
	if (line->delta_count) {
		ADD_LITERAL(text, "  [");
		add_deltas(text, line, lines->job->summary->unit, false);
		ADD_LITERAL(text, "]");
	}
	ADD_LITERAL(text, "\n");
}

static void write_text(struct ksl_event_lines *lines, size_t at_least)
{
	if (lines->text.count >= at_least) {
		fwrite(lines->text.items, 1, lines->text.count, lines->job->stream);
		lines->text.count = 0;
	}
}

/* What JSON and CSV share. The values borrow from `lines->text`. */
static void add_values(struct ksl_values *values, struct ksl_event_lines *lines,
		       const struct ksl_event_line *line)
{
	const struct ksl_event *event = line->event;
	enum ksl_unit unit = lines->job->summary->unit;
	struct ksl_buffer *text = &lines->text;

	text->count = 0;
	ksl_buffer_add_string(text, ksl_format_flags(KSL_NO_CPU, event->flags).text);
	ksl_buffer_add(text, "", 1);
	size_t info_at = text->count;

	ksl_buffer_add(text, line->fields.bytes, line->fields.length);
	ksl_buffer_add(text, "", 1);
	size_t deltas_at = text->count;
	bool is_csv = lines->job->format == KSL_FORMAT_CSV;

	if (is_csv)
		add_deltas(text, line, unit, true);
	const char *texts = ksl_buffer_string(text);

	if (text->failed)
		return;
	ksl_values_time(values, "time", event->time, unit);
	ksl_values_number(values, "cpu", event->cpu);
	ksl_values_text(values, "name", line->task);
	ksl_values_optional(values, "pid", event->pid, KSL_NO_PID);
	ksl_values_text(values, "flags", event->flags.bits & KSL_FLAGS_KNOWN ? texts : NULL);
	ksl_values_text(values, "buffer", line->buffer);
	ksl_values_text(values, "system", ksl_type_system(event->type));
	ksl_values_text(values, "event", ksl_type_name(event->type));
	ksl_values_optional(values, "lost", line->lost, KSL_LOST_UNCOUNTED);
	ksl_values_text(values, "info", texts + info_at);
	if (is_csv)
		ksl_values_text(values, "deltas", texts + deltas_at);
}

static json_object *new_number(const struct ksl_field *field, int64_t number)
{
	return field->is_signed ? json_object_new_int64(number)
				: json_object_new_uint64((uint64_t)number);
}

static json_object *new_field(struct ksl_json *json, const struct ksl_event *event,
			      const struct ksl_field *field)
{
	if (ksl_field_kind(field) == KSL_FIELD_NUMBER)
		return new_number(field, ksl_event_number(event, field));
	if (ksl_field_kind(field) == KSL_FIELD_TEXT)
		return ksl_json_printable(ksl_event_text(event, field));
	json_object *array = json_object_new_array();

	for (size_t i = 0; i < ksl_event_array_length(event, field); i++)
		ksl_json_add(json, array, NULL,
			     new_number(field, ksl_event_array_at(event, field, i)));
	return array;
}

static void write_delta(struct ksl_json *json, const struct ksl_sample *delta, enum ksl_unit unit)
{
	struct ksl_values values;

	values.count = 0;
	ksl_values_text(&values, "metric", ksl_series_metric(delta->series)->name);
	ksl_values_text(&values, "name", delta->row);
	ksl_values_optional(&values, "pid", delta->pid, KSL_NO_PID);
	ksl_values_time(&values, "start", delta->start, unit);
	ksl_values_number(&values, "duration", delta->duration);
	ksl_json_write_object(json, NULL, &values);
}

static void write_json(struct ksl_event_lines *lines, const struct ksl_event_line *line,
		       const struct ksl_values *values)
{
	struct ksl_json *json = &lines->json;
	const struct ksl_event *event = line->event;
	json_object *fields = json_object_new_object();

	for (size_t i = 0; i < ksl_type_field_count(event->type); i++) {
		const struct ksl_field *field = ksl_type_field(event->type, i);

		ksl_json_add(json, fields, ksl_field_name(field), new_field(json, event, field));
	}
	ksl_json_open_line(json, NULL);
	ksl_json_write_members(json, values);
	ksl_json_write(json, "fields", fields);
	ksl_json_open_array(json, "deltas");
	for (size_t i = 0; i < line->delta_count; i++)
		write_delta(json, &line->deltas[i], lines->job->summary->unit);
	ksl_json_close_array(json);
	ksl_json_close_object(json);
}

void ksl_event_lines_begin(struct ksl_event_lines *lines, const struct ksl_write_job *job)
{
	*lines = (struct ksl_event_lines){.job = job};
	if (job->format == KSL_FORMAT_JSON) {
		lines->json = ksl_json_begin(job->stream, job->analysis);
		ksl_json_write_selection(&lines->json, job->selection, job->summary->unit);
		ksl_json_open_array(&lines->json, "events");
	} else if (job->format == KSL_FORMAT_CSV) {
		struct ksl_event blank = {.type = &(struct ksl_event_type){0}};
		struct ksl_values values = {0};

		add_values(&values, lines,
			   &(struct ksl_event_line){.event = &blank, .fields = ksl_text_of("")});
		ksl_csv_header(job->stream, &values);
	}
}

void ksl_event_lines_add_loss(struct ksl_event_lines *lines, const struct ksl_event *event)
{
	if (lines->job->format != KSL_FORMAT_TEXT)
		return;
	ksl_buffer_printf(&lines->text, "CPU:%d [LOST ", event->cpu);
	if (event->lost != KSL_LOST_UNCOUNTED) {
		ksl_buffer_add_signed(&lines->text, event->lost);
		ksl_buffer_add_string(&lines->text, " ");
	}
	ksl_buffer_add_string(&lines->text, "EVENTS]\n");
}

void ksl_event_lines_add(struct ksl_event_lines *lines, const struct ksl_event_line *line)
{
	enum ksl_format format = lines->job->format;

	if (format == KSL_FORMAT_TEXT) {
		add_text_line(lines, line);
		write_text(lines, WRITE_AT);
		return;
	}
	struct ksl_values values;

	values.count = 0;
	add_values(&values, lines, line);
	if (format == KSL_FORMAT_JSON)
		write_json(lines, line, &values);
	else
		ksl_csv_line(lines->job->stream, &values);
}

bool ksl_event_lines_end(struct ksl_event_lines *lines)
{
	bool whole = !lines->text.failed;

	if (lines->job->format == KSL_FORMAT_TEXT) {
		write_text(lines, 1);
	} else if (lines->job->format == KSL_FORMAT_JSON) {
		ksl_json_close_array(&lines->json);
		whole = ksl_json_end(&lines->json) && whole;
	}
	ksl_buffer_release(&lines->text);
	return whole;
}
