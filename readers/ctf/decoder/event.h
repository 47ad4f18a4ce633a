/* SPDX-License-Identifier: LGPL-2.1-only */

/* Carries out a plan on one event. */
#ifndef KSL_CTF_EVENT_H
#define KSL_CTF_EVENT_H

#include "readers/ctf/decoder/plan.h"

struct event_writer {
	struct plans plans;
	KSL_ARRAY(bool) skipped; /* by type */
	struct ksl_buffer record, text;
};

void write_event(struct event_writer *writer, const bt_event *event, int64_t time, int16_t cpu,
		 struct ksl_buffer *frame);

/* -1, which the reader refuses, for a number that cannot be a CPU's. */
static inline int16_t cpu_of(int64_t number)
{
	return (int16_t)(number >= 0 && number < KSL_MAX_CPUS ? number : -1);
}

#endif
