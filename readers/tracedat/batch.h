/* SPDX-License-Identifier: LGPL-2.1-only */

/* Reads one CPU's pages from the file, a batch at a time. */
#ifndef KSL_DAT_BATCH_H
#define KSL_DAT_BATCH_H

#include "readers/tracedat/file.h"

/* Start from zeros, and release `pages`. */
struct ksl_batch {
	struct ksl_buffer pages;
	const char *problem; /* NULL, or why pages are missing after these */
	bool is_last;
	struct ksl_batch_start start;
	uint64_t file_bytes;
};

struct ksl_batch_sizes {
	size_t usual;
	size_t limit; /* of one compressed block */
};

struct ksl_batch_reader {
	const struct ksl_dat_stream *stream;
	struct ksl_scan scan; /* to be released */
	uint64_t blocks_left;
};

struct ksl_batch_reader ksl_batch_reader(const struct ksl_dat_file *file,
					 const struct ksl_dat_stream *stream);
struct ksl_batch_start ksl_batch_tell(const struct ksl_batch_reader *reader);
/* For a reader that has read nothing yet. */
void ksl_batch_seek(struct ksl_batch_reader *reader, struct ksl_batch_start start);
/* Passes whole pages or blocks, of at least this many bytes in the file. False if none is left. */
bool ksl_batch_skip(struct ksl_batch_reader *reader, uint64_t bytes);
/* Replaces the content of `batch`. Not to be called after the last one. */
void ksl_batch_read(struct ksl_batch_reader *reader, struct ksl_unpacker *unpacker,
		    struct ksl_batch_sizes sizes, struct ksl_batch *batch);

#endif
