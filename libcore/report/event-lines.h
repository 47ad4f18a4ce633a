/* SPDX-License-Identifier: LGPL-2.1-only */

/* How `events` writes its lines, in each format. */
#ifndef KSL_EVENT_LINES_H
#define KSL_EVENT_LINES_H

#include "libcore/base/text.h"
#include "libcore/report/json.h"
#include "libcore/report/writer.h"

struct ksl_event_line {
	const struct ksl_event *event;
	const char *task; /* NULL if its name is not known */
	const char *buffer;
	int64_t lost; /* on its CPU since the last line, or KSL_LOST_UNCOUNTED */
	struct ksl_text fields;
	const struct ksl_sample *deltas; /* the selected samples that end here */
	size_t delta_count;
};

struct ksl_event_lines {
	const struct ksl_write_job *job;
	struct ksl_buffer text; /* lines that wait to be written, or a record's own texts */
	struct ksl_json json;
	int64_t last_time; /* of the last line of text */
	struct ksl_label last_time_text;
	size_t last_time_length;
};

void ksl_event_lines_begin(struct ksl_event_lines *lines, const struct ksl_write_job *job);
void ksl_event_lines_add(struct ksl_event_lines *lines, const struct ksl_event_line *line);
/* Text gives the events lost before `event` a line of their own; the other formats, a value. */
void ksl_event_lines_add_loss(struct ksl_event_lines *lines, const struct ksl_event *event);
/* False if memory ran out on the way. */
bool ksl_event_lines_end(struct ksl_event_lines *lines);

#endif
