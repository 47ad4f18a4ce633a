// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/latency-report.h"

#include "readers/text/columns.h"
#include "readers/text/header.h"
#include "readers/text/tokens.h"

#include <inttypes.h>

enum { POLICY_FIFO = 1, POLICY_ROUND_ROBIN = 2, POLICY_DEADLINE = 6 };

#define STRONGEST_RT 99
#define NICE_0 120

/* Nothing can preempt a task while either is off, so preemptirqsoff measures that. */
static const char *event_of(struct ksl_text tracer)
{
	if (ksl_text_equals(tracer, "irqsoff"))
		return "irqs_off_section";
	if (ksl_text_equals(tracer, "preemptoff") || ksl_text_equals(tracer, "preemptirqsoff"))
		return "preempt_off_section";
	return NULL;
}

static void keep(char *kept, size_t size, struct ksl_text text)
{
	snprintf(kept, size, "%.*s", (int)KSL_MIN(text.length, size), text.bytes);
}

static bool match(const char *pattern, struct ksl_text text, struct ksl_values *values)
{
	return ksl_form_match(&(struct ksl_form){.pattern = pattern}, text, values);
}

static void read_latency(struct ksl_latency_report *report, struct ksl_text line)
{
	int64_t duration, cpu;

	if (!ksl_take_decimal(&line, 3, &duration) || !ksl_take_prefix(&line, " us, ") ||
	    !ksl_take_through(&line, "CPU#") || !ksl_take_count(&line, KSL_MAX_CPUS - 1, &cpu))
		return;
	report->duration = duration;
	report->cpu = (int16_t)cpu;
	report->is_due = true;
}

static int prio_of(int64_t nice, int64_t policy, int64_t rt_prio)
{
	if (policy == POLICY_DEADLINE)
		return -1;
	if (policy == POLICY_FIFO || policy == POLICY_ROUND_ROBIN)
		return rt_prio >= 1 && rt_prio <= STRONGEST_RT ? STRONGEST_RT - (int)rt_prio
							       : KSL_NO_PRIO;
	return nice >= -20 && nice < 20 ? NICE_0 + (int)nice : KSL_NO_PRIO;
}

static void read_task(struct ksl_latency_report *report, struct ksl_text line)
{
	enum { TASK, PID, NICE, POLICY, RT_PRIO };
	struct ksl_values values;
	const struct ksl_value *items = values.items;

	if (!match("%s-%d (uid:%* nice:%d policy:%d rt_prio:%d)", line, &values) ||
	    items[PID].number < 0 || items[PID].number > INT32_MAX)
		return;
	keep(report->task, sizeof(report->task), items[TASK].text);
	report->pid = (int32_t)items[PID].number;
	report->prio = prio_of(items[NICE].number, items[POLICY].number, items[RT_PRIO].number);
}

void ksl_latency_report_read(struct ksl_latency_report *report, struct ksl_text line)
{
	/* git takes the # out of a report in a commit message. */
	ksl_skip_blanks(&line);
	ksl_take_char(&line, '#');
	ksl_skip_blanks(&line);

	struct ksl_text rest = line, word = ksl_take_token(&rest);

	if (ksl_starts_with(rest, " latency trace v"))
		*report = (struct ksl_latency_report){.event = event_of(word),
						      .pid = KSL_NO_PID,
						      .prio = KSL_NO_PRIO,
						      .started_at = "(unknown)",
						      .ended_at = "(unknown)"};
	else if (!report->event)
		return;
	else if (ksl_take_prefix(&line, "latency: "))
		read_latency(report, line);
	else if (ksl_take_prefix(&line, "| task: "))
		read_task(report, line);
	else if (ksl_take_prefix(&line, "=> started at:") && ksl_skip_blanks(&line))
		keep(report->started_at, sizeof(report->started_at), ksl_take_token(&line));
	else if (ksl_take_prefix(&line, "=> ended at:") && ksl_skip_blanks(&line))
		keep(report->ended_at, sizeof(report->ended_at), ksl_take_token(&line));
}

bool ksl_latency_report_ends_at(const struct ksl_latency_report *report, struct ksl_text line)
{
	struct ksl_columns columns;

	if (!ksl_read_columns(line, &columns))
		return ksl_text_begins_header(line) || ksl_contains(line, " latency trace v");
	return columns.time >= report->duration && ksl_starts_with(columns.body, "<stack trace");
}

bool ksl_latency_report_decode(struct ksl_latency_report *report, struct ksl_decoder *decoder,
			       int64_t line_time)
{
	struct ksl_event *event = decoder->event;
	char body[4 * KSL_MAX_EVENT_NAME];

	snprintf(body, sizeof(body), "%s: duration=%" PRId64 " prio=%d caller=%s ended_at=%s",
		 report->event, report->duration, report->prio, report->started_at,
		 report->ended_at);
	/* The lines have only the first 8 letters of the name. */
	if (report->pid > 0 && *report->task &&
	    !ksl_trace_name_task(decoder->trace, report->pid, ksl_text_of(report->task)))
		decoder->problem = "out of memory";
	/* The lines count from the section's start, and may have been cut before its end. */
	event->time = KSL_MAX(line_time, report->duration);
	event->cpu = report->cpu;
	event->lost = 0;
	if (report->pid != KSL_NO_PID)
		event->pid = report->pid;
	report->is_due = false;
	report->event = NULL;
	ksl_cursor_warn(
		decoder->cursor, KSL_NOTICE,
		"a latency tracer keeps only its longest section, so only max describes the whole run");
	return ksl_decode_body(decoder, ksl_text_of(body));
}
