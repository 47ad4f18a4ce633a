/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds a time in a stream by bisection, for a file that no walk has read to its end. */
#ifndef KSL_DAT_SEEK_H
#define KSL_DAT_SEEK_H

#include "readers/tracedat/batch.h"

/* Lists where each stream can be entered, unless that is known. Without memory, fewer places. */
void ksl_dat_list_entrances(struct ksl_dat_file *file);
/* Where to read from, so that an event before `time` comes first. Zeros for the start. */
struct ksl_batch_start ksl_dat_seek(struct ksl_dat_file *file, const struct ksl_dat_stream *stream,
				    struct ksl_batch_sizes sizes, int64_t time);

#endif
