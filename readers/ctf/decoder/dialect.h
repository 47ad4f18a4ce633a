/* SPDX-License-Identifier: LGPL-2.1-only */

/* Puts what a tracer wrote in ftrace's terms. */
#ifndef KSL_CTF_DIALECT_H
#define KSL_CTF_DIALECT_H

#include "libcore/event/flags.h"
#include "libcore/event/source.h"

struct dialect {
	enum { OTHER_TRACER, LTTNG_KERNEL, PERF } tracer;
	int version, kernel; /* both as KSL_KERNEL() */
	const char *release;
	uint64_t preempted; /* the state that we give for R+ */
	struct ksl_flag_codes flags;
};

enum conversion { AS_RECORDED, PRIORITY, TASK_STATE, RWBS, LEFT_OUT };

struct field_rule {
	const char *events, *field; /* globs on the tracer's names */
	const char *name;	    /* ours, or NULL for the same */
	enum conversion conversion;
	enum ksl_display display;
};

/* Fills in the rest from tracer, version and release. */
void complete_dialect(struct dialect *dialect);

void translate_event(const struct dialect *dialect, const char *event, struct ksl_buffer *system,
		     struct ksl_buffer *name);
/* Fields of a context have "" for their event. */
struct field_rule translate_field(const struct dialect *dialect, const char *event,
				  const char *field);

int64_t translate_priority(int64_t priority);
/* `time` is the event's, from 1970. */
uint64_t translate_state(const struct dialect *dialect, uint64_t state, int64_t time);
struct ksl_label translate_rwbs(const struct dialect *dialect, uint64_t bits);

#endif
