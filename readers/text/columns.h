/* SPDX-License-Identifier: LGPL-2.1-only */

/* The columns before an event's own text: who, where and when. */
#ifndef KSL_TEXT_COLUMNS_H
#define KSL_TEXT_COLUMNS_H

#include <kslatency.h>

#define KSL_NO_DURATION (-1)

enum ksl_text_clock { KSL_TEXT_TIME, KSL_TEXT_TICKS, KSL_TEXT_UNTIMED };

struct ksl_columns {
	struct ksl_text instance, task;
	int32_t pid; /* function_graph may give KSL_NO_PID */
	int16_t cpu;
	struct ksl_flags flags;
	enum ksl_text_clock clock;
	int64_t time;
	bool is_graph;	  /* then `body` keeps its indentation */
	int64_t duration; /* function_graph's */
	struct ksl_text body;
};

/* False if the line is laid out as no event is. */
bool ksl_read_columns(struct ksl_text line, struct ksl_columns *columns);
/* function_graph's "+ 34.922 us |", or its bar alone. */
bool ksl_take_duration_column(struct ksl_text *text, int64_t *duration);
/* Where another event's line begins within the text; else its length. */
size_t ksl_find_glued_event(struct ksl_text text);
/* function_graph's " 0)  bash-142 => sshd-15". Gives the CPU and the next task. */
bool ksl_read_graph_switch(struct ksl_text line, struct ksl_columns *columns);

#endif
