/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Adds up many samples. Their spans that overlap are cut into stretches once, and each stretch
 * weighs as much as the spans that are open in it. A bit for each sample tells which causes it has.
 */
#ifndef KSL_BATCH_H
#define KSL_BATCH_H

#include "libcore/query/explain/causes.h"

#define KSL_BATCH_WORDS 64
#define KSL_BATCH_SAMPLES ((size_t)KSL_BATCH_WORDS * 64)

struct ksl_sample_bits {
	uint64_t words[KSL_BATCH_WORDS];
};

struct ksl_sample_span {
	struct ksl_span span;
	uint32_t sample;
};

typedef KSL_ARRAY(struct ksl_sample_span) ksl_span_list;

struct ksl_link_group;

struct ksl_batch {
	struct ksl_causes *causes;
	struct ksl_walk walk;
	uint32_t samples, current;
	ksl_span_list spans;			  /* that were put off */
	KSL_ARRAY(struct ksl_link_group *) links; /* a heap, the latest wake first */
	KSL_ARRAY(uint32_t) places_plus_one;	  /* by cause: in `met`, or 0 */
	KSL_ARRAY(uint32_t) met_causes;
	KSL_ARRAY(struct ksl_sample_bits) met;
	/* Called now and then. Returning false stops the work. */
	bool (*goes_on)(void *context);
	void *context;
	uint32_t visits;
};

void ksl_batch_init(struct ksl_batch *batch, struct ksl_causes *causes,
		    bool (*goes_on)(void *context), void *context);
/* Up to KSL_BATCH_SAMPLES between finishes. False if the work was stopped or memory ran out. */
bool ksl_batch_add(struct ksl_batch *batch, const struct ksl_sample *sample);
bool ksl_batch_finish(struct ksl_batch *batch);
void ksl_batch_release(struct ksl_batch *batch);

/* ---- Between batch.c and deep-chains.c ---- */

/* Adds to the stretch's cause, and gives the samples in which that occurs. NULL on failure. */
struct ksl_sample_bits *ksl_batch_add_time(struct ksl_batch *batch,
					   const struct ksl_stretch *longest, int64_t duration);

static inline void ksl_set_sample_bit(struct ksl_sample_bits *bits, uint32_t sample)
{
	bits->words[sample / 64] |= UINT64_C(1) << sample % 64;
}

static inline void ksl_add_sample_bits(struct ksl_sample_bits *bits,
				       const struct ksl_sample_bits *more)
{
	for (size_t word = 0; word < KSL_BATCH_WORDS; word++)
		bits->words[word] |= more->words[word];
}

/* A put_off_link for the batch's current sample. */
void ksl_batch_keep_link(struct ksl_link link, void *context);
/* Adds up the links that were kept. Once the walk has stopped, it only frees them. */
void ksl_batch_add_links(struct ksl_batch *batch);

#endif
