/* SPDX-License-Identifier: LGPL-2.1-only */

/* Made-up traces, and what a walk through a file finds. */
#ifndef KSL_READER_SAMPLES_H
#define KSL_READER_SAMPLES_H

#include "readers/tracedat/file.h"
#include "tests/support/dat-writer.h"

#define FIELD(declaration, offset, size, is_signed)                                                \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #is_signed ";\n"

/* The four ways to store pages. */
extern const struct dat_machine containers[4];

/* A writer with one format, whose events have a number and a text. */
struct dat_writer *new_writer(struct dat_machine machine);
void add_note(struct dat_writer *writer, struct dat_event event, int number);
/* `count` events on one CPU, `step` apart. */
void add_notes(struct dat_writer *writer, struct dat_event first, int count, uint64_t step);

struct reading {
	struct ksl_error error;
	struct ksl_trace *trace; /* NULL if the file was refused */
	bool damaged, lacks_events;
	KSL_ARRAY(struct ksl_gap) gaps;
	KSL_ARRAY(struct ksl_event) events; /* without their data */
	struct ksl_buffer lines;	    /* each event's description */
	struct ksl_buffer warnings;
};

struct reading read_path(const char *path);
struct reading read_bytes(const void *bytes, size_t size);
/* Frees the writer. The file must open. */
struct reading read_written(struct dat_writer *writer);
void release_reading(struct reading *reading);

struct ksl_buffer load_file(const char *path);

#endif
