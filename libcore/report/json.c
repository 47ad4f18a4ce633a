// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/json.h"

#include "libcore/base/text.h"
#include "libcore/query/selection.h"
#include "libcore/report/summary.h"

#include <stdlib.h>

#define SCHEMA "kslatency/1"

/* Writes the value, and frees it. */
static void serialise(struct ksl_json *json, json_object *value)
{
	int style = JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
	const char *text = value ? json_object_to_json_string_ext(value, style) : NULL;

	if (text)
		fputs_unlocked(text, json->stream);
	else
		json->failed = true;
	json_object_put(value);
}

static void add_space(const struct ksl_json *json)
{
	if (json->line_depth) {
		putc_unlocked(' ', json->stream);
		return;
	}
	putc_unlocked('\n', json->stream);
	for (int i = 0; i < json->depth; i++)
		fputs_unlocked("  ", json->stream);
}

static void start_member(struct ksl_json *json, const char *key)
{
	if (json->has_members)
		putc_unlocked(',', json->stream);
	json->has_members = true;
	add_space(json);
	if (key) {
		serialise(json, json_object_new_string(key));
		fputs_unlocked(": ", json->stream);
	}
}

static void open_level(struct ksl_json *json, char bracket)
{
	putc_unlocked(bracket, json->stream);
	json->depth++;
	json->has_members = false;
}

static void close_level(struct ksl_json *json, char bracket)
{
	json->depth--;
	if (json->has_members || json->line_depth)
		add_space(json);
	if (json->depth < json->line_depth)
		json->line_depth = 0;
	putc_unlocked(bracket, json->stream);
	json->has_members = true;
}

void ksl_json_open_line(struct ksl_json *json, const char *key)
{
	ksl_json_open_object(json, key);
	if (!json->line_depth)
		json->line_depth = json->depth;
}

void ksl_json_open_object(struct ksl_json *json, const char *key)
{
	start_member(json, key);
	open_level(json, '{');
}

void ksl_json_close_object(struct ksl_json *json)
{
	close_level(json, '}');
}

void ksl_json_open_array(struct ksl_json *json, const char *key)
{
	start_member(json, key);
	open_level(json, '[');
}

void ksl_json_close_array(struct ksl_json *json)
{
	close_level(json, ']');
}

void ksl_json_write(struct ksl_json *json, const char *key, json_object *value)
{
	start_member(json, key);
	serialise(json, value);
}

void ksl_json_add(struct ksl_json *json, json_object *parent, const char *key, json_object *value)
{
	if (parent && value &&
	    (key ? json_object_object_add(parent, key, value)
		 : json_object_array_add(parent, value)) == 0)
		return;
	json_object_put(value);
	json->failed = true;
}

void ksl_json_write_object(struct ksl_json *json, const char *key, const struct ksl_values *values)
{
	ksl_json_open_line(json, key);
	ksl_json_write_members(json, values);
	ksl_json_close_object(json);
}

/* For keys and times, which are our own and hold nothing to escape. */
static void write_quoted(const struct ksl_json *json, const char *text)
{
	putc_unlocked('"', json->stream);
	fputs_unlocked(text, json->stream);
	putc_unlocked('"', json->stream);
}

void ksl_json_write_members(struct ksl_json *json, const struct ksl_values *values)
{
	for (size_t i = 0; i < values->count; i++) {
		const struct ksl_value *value = &values->items[i];

		start_member(json, NULL);
		write_quoted(json, value->key);
		fputs_unlocked(": ", json->stream);
		if (value->kind == KSL_VALUE_TEXT)
			serialise(json, json_object_new_string(value->text));
		else if (value->kind == KSL_VALUE_TIME)
			write_quoted(json, value->digits.text);
		else
			fputs_unlocked(value->kind == KSL_VALUE_NONE ? "null" : value->digits.text,
				       json->stream);
	}
}

json_object *ksl_json_strings(struct ksl_json *json, const char *const *strings, size_t count)
{
	json_object *array = json_object_new_array();

	for (size_t i = 0; i < count; i++)
		ksl_json_add(json, array, NULL, json_object_new_string(strings[i]));
	return array;
}

static const char *if_known(const char *fact)
{
	return *fact ? fact : NULL;
}

void ksl_json_write_trace(struct ksl_json *json, const char *key,
			  const struct ksl_analysis *analysis)
{
	const struct ksl_summary *summary = ksl_analysis_summary(analysis);
	struct ksl_wake_events wakes = ksl_wake_events_of(analysis);
	struct ksl_values values = {0};

	ksl_values_text(&values, "file", summary->file);
	ksl_values_text(&values, "format", summary->format);
	ksl_values_text(&values, "clock", if_known(summary->clock));
	ksl_values_text(&values, "unit", ksl_unit_name(summary->unit));
	ksl_values_text(&values, "kernel", if_known(summary->kernel));
	ksl_values_text(&values, "arch", if_known(summary->arch));
	ksl_values_number(&values, "cpus", summary->cpus);
	ksl_values_number(&values, "events", (int64_t)summary->events);
	ksl_values_time(&values, "start", summary->events ? summary->start : INT64_MIN,
			summary->unit);
	ksl_values_time(&values, "end", summary->events ? summary->end : INT64_MAX, summary->unit);
	ksl_values_number(&values, "gaps", (int64_t)summary->gap_count);
	ksl_json_open_line(json, key);
	ksl_json_write_members(json, &values);
	ksl_json_write(json, "wake_events", ksl_json_strings(json, wakes.names, wakes.count));
	ksl_json_write(json, "damaged", json_object_new_boolean(summary->damaged));
	ksl_json_write(json, "warnings",
		       ksl_json_strings(json, summary->warnings, summary->warning_count));
	ksl_json_close_object(json);
}

void ksl_json_write_selection(struct ksl_json *json, const struct ksl_selection *selection,
			      enum ksl_unit unit)
{
	struct ksl_values range = {0};
	json_object *tasks = json_object_new_array();
	json_object *rows = json_object_new_array();
	json_object *cpus = json_object_new_array();

	selection = ksl_selection_or_all(selection);
	for (size_t i = 0; i < selection->tasks.count; i++)
		ksl_json_add(json, tasks, NULL,
			     ksl_json_printable(ksl_text_of(selection->tasks.items[i])));
	for (size_t i = 0; i < selection->rows.count; i++)
		ksl_json_add(json, rows, NULL,
			     ksl_json_printable(ksl_text_of(selection->rows.items[i])));
	for (size_t i = 0; i < selection->cpus.count; i++)
		ksl_json_add(json, cpus, NULL, json_object_new_int(selection->cpus.items[i]));
	ksl_values_time(&range, "from", selection->from, unit);
	ksl_values_time(&range, "to", selection->to, unit);
	ksl_json_open_line(json, "selection");
	ksl_json_write_members(json, &range);
	ksl_json_write(json, "tasks", tasks);
	ksl_json_write(json, "rows", rows);
	ksl_json_write(json, "cpus", cpus);
	ksl_json_write(json, "rt", json_object_new_boolean(selection->realtime));
	ksl_json_close_object(json);
}

json_object *ksl_json_printable(struct ksl_text text)
{
	char *printable = ksl_printable(text);
	json_object *string = printable ? json_object_new_string(printable) : NULL;

	free(printable);
	return string;
}

struct ksl_json ksl_json_begin_empty(FILE *stream)
{
	struct ksl_json json = {.stream = stream};

	open_level(&json, '{');
	return json;
}

struct ksl_json ksl_json_begin(FILE *stream, const struct ksl_analysis *analysis)
{
	struct ksl_json json = ksl_json_begin_empty(stream);

	ksl_json_write(&json, "schema", json_object_new_string(SCHEMA));
	ksl_json_write_trace(&json, "trace", analysis);
	return json;
}

bool ksl_json_end(struct ksl_json *json)
{
	ksl_json_close_object(json);
	putc('\n', json->stream);
	return !json->failed;
}
