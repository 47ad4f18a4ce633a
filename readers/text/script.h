/* SPDX-License-Identifier: LGPL-2.1-only */

/* What perf script's text needs beyond ftrace's: its header, call chains and the tasks' ids. */
#ifndef KSL_TEXT_SCRIPT_H
#define KSL_TEXT_SCRIPT_H

#include "readers/text/decoder.h"
#include "readers/text/script-columns.h"

/* What the start of a text tells. It starts zeroed. */
struct ksl_script_facts {
	uint64_t tracepoints, without_cpu, other_records;
	bool has_chains;
	bool is_thinned; /* perf kept only a sample of the events */
};

struct ksl_script {
	struct ksl_buffer line, chain;
};

/* ---- script-header.c ---- */

/* Whether the line is a record, or the start of the header. */
bool ksl_is_script_line(struct ksl_text line);
/* For a line that is no ftrace event. Gives the trace what the header tells. */
void ksl_script_note_line(struct ksl_script_facts *facts, struct ksl_trace *trace,
			  struct ksl_text line);
/* Why a text that has records cannot be measured, or NULL. */
const char *ksl_script_problem(const struct ksl_script_facts *facts);
/* Adds the gaps that the header tells of. */
void ksl_script_add_gaps(const struct ksl_script_facts *facts, const struct ksl_trace *trace,
			 struct ksl_cursor *cursor);

/* ---- script.c ---- */

/* Reads the call chain that follows, if any. Only `text` and `line` stay valid: they are moved. */
bool ksl_script_decode(struct ksl_script *script, struct ksl_decoder *decoder,
		       struct ksl_text *text, struct ksl_script_line *line);
/* False unless the event that was just decoded is a switch. */
bool ksl_script_read_switch(const struct ksl_decoder *decoder, int32_t *previous, int32_t *next);
/* Takes the lines of perf that are no records. False for any other. */
bool ksl_script_read_remark(struct ksl_cursor *cursor, struct ksl_text line, bool shows_losses);
void ksl_script_release(struct ksl_script *script);

#endif
