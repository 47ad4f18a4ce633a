/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a text trace lacks: events that the kernel lost, and lines that cannot be read. */
#ifndef KSL_TEXT_LOSSES_H
#define KSL_TEXT_LOSSES_H

#include "libcore/event/source.h"
#include "readers/text/lines.h"

struct ksl_unread {
	uint64_t count, first_number;
	char *first;
};

struct ksl_cpu_losses {
	int64_t time_plus_one; /* of its latest event in the top buffer */
	int64_t lost;	       /* since its latest event */
};

/* Starts zeroed, but for the cursor. */
struct ksl_losses {
	struct ksl_cursor *cursor;
	struct ksl_cpu_losses cpus[KSL_MAX_CPUS];
	size_t cpu_count;	       /* the others are zero */
	struct ksl_map instance_times; /* time_plus_one by buffer and CPU */
	bool any_event, after_broken_line;
	bool overwritten;   /* the header says that the buffers lost their start */
	bool start_trimmed; /* systrace dropped all that precedes the last CPU's start */
	int64_t latest_time;
	int latest_cpu;
	struct ksl_unread broken, stray;
};

/* False if the line does not tell of lost events. */
bool ksl_losses_read_line(struct ksl_losses *losses, struct ksl_text line);
/* Counts the latest line. If it is `broken`, an event is missing in its place. */
void ksl_losses_skip_line(struct ksl_losses *losses, const struct ksl_lines *lines, bool broken);
/* The same for an earlier line. */
void ksl_losses_skip_text(struct ksl_losses *losses, uint64_t number, struct ksl_text line,
			  bool broken);
/* A count of 0 is an unknown one. */
void ksl_losses_add(struct ksl_losses *losses, int cpu, int64_t count);
/* Ends the gaps that the event ends, and sets its `lost`. */
void ksl_losses_note_event(struct ksl_losses *losses, struct ksl_event *event);
/* Reports the gaps that have no end, and the unread lines. */
void ksl_losses_finish(struct ksl_losses *losses);
/* Right after an event. What ksl_losses_finish() needs is left out. */
void ksl_losses_tell(const struct ksl_losses *losses, struct ksl_buffer *place);
bool ksl_losses_resume(struct ksl_losses *losses, struct ksl_text *place);
void ksl_losses_release(struct ksl_losses *losses);

#endif
