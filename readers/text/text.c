// SPDX-License-Identifier: LGPL-2.1-only

/* ftrace text: recognises it, and reads what its header tells. */
#include "readers/facts.h"
#include "readers/reader.h"
#include "readers/text/chrome.h"
#include "readers/text/file.h"
#include "readers/text/header.h"
#include "readers/text/prefixes.h"
#include "readers/text/tokens.h"
#include "readers/text/values.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define ENOUGH_VOTES 16
#define COLUMNS_SIZE 1024 /* enough for the start of any line, with colour codes */

static bool is_utf16(struct ksl_text head)
{
	return ksl_starts_with(head, "\xff\xfe") || ksl_starts_with(head, "\xfe\xff");
}

static bool recognises(const struct ksl_input *input)
{
	struct ksl_text head = input->head;

	if (input->is_folder)
		return false;

	struct ksl_text_input text = ksl_text_input_of(&head);
	struct ksl_columns columns;

	if (text.wrapping != KSL_PLAIN || is_utf16(head) || ksl_is_chrome_json(head))
		return true;

	size_t lines = 0, logged = 0;

	for (; head.length; lines++) {
		struct ksl_text line = ksl_take_until(&head, text.line_end);
		char start[COLUMNS_SIZE];
		size_t length = KSL_MIN(line.length, sizeof(start));

		memcpy(start, line.bytes, length);

		struct ksl_text bare = {start, ksl_make_plain(start, length)};

		logged += (ksl_take_line_prefixes(&bare) & KSL_LOGGED) != 0;
		if (ksl_starts_with(bare, "# tracer: ") || ksl_text_begins_dump(bare) ||
		    ksl_read_columns(bare, &columns) || ksl_is_script_line(bare))
			return true;
		/* Some binary format, which may well quote a trace. */
		if (memchr(line.bytes, '\0', line.length))
			return false;
	}
	/* A log may have its dump anywhere. */
	return logged > lines / 2;
}

static void read_header_line(struct ksl_trace *trace, struct ksl_text line)
{
	struct ksl_text_file *file = trace->source_data;
	struct ksl_entries entries;

	ksl_skip_blanks(&line);
	if (ksl_take_prefix(&line, "# tracer: "))
		file->has_tracer = !ksl_text_equals(line, "nop");
	if (ksl_take_prefix(&line, KSL_TEXT_KERNEL_LABEL))
		ksl_trace_set_fact(trace->kernel, line);
	if (ksl_take_prefix(&line, KSL_TEXT_ARCH_LABEL))
		ksl_trace_set_fact(trace->arch, line);
	if (ksl_take_prefix(&line, KSL_TEXT_CLOCK_LABEL))
		ksl_trace_set_fact(trace->clock, line);
	if (ksl_take_through(&line, " latency trace v") && ksl_take_through(&line, " on "))
		ksl_trace_set_fact(trace->kernel, line);
	if (ksl_text_read_entries(line, &entries) && entries.written > entries.kept)
		ksl_trace_warn(trace, KSL_NOTICE,
			       "the buffer kept %" PRId64 " of the %" PRId64
			       " events written to it; a larger buffer_size_kb keeps more",
			       entries.kept, entries.written);
	ksl_text_read_cpus(line, &trace->cpus);
}

static const char *why_no_event(const struct ksl_text_file *file, const struct ksl_lines *lines,
				bool is_log)
{
	if (lines->problem)
		return lines->problem;
	if (ksl_script_problem(&file->script))
		return ksl_script_problem(&file->script);
	return is_log ? "this log holds no ftrace events. The kernel dumps them there with ftrace_dump_on_oops or SysRq-z"
		      : "this ftrace text has no line with a task, a CPU and a time";
}

static void set_clock(struct ksl_trace *trace, enum ksl_text_clock clock)
{
	((struct ksl_text_file *)trace->source_data)->clock = clock;
	trace->unit = clock == KSL_TEXT_TICKS ? KSL_UNIT_TICKS : KSL_UNIT_NS;
	if (clock == KSL_TEXT_UNTIMED)
		ksl_trace_warn(
			trace, KSL_NOTICE,
			"the lines have no times, so calls are laid end to end: their durations are true, their times are not. Set the option funcgraph-abstime");
}

/* perf script's ":-1    -1 [000]", for a task that has exited, looks like ftrace's pid 1. */
static bool read_ftrace_columns(struct ksl_text line, struct ksl_columns *columns)
{
	return ksl_read_columns(line, columns) &&
	       !(ksl_starts_with(columns->task, ":-1 ") && ksl_is_script_line(line));
}

/* Reads up to the first few events, since a title may look like one, but for its kind of time. */
static bool read_header(struct ksl_trace *trace, struct ksl_lines *lines, struct ksl_error *error)
{
	struct ksl_text_file *file = trace->source_data;
	int votes[KSL_TEXT_UNTIMED + 1] = {0};
	bool above_header[KSL_TEXT_UNTIMED + 1] = {false}, past_header = false;
	enum ksl_text_clock clock = KSL_TEXT_TIME;
	uint64_t header = 0, inputs = 0, logged = 0;
	struct ksl_columns columns;

	for (struct ksl_text line; votes[clock] < ENOUGH_VOTES &&
				   file->script.tracepoints < ENOUGH_VOTES &&
				   ksl_lines_next(lines, &line);) {
		if (read_ftrace_columns(line, &columns)) {
			past_header = header != 0;
			above_header[columns.clock] |= !past_header;
			votes[columns.clock] += past_header ? 2 : 1;
			if (votes[columns.clock] > votes[clock])
				clock = columns.clock;
		} else if (!past_header) {
			if (!votes[clock] && ksl_text_names_input(line) && ++inputs > 1)
				return KSL_FAIL(error, "%s", KSL_SEVERAL_INPUTS);
			logged += (lines->prefixes & KSL_LOGGED) != 0;
			if (!header && ksl_text_begins_header(line))
				header = lines->number;
			read_header_line(trace, line);
			ksl_script_note_line(&file->script, trace, line);
		}
	}
	file->is_script = file->script.tracepoints > (uint64_t)votes[clock];
	if (file->is_script) {
		clock = KSL_TEXT_TIME;
		trace->how_to_show_losses = "print it with perf script --show-lost-events";
	} else if (!votes[clock]) {
		return KSL_FAIL(error, "%s", why_no_event(file, lines, logged > lines->number / 2));
	}
	if (header && !above_header[clock] && !file->is_script)
		file->title_lines = header - 1;
	set_clock(trace, clock);
	ksl_infer_arch(trace);
	return true;
}

static bool require_an_event(struct ksl_trace *trace, struct ksl_error *error)
{
	struct ksl_cursor *cursor = ksl_cursor_open(trace, error);
	bool good = cursor &&
		    (ksl_cursor_next(cursor) || !ksl_cursor_damage(cursor) ||
		     KSL_FAIL(error, "it has no readable event: %s", ksl_cursor_damage(cursor)));

	ksl_cursor_close(cursor);
	return good;
}

static bool open_text(struct ksl_trace *trace, const struct ksl_input *input,
		      struct ksl_error *error)
{
	struct ksl_text head = input->head;

	if (is_utf16(head))
		return KSL_FAIL(
			error,
			"this is UTF-16 text, as PowerShell's > writes it. Convert it with: iconv -f UTF-16 -t UTF-8");

	struct ksl_text_file *file = calloc(1, sizeof(*file));

	if (!file)
		return ksl_no_memory(error);
	trace->source_data = file;
	file->types = KSL_MAP(struct ksl_event_type *);
	file->input = ksl_text_input_of(&head);
	file->input.end = KSL_MAX(input->size, file->input.start);
	file->input.fd = fcntl(input->fd, F_DUPFD_CLOEXEC, 0);
	if (file->input.fd < 0)
		return KSL_FAIL(error, "%s", strerror(errno));
	if (file->input.wrapping == KSL_DEFLATED_WITH_RETURNS)
		return KSL_FAIL(
			error,
			"a terminal has changed the line ends in this compressed text. Record it with adb exec-out, not adb shell");

	if (ksl_is_chrome_json(head) && !ksl_unwrap_chrome_json(&file->input, error))
		return false;
	ksl_text_drop_padding(&file->input);

	struct ksl_lines *lines = ksl_lines_open(file->input);
	bool opened = lines && ksl_trace_add_buffer(trace, ksl_text_of(""))
			      ? read_header(trace, lines, error)
			      : ksl_no_memory(error);

	ksl_lines_close(lines);
	return opened && require_an_event(trace, error);
}

static void close_text(void *source_data)
{
	struct ksl_text_file *file = source_data;

	if (!file)
		return;
	if (file->input.fd >= 0)
		close(file->input.fd);
	ksl_map_release(&file->types);
	ksl_map_release(&file->instances);
	free(file);
}

static bool describe(struct ksl_trace *trace, const struct ksl_event *event,
		     struct ksl_buffer *line)
{
	struct ksl_text text = ksl_own_text(event);

	(void)trace;
	ksl_buffer_add_printable(line, text);
	return text.length > 0;
}

const struct ksl_reader ksl_text_reader = {
	.source =
		{
			.format = "ftrace text",
			.begin = ksl_text_begin,
			.progress = ksl_text_progress,
			.end = ksl_text_end,
			.close = close_text,
			.describe = describe,
		},
	.recognises = recognises,
	.open = open_text,
};
