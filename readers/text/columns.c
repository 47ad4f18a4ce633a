// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/columns.h"

#include "libcore/event/flags.h"
#include "libcore/event/source.h"
#include "readers/text/prefixes.h"
#include "readers/text/tokens.h"

#define LAST_DASH 512 /* past the longest instance and task names */
#define SECOND_PLACES 9
#define MICROSECOND_PLACES 3

static inline bool take_cpu(struct ksl_text *text, struct ksl_columns *columns)
{
	int64_t cpu;

	if (!ksl_take_count(text, KSL_MAX_CPUS - 1, &cpu))
		return false;
	columns->cpu = (int16_t)cpu;
	return true;
}

static inline bool take_pid(struct ksl_text *text, struct ksl_columns *columns)
{
	int64_t pid;

	if (!ksl_take_count(text, INT32_MAX, &pid))
		return false;
	columns->pid = (int32_t)pid;
	return true;
}

/* trace-cmd prints the lock depth of old kernels as a digit, even if it is 0. */
static __attribute__((noinline)) bool parse_with_zero(struct ksl_text letters,
						      struct ksl_flags *flags)
{
	return letters.length == strlen("d...0") && ksl_take_suffix(&letters, "0") &&
	       ksl_flags_parse(letters, flags);
}

static bool take_flags(struct ksl_text *text, struct ksl_columns *columns)
{
	struct ksl_text rest = *text, letters = ksl_take_token(&rest);
	struct ksl_flags flags;

	if (!ksl_flags_parse(letters, &flags) && !parse_with_zero(letters, &flags))
		return false;
	*text = rest;
	columns->flags = flags;
	return true;
}

/* Long delays are marked for the eye. */
static void skip_delay_mark(struct ksl_text *text)
{
	if (ksl_peek(*text) && strchr("+!#*@$", ksl_peek(*text)))
		ksl_take(text, 1);
}

/* "19.250208", "68734us!", "12 us", or ticks. */
static inline bool take_time(struct ksl_text *text, struct ksl_columns *columns)
{
	struct ksl_text rest = *text;

	ksl_skip_blanks(&rest);
	if (!ksl_take_count(&rest, INT64_MAX - 1, &columns->time))
		return false;
	columns->clock = KSL_TEXT_TIME;
	if (ksl_peek(rest) == '.') {
		if (!ksl_take_fraction(&rest, SECOND_PLACES, &columns->time))
			return false;
	} else {
		ksl_skip_blanks(&rest);
		if (!ksl_starts_with(rest, "us")) {
			columns->clock = KSL_TEXT_TICKS;
		} else if (ksl_take_fraction(&rest, MICROSECOND_PLACES, &columns->time)) {
			ksl_skip(&rest, strlen("us"));
			skip_delay_mark(&rest);
		} else {
			return false;
		}
	}
	*text = rest;
	return true;
}

/* The process's id, or trace-cmd's time since the line before. */
static inline void skip_parentheses(struct ksl_text *text)
{
	struct ksl_text rest = *text;
	int64_t number;

	if (!ksl_take_char(&rest, '('))
		return;
	while (ksl_take_char(&rest, ' ') || ksl_take_char(&rest, '-') || ksl_take_char(&rest, '+'))
		continue;
	ksl_take_count(&rest, INT64_MAX, &number);
	if (ksl_take_char(&rest, ')')) {
		ksl_skip_blanks(&rest);
		*text = rest;
	}
}

/* "[003] d.h1." */
static inline bool take_bracketed_cpu(struct ksl_text *text, struct ksl_columns *columns)
{
	if (!take_cpu(text, columns) || !ksl_take_char(text, ']'))
		return false;
	ksl_skip_blanks(text);
	/* A vendor's own flags are no reason to lose the event. */
	if (!ksl_is_digit(ksl_peek(*text)) && !take_flags(text, columns))
		return ksl_take_token(text).length <= KSL_SHORT_TASK_WIDTH;
	return true;
}

/* An instance's name is told from the task's by the width that the latter is padded to. */
static void split_task(struct ksl_text task, size_t width, struct ksl_columns *columns)
{
	if (task.length > width) {
		struct ksl_text prefix = {task.bytes, task.length - width};

		if (ksl_take_suffix(&prefix, ": ")) {
			columns->instance = ksl_trim(prefix);
			ksl_take(&task, task.length - width);
		}
	}
	ksl_skip_blanks(&task);
	columns->task = task;
}

/* Reads the line on the guess that the pid follows the dash at `dash`. */
KSL_ONCE_PER_LINE static bool read_from_dash(struct ksl_text line, size_t dash,
					     struct ksl_columns *columns)
{
	struct ksl_text task = ksl_take(&line, dash);

	*columns = (struct ksl_columns){.pid = KSL_NO_PID};
	ksl_take(&line, 1);
	/* A clip has "?" where its trace did not know the task. */
	if (!(take_pid(&line, columns) || ksl_take_char(&line, '?')) || !ksl_skip_blanks(&line))
		return false;
	skip_parentheses(&line);

	bool bracketed = ksl_take_char(&line, '[');

	if (bracketed ? !take_bracketed_cpu(&line, columns)
		      : !take_cpu(&line, columns) || !take_flags(&line, columns))
		return false;
	if (!take_time(&line, columns))
		return false;
	ksl_skip_blanks(&line);
	if (!ksl_take_char(&line, ':'))
		return false;
	ksl_skip_blanks(&line);
	skip_parentheses(&line);
	columns->body = line;
	split_task(task, bracketed ? KSL_TASK_WIDTH : KSL_SHORT_TASK_WIDTH, columns);
	return true;
}

static bool read_event_columns(struct ksl_text line, struct ksl_columns *columns)
{
	const char *end = line.bytes + KSL_MIN(line.length, LAST_DASH), *dash = line.bytes;

	for (; (dash = memchr(dash, '-', (size_t)(end - dash))); dash++) {
		struct ksl_columns later;

		if (!read_from_dash(line, (size_t)(dash - line.bytes), columns))
			continue;
		/* All of that may have been a task's name. */
		if (columns->body.bytes <= line.bytes + KSL_TASK_WIDTH &&
		    line.length > KSL_TASK_WIDTH && line.bytes[KSL_TASK_WIDTH] == '-' &&
		    read_from_dash(line, KSL_TASK_WIDTH, &later))
			*columns = later;
		return true;
	}
	return false;
}

/* ---- function_graph, whose columns are all optional but the CPU's ---- */

static bool take_bar(struct ksl_text *text)
{
	struct ksl_text rest = *text;

	ksl_skip_blanks(&rest);
	if (!ksl_take_char(&rest, '|'))
		return false;
	*text = rest;
	return true;
}

bool ksl_take_duration_column(struct ksl_text *text, int64_t *duration)
{
	struct ksl_text rest = *text;
	int64_t found = KSL_NO_DURATION;

	ksl_skip_blanks(&rest);
	skip_delay_mark(&rest);
	ksl_skip_blanks(&rest);
	if (ksl_peek(rest) != '|' && !(ksl_take_decimal(&rest, MICROSECOND_PLACES, &found) &&
				       ksl_skip_blanks(&rest) && ksl_take_prefix(&rest, "us")))
		return false;
	if (!take_bar(&rest))
		return false;
	*text = rest;
	*duration = found;
	return true;
}

static bool take_graph_cpu(struct ksl_text *text, struct ksl_columns *columns)
{
	ksl_skip_blanks(text);
	return take_cpu(text, columns) && ksl_take_char(text, ')');
}

static bool read_graph_task(struct ksl_text text, struct ksl_columns *columns)
{
	text = ksl_trim(text);

	const char *dash = memrchr(text.bytes, '-', text.length);
	struct ksl_text task = ksl_take(&text, dash ? (size_t)(dash - text.bytes) : 0);
	struct ksl_columns found;

	if (task.length > KSL_TASK_WIDTH || ksl_starts_with(task, "/*") ||
	    !ksl_take_char(&text, '-') || !take_pid(&text, &found) || text.length)
		return false;
	columns->task = task;
	columns->pid = found.pid;
	return true;
}

static void take_graph_task(struct ksl_text *text, struct ksl_columns *columns)
{
	for (size_t bar = 0; bar < KSL_MIN(text->length, 2 * KSL_TASK_WIDTH); bar++) {
		if (text->bytes[bar] == '|' &&
		    read_graph_task((struct ksl_text){text->bytes, bar}, columns)) {
			ksl_take(text, bar + 1);
			return;
		}
	}
}

static bool read_graph_columns(struct ksl_text line, struct ksl_columns *columns)
{
	struct ksl_text rest = line;

	*columns = (struct ksl_columns){
		.pid = KSL_NO_PID, .is_graph = true, .duration = KSL_NO_DURATION};
	if (take_time(&rest, columns) && take_bar(&rest)) {
		/* This tracer prints ticks as if they were nanoseconds. */
		if (columns->clock != KSL_TEXT_TIME)
			return false;
		line = rest;
	} else {
		columns->clock = KSL_TEXT_UNTIMED;
	}
	if (!take_graph_cpu(&line, columns))
		return false;
	take_graph_task(&line, columns);
	rest = ksl_trim(line);
	if (take_flags(&rest, columns)) {
		line = rest;
		if (take_bar(&rest))
			line = rest;
	}

	bool has_bar = ksl_take_duration_column(&line, &columns->duration);

	columns->body = line;
	return has_bar || columns->pid != KSL_NO_PID || columns->clock == KSL_TEXT_TIME;
}

bool ksl_read_columns(struct ksl_text line, struct ksl_columns *columns)
{
	struct ksl_text start = line;

	ksl_skip_blanks(&start);
	/* A graph goes first, since a marker in it may quote any line. */
	return (ksl_is_digit(ksl_peek(start)) && read_graph_columns(line, columns)) ||
	       (!ksl_starts_with(line, "# ") && read_event_columns(line, columns));
}

size_t ksl_find_glued_event(struct ksl_text text)
{
	struct ksl_columns columns;

	for (size_t at = 0; at + KSL_TASK_WIDTH < text.length; at++) {
		const char *dash = memchr(text.bytes + at + KSL_TASK_WIDTH, '-',
					  text.length - at - KSL_TASK_WIDTH);

		if (!dash)
			break;
		at = (size_t)(dash - text.bytes) - KSL_TASK_WIDTH;

		struct ksl_text line = {text.bytes + at, text.length - at};

		if (ksl_has_padded_task(line) && read_from_dash(line, KSL_TASK_WIDTH, &columns))
			return at;
	}
	return text.length;
}

bool ksl_read_graph_switch(struct ksl_text line, struct ksl_columns *columns)
{
	return take_graph_cpu(&line, columns) && ksl_take_through(&line, " => ") &&
	       read_graph_task(line, columns);
}
