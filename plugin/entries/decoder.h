/* SPDX-License-Identifier: LGPL-2.1-only */

/* How an entry's fields become an event. */
#ifndef KSL_DECODER_H
#define KSL_DECODER_H

#include "libcore/event/flags.h"
#include "libcore/event/source.h"
#include "plugin/entries/entries.h"
#include "readers/tracepoint/tracepoints.h"

#include <stdlib.h>

struct ksl_decoding {
	struct kshark_data_stream *stream;
	const struct ksl_flag_codes *flag_codes;
	struct ksl_buffer record; /* holds the event's data */
};

struct ksl_decoder {
	/* Optional. Adds all the stream's event types at once. */
	bool (*read_formats)(struct ksl_tracepoints *points, struct kshark_data_stream *stream);
	/* Optional. Gives the type the fields of this entry's event. */
	bool (*declare)(struct kshark_data_stream *stream, const struct kshark_entry *entry,
			struct ksl_event_type *type);
	/* Fills in the data, pid and flags of an event that has its type. */
	bool (*decode)(struct ksl_decoding *decoding, const struct kshark_entry *entry,
		       struct ksl_event *event);
	/* Optional. See struct ksl_source. */
	bool (*symbol)(struct kshark_data_stream *stream, uint64_t address, struct ksl_text *name,
		       uint64_t *offset);
};

/* For any stream, through libkshark's field calls. They know only integers. */
extern const struct ksl_decoder ksl_field_decoder;
/* For a trace.dat, whose whole record costs no more than one of its fields, and has texts too. */
extern const struct ksl_decoder ksl_tep_decoder;

bool ksl_read_tep_formats(struct ksl_tracepoints *points, struct kshark_data_stream *stream);

struct ksl_event_name {
	struct ksl_text system, name;
};

/* From KernelShark's "system/name", or a bare name. */
struct ksl_event_name ksl_event_name_split(const char *text);

#endif
