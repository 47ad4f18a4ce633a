/* SPDX-License-Identifier: LGPL-2.1-only */

/* A file format. Adding one is a folder here and a row in open.c. */
#ifndef KSL_READER_H
#define KSL_READER_H

#include "libcore/event/source.h"
#include "readers/scratch.h"

#include <stdio.h>

#define KSL_HEAD_SIZE (64 * 1024)

#define KSL_SUMMARY_OF_A_WATCH "summary.json" /* in its folder */

struct ksl_input {
	int fd; /* seekable. It is closed after open(), so a reader that needs it keeps a dup() */
	uint64_t size;
	struct ksl_text head; /* the first bytes, up to KSL_HEAD_SIZE */
	bool is_folder;	      /* then `fd` is the folder's, and `head` is empty */
};

struct ksl_reader {
	struct ksl_source source;
	bool (*recognises)(const struct ksl_input *input);
	/* Fills in the trace. The caller puts the file's name before the error. */
	bool (*open)(struct ksl_trace *trace, const struct ksl_input *input,
		     struct ksl_error *error);
	/* Optional. Whether a file is certainly such a trace or a part of one, by its head alone.
	 */
	bool (*has_magic_number)(const struct ksl_input *input);
};

/* A file that has no name, for reading and writing. NULL sets errno. */
FILE *ksl_open_temporary(void);
/* For a pipe, only the input's head is set. */
const struct ksl_reader *ksl_find_reader(const struct ksl_input *input, struct ksl_error *error);
bool ksl_has_magic_number(struct ksl_text head);

extern const struct ksl_reader ksl_tracedat_reader;
extern const struct ksl_reader ksl_text_reader;
extern const struct ksl_reader ksl_perf_reader;
extern const struct ksl_reader ksl_ctf_reader;
extern const struct ksl_reader ksl_perfetto_reader;
extern const struct ksl_reader ksl_summary_reader;

#endif
