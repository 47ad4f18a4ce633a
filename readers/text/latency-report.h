/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The report of the irqsoff, preemptoff or preemptirqsoff tracer. Only its header says how long the
 * section was and who began it, so the header becomes an event where the section ends.
 */
#ifndef KSL_TEXT_LATENCY_REPORT_H
#define KSL_TEXT_LATENCY_REPORT_H

#include "readers/text/decoder.h"

struct ksl_latency_report {
	const char *event; /* NULL unless it is one of those tracers' */
	bool is_due;	   /* the header has told of a section, and its event is yet to come */
	int16_t cpu;
	int32_t pid;
	int prio;
	int64_t duration;
	char task[KSL_FACT_SIZE], started_at[KSL_MAX_EVENT_NAME], ended_at[KSL_MAX_EVENT_NAME];
};

/* For any line that is no event. */
void ksl_latency_report_read(struct ksl_latency_report *report, struct ksl_text line);
/* Whether the line is the stack of the section's end, or begins another text. */
bool ksl_latency_report_ends_at(const struct ksl_latency_report *report, struct ksl_text line);
/* Fills in the decoder's event. `line_time` is that of the latest line. */
bool ksl_latency_report_decode(struct ksl_latency_report *report, struct ksl_decoder *decoder,
			       int64_t line_time);

#endif
