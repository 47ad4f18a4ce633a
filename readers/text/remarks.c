// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/remarks.h"

#include "libcore/event/flags.h"
#include "readers/text/tokens.h"

bool ksl_is_fence(struct ksl_text line)
{
	ksl_skip_blanks(&line);
	return ksl_starts_with(line, "```") || ksl_starts_with(line, "~~~");
}

bool ksl_is_decoration(struct ksl_text line)
{
	line = ksl_trim(line);
	return !line.length || line.bytes[0] == '#' || ksl_starts_with(line, "-----") ||
	       ksl_text_equals(line, "*/") || ksl_take_suffix(&line, "=====> |") ||
	       ksl_take_suffix(&line, "====== |");
}

bool ksl_is_wakeup_summary(struct ksl_text line)
{
	ksl_skip_blanks(&line);
	return ksl_starts_with(line, "Average wakeup latency: ") ||
	       ksl_starts_with(line, "Maximum Latency: ") ||
	       ksl_starts_with(line, "Minimum Latency: ") ||
	       ksl_text_equals(line, "RT task timings:");
}

bool ksl_ends_dump(struct ksl_text line)
{
	line = ksl_trim(line);
	return ksl_text_equals(line, "---------------------------------") ||
	       ksl_text_equals(line, "(ftrace buffer empty)");
}

bool ksl_marks_omission(struct ksl_text line)
{
	static const char *const marks[] = {"...",    "[...]",	"(...)",	"<...>", "[..]",
					    "[snip]", "<snip>", "\xe2\x80\xa6", "--"};

	line = ksl_trim(line);
	for (size_t i = 0; i < KSL_LENGTH(marks); i++) {
		if (ksl_text_equals(line, marks[i]))
			return true;
	}
	return false;
}

bool ksl_tells_of_dropped_messages(struct ksl_text line)
{
	return ksl_contains(line, " printk messages dropped **") ||
	       ksl_contains(line, "/dev/kmsg buffer overrun") ||
	       (ksl_take_through(&line, "Missed ") && ksl_contains(line, " kernel messages"));
}

/* A CPU's number in brackets, a time, a pid, or zeros in their place. */
bool ksl_resembles_event(struct ksl_text line)
{
	if ((line.length && !line.bytes[0]) || ksl_contains(line, "pid=") ||
	    ksl_contains(line, " us "))
		return true;
	while (line.length) {
		char before = ksl_take(&line, 1).bytes[0];
		size_t length = line.length;
		int64_t number;

		if ((before != '[' && before != '.' && before != '-') ||
		    !ksl_take_count(&line, INT64_MAX, &number))
			continue;
		length -= line.length;
		if ((before == '[' && length == 3) || (before == '.' && length >= 6) ||
		    (before == '-' && (ksl_starts_with(line, "  ") || ksl_starts_with(line, " ["))))
			return true;
	}
	return false;
}

/* What follows a task's name: "100 [003]" or "100 3d..2." */
static bool is_pid_and_cpu(struct ksl_text text)
{
	struct ksl_flags flags;
	int64_t number;

	if (!ksl_take_count(&text, INT32_MAX, &number) || !ksl_skip_blanks(&text))
		return false;

	bool bracketed = ksl_take_char(&text, '[');

	return ksl_take_count(&text, INT32_MAX, &number) &&
	       (bracketed ? ksl_peek(text) == ']' : ksl_flags_parse(ksl_take_token(&text), &flags));
}

/* "800001000us : " */
static bool has_microsecond_column(struct ksl_text line)
{
	const char *unit = memmem(line.bytes, line.length, "us : ", strlen("us : "));

	return unit && unit > line.bytes && ksl_is_digit(unit[-1]);
}

bool ksl_has_event_columns(struct ksl_text line)
{
	if ((line.length && !line.bytes[0]) || has_microsecond_column(line) ||
	    ksl_contains(line, " next_pid=") || ksl_contains(line, " target_cpu="))
		return true;
	while (ksl_take_through(&line, "-")) {
		if (is_pid_and_cpu(line))
			return true;
	}
	return false;
}
