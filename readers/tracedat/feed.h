/* SPDX-License-Identifier: LGPL-2.1-only */

/* Supplies a walk with batches of pages. Those of a large file are read and unpacked ahead. */
#ifndef KSL_DAT_FEED_H
#define KSL_DAT_FEED_H

#include "readers/tracedat/batch.h"

struct ksl_feed;

/* It has a channel for each of the file's readable streams. */
struct ksl_feed *ksl_feed_new(const struct ksl_dat_file *file, struct ksl_error *error);
void ksl_feed_seek(struct ksl_feed *feed, size_t index, struct ksl_batch_start start);
/* Comes after any seeks. False when memory runs out. */
bool ksl_feed_start(struct ksl_feed *feed);
/* A channel's next batch, valid until the one after is asked for. Never ask past the last. */
const struct ksl_batch *ksl_feed_next(struct ksl_feed *feed, size_t index);
struct ksl_batch_sizes ksl_feed_sizes(const struct ksl_feed *feed);
/* The share of the streams that has been handed out. */
double ksl_feed_progress(const struct ksl_feed *feed);
void ksl_feed_free(struct ksl_feed *feed);

#endif
