/* SPDX-License-Identifier: LGPL-2.1-only */

/* How `events` writes its lines, in each format. */
#ifndef KSL_CLI_EVENT_WRITER_H
#define KSL_CLI_EVENT_WRITER_H

#include "cli/job.h"
#include "libcore/base/text.h"
#include "libcore/report/json.h"

struct event_line {
	const struct ksl_event *event;
	const char *task; /* NULL if its name is not known */
	const char *buffer;
	int64_t lost; /* on its CPU since the last line, or KSL_LOST_UNCOUNTED */
	struct ksl_text fields;
	const struct ksl_sample *deltas; /* the selected samples that end here */
	size_t delta_count;
};

struct event_writer {
	const struct job *job;
	struct ksl_buffer text; /* lines that wait to be written, or a record's own texts */
	struct ksl_json json;
};

void event_writer_begin(struct event_writer *writer, const struct job *job);
void event_writer_add(struct event_writer *writer, const struct event_line *line);
/* Text gives the events lost before `event` a line of their own; the other formats, a value. */
void event_writer_add_loss(struct event_writer *writer, const struct ksl_event *event);
/* False if memory ran out on the way. */
bool event_writer_end(struct event_writer *writer);

#endif
