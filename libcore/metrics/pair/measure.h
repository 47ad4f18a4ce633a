/* SPDX-License-Identifier: LGPL-2.1-only */

/* A pair as a metric of one system. */
#ifndef KSL_PAIR_MEASURE_H
#define KSL_PAIR_MEASURE_H

#include "libcore/metrics/measure.h"
#include "libcore/metrics/pair/pair.h"

struct ksl_pair_metric {
	struct ksl_metric_kind kind;
	struct ksl_pair *pair;
	struct {
		uint64_t events, matched,
			passed; /* all, after its patterns, and after its filter */
	} seen[KSL_SIDES];
	bool fits_trace;
	struct ksl_buffer record, note;
};

/* Copies the pair. */
struct ksl_pair_metric *ksl_pair_metric_new(const struct ksl_pair *pair);
void ksl_pair_metric_free(struct ksl_pair_metric *metric);
/* Once the series is finished: says why it has no samples, if so. */
bool ksl_pair_metric_explain(struct ksl_series *series);
/* The same, where the pair is known to fit. */
bool ksl_pair_metric_explain_counts(struct ksl_series *series);

extern const struct ksl_listener_kind ksl_pair_listener;

#endif
