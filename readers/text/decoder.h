/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Gives events their types and records. Lines of one event that differ in their fields, or in the
 * kind of one, get types of their own with the same name.
 */
#ifndef KSL_TEXT_DECODER_H
#define KSL_TEXT_DECODER_H

#include "readers/text/lines.h"
#include "readers/text/values.h"

struct ksl_decoder {
	struct ksl_trace *trace;
	struct ksl_cursor *cursor;
	struct ksl_lines *lines;
	struct ksl_event *event; /* gets the type and the data */
	const char *problem;	 /* why the walk cannot go on, or NULL */

	struct ksl_text system, chain; /* of the event to be decoded; only perf script tells them */

	struct ksl_map names; /* what this walk has learnt about each event */
	struct ksl_map kinds; /* a bit for each kind that an event's field has had */
	int looks_ahead;
	struct ksl_values values;
	struct ksl_buffer name, signature, record;
};

void ksl_decoder_release(struct ksl_decoder *decoder);
void ksl_decoder_tell(const struct ksl_decoder *decoder, struct ksl_buffer *place);
bool ksl_decoder_resume(struct ksl_decoder *decoder, struct ksl_text *place);

/* From all that follows a line's time. False if that is no event, or a broken one. */
bool ksl_decode_body(struct ksl_decoder *decoder, struct ksl_text body);
/* From the text that follows an event's name. */
bool ksl_decode_named(struct ksl_decoder *decoder, struct ksl_text name, struct ksl_text text);
/* From decoder->values, with their names. */
bool ksl_decode_values(struct ksl_decoder *decoder, const char *name);
/* An event with one text. */
bool ksl_decode_text(struct ksl_decoder *decoder, const char *name, const char *field,
		     struct ksl_text text);

#endif
