/* SPDX-License-Identifier: LGPL-2.1-only */

/* Which of a kernel's events a watch records. It does not touch the kernel. */
#ifndef KSL_CHOICE_H
#define KSL_CHOICE_H

#include "libcore/base/string-list.h"
#include "libcore/base/text.h"

/* A zeroed one is empty. */
struct ksl_event_choice {
	struct ksl_strings events; /* each "system:name" */
	const char *tracer;	   /* or NULL */
	bool needs_markers;
	struct ksl_buffer missing; /* what explanations could use, but this kernel lacks */
};

/*
 * `available` is the text of available_events. Fails if a metric, a pair or an event that was asked
 * for cannot be recorded. Release the choice even then.
 */
bool ksl_choose_events(struct ksl_event_choice *choice,
		       const struct ksl_recording_settings *settings, const char *available,
		       struct ksl_error *error);
void ksl_event_choice_release(struct ksl_event_choice *choice);

#endif
