/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Adds up many samples. Their spans that overlap are cut into stretches once, and each stretch
 * weighs as much as the spans that are open in it. A bit for each sample tells which causes it has.
 */
#ifndef KSL_BATCH_H
#define KSL_BATCH_H

#include "libcore/query/explain/causes.h"

#define KSL_BATCH_WORDS 64

struct ksl_sample_bits {
	uint64_t words[KSL_BATCH_WORDS];
};

struct ksl_sample_span {
	struct ksl_span span;
	uint32_t sample;
};

typedef KSL_ARRAY(struct ksl_sample_span) ksl_span_list;

struct ksl_batch {
	struct ksl_causes *causes;
	struct ksl_walk walk;
	uint32_t samples, current;
	ksl_span_list spans;		     /* that were put off */
	KSL_ARRAY(uint32_t) places_plus_one; /* by cause: in `met`, or 0 */
	KSL_ARRAY(uint32_t) met_causes;
	KSL_ARRAY(struct ksl_sample_bits) met;
	/* Called now and then. Returning false stops the work. */
	bool (*goes_on)(void *context);
	void *context;
	uint32_t visits;
};

void ksl_batch_init(struct ksl_batch *batch, struct ksl_causes *causes,
		    bool (*goes_on)(void *context), void *context);
/* Both are false if the work was stopped or memory ran out. */
bool ksl_batch_add(struct ksl_batch *batch, const struct ksl_sample *sample);
bool ksl_batch_finish(struct ksl_batch *batch);
void ksl_batch_release(struct ksl_batch *batch);

#endif
