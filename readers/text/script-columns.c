// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/script-columns.h"

#include "libcore/event/source.h"
#include "readers/text/tokens.h"

#define LAST_TIME_COLON 128 /* past the longest task name, ids and time */
#define LONGEST_NAME 512
#define SECOND_PLACES 9
#define ADDRESS_WIDTH 16

/* ---- A task's name may hold anything, so the columns are read from the time backwards. ---- */

/* The last word. The blanks before it go too. */
static struct ksl_text take_last_token(struct ksl_text *text)
{
	size_t start = text->length;

	while (start && !ksl_is_blank(text->bytes[start - 1]))
		start--;

	struct ksl_text token = {text->bytes + start, text->length - start};

	*text = ksl_trim_end((struct ksl_text){text->bytes, start});
	return token;
}

static bool consists_of(struct ksl_text text, const char *letters)
{
	for (size_t i = 0; i < text.length; i++) {
		if (!text.bytes[i] || !strchr(letters, text.bytes[i]))
			return false;
	}
	return text.length > 0;
}

static bool take_id(struct ksl_text *text, int32_t *pid)
{
	int64_t number = KSL_NO_PID;

	if (!ksl_take_prefix(text, "-1") && !ksl_take_count(text, INT32_MAX, &number))
		return false;
	*pid = (int32_t)number;
	return true;
}

/* "TID" or "PID/TID". A task that has exited is -1. */
static bool read_ids(struct ksl_text text, int32_t *pid)
{
	return take_id(&text, pid) && (!ksl_take_char(&text, '/') || take_id(&text, pid)) &&
	       !text.length;
}

/* "player   100 [000]    10.000000". The option -F +misc adds letters before the time. */
static bool read_head(struct ksl_text head, struct ksl_columns *columns)
{
	struct ksl_text token = take_last_token(&head);
	int64_t cpu = KSL_NO_CPU;

	*columns = (struct ksl_columns){.clock = KSL_TEXT_TIME};
	if (!memchr(token.bytes, '.', token.length) ||
	    !ksl_take_decimal(&token, SECOND_PLACES, &columns->time) || token.length)
		return false;
	token = take_last_token(&head);
	if (consists_of(token, "KUHGgMESp"))
		token = take_last_token(&head);
	if (ksl_take_char(&token, '[')) {
		if (!ksl_take_count(&token, KSL_MAX_CPUS - 1, &cpu) || !ksl_text_equals(token, "]"))
			return false;
		token = take_last_token(&head);
	}
	columns->cpu = (int16_t)cpu;
	columns->task = ksl_trim(head);
	return read_ids(token, &columns->pid);
}

/* ---- What follows the time ---- */

/* A counter's name may have two parts too, as in "cycles:ppp" and the breakpoint "mem:0x1000". */
static bool names_tracepoint(const struct ksl_script_line *line)
{
	if (!line->name.length || ksl_contains(line->system, "/") ||
	    ksl_text_equals(line->system, "mem"))
		return false;
	return ksl_starts_with(line->system, "probe") ||
	       !consists_of(line->name, "ukhpPGHSDIWebRX");
}

/* Drops the " ADDRESS SYMBOL (FILE)" that stands after the fields in place of a call chain. */
static struct ksl_text without_location(struct ksl_text body)
{
	struct ksl_text rest = body;

	if (!ksl_take_suffix(&rest, ")"))
		return body;

	struct ksl_text file = take_last_token(&rest);

	if (!ksl_starts_with(file, "([") && !ksl_starts_with(file, "(/"))
		return body;
	take_last_token(&rest);

	struct ksl_text address = take_last_token(&rest);
	size_t end = (size_t)(address.bytes - body.bytes) + address.length;

	return consists_of(address, "0123456789abcdef") && end > rest.length + ADDRESS_WIDTH ? rest
											     : body;
}

static enum ksl_script_kind read_record(struct ksl_text text, struct ksl_script_line *line)
{
	int64_t period;

	if (ksl_take_prefix(&text, "PERF_RECORD_LOST lost ")) {
		line->columns.body = text;
		return KSL_SCRIPT_LOSS;
	}
	if (ksl_starts_with(text, "PERF_RECORD_"))
		return ksl_starts_with(text, "PERF_RECORD_LOST") ? KSL_SCRIPT_NO_RECORD
								 : KSL_SCRIPT_OTHER;

	struct ksl_text rest = text;

	if (ksl_take_count(&rest, INT64_MAX, &period) && ksl_skip_blanks(&rest))
		text = rest;

	struct ksl_text event = ksl_take_token(&text);

	if (!ksl_take_suffix(&event, ":") || !event.length || event.length > LONGEST_NAME)
		return KSL_SCRIPT_NO_RECORD;
	line->system = ksl_take_until(&event, ':');
	line->name = ksl_take_word(&event); /* without modifiers and terms */
	if (!names_tracepoint(line))
		return KSL_SCRIPT_OTHER;
	ksl_skip_blanks(&text);
	line->columns.body = without_location(text);
	return KSL_SCRIPT_TRACEPOINT;
}

enum ksl_script_kind ksl_read_script_line(struct ksl_text text, struct ksl_script_line *line)
{
	const char *end = text.bytes + KSL_MIN(text.length, LAST_TIME_COLON), *colon = text.bytes;

	if (ksl_starts_with(text, "# "))
		return KSL_SCRIPT_NO_RECORD;
	for (; (colon = memchr(colon, ':', (size_t)(end - colon))); colon++) {
		struct ksl_text rest = text, head = ksl_take(&rest, (size_t)(colon - text.bytes));

		if (!ksl_take_char(&rest, ':') || !ksl_skip_blanks(&rest) ||
		    !read_head(head, &line->columns))
			continue;

		enum ksl_script_kind kind = read_record(rest, line);

		if (kind != KSL_SCRIPT_NO_RECORD)
			return kind;
	}
	return KSL_SCRIPT_NO_RECORD;
}

/* ---- Frames ---- */

/* The address does not tell on every architecture, nor where it counts from a module's start. */
static bool is_kernel_file(struct ksl_text file)
{
	return ksl_contains(file, "[kernel.kallsyms]") || ksl_contains(file, "/vmlinux") ||
	       ksl_contains(file, ".ko)") || ksl_contains(file, ".ko.");
}

bool ksl_read_script_frame(struct ksl_text text, struct ksl_script_frame *frame)
{
	size_t indentation = ksl_peek(text) == '\t' ? ADDRESS_WIDTH : 0;
	uint64_t address;

	indentation += ksl_skip_blanks(&text);

	struct ksl_text digits = frame->address = ksl_take_token(&text);

	if (!ksl_take_digits(&digits, 16, &address) || digits.length ||
	    indentation + frame->address.length < ADDRESS_WIDTH)
		return false;
	ksl_skip_blanks(&text);
	/* A broken sample is no frame, even if its task is called "dd". */
	if (ksl_contains(text, ": "))
		return false;
	frame->is_kernel = address >> 48 == 0xffff || is_kernel_file(text);
	frame->symbol = ksl_take_token(&text);
	if (ksl_peek(frame->symbol) == '[' || ksl_peek(frame->symbol) == '(')
		frame->symbol.length = 0;
	return true;
}
