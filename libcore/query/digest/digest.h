/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a summary keeps of any number of runs. It points into none of them. */
#ifndef KSL_DIGEST_H
#define KSL_DIGEST_H

#include "libcore/analysis/analysis.h"
#include "libcore/metrics/pair/measure.h"

#define KSL_SUMMARY_VERSION 1

/* Whose samples a pool holds. Names are among the digest's, where 0 is none. */
struct ksl_pool_identity {
	uint32_t row; /* or KSL_UNKNOWN_ROW */
	uint32_t task, former_name;
	int32_t pid;
	int16_t prio, cpu;
};

struct ksl_drop_identity {
	struct ksl_pool_identity whose;
	uint16_t reason, weight;
};

struct ksl_drop_sum {
	uint64_t count;
	int64_t longest;
};

struct ksl_open_interval {
	struct ksl_pool_identity whose;
	int64_t since, at_least;
	int64_t deadline; /* or 0 */
};

struct ksl_digested_metric {
	const struct ksl_metric_kind *kind;
	struct ksl_pair_metric *pair; /* or NULL; it adds up what was seen */
	struct ksl_map pools, drops;  /* by identity */
	KSL_ARRAY(struct ksl_open_interval) open;
	size_t runs; /* that have it */
};

struct ksl_digest {
	struct ksl_selection *selection;
	bool mixes_selections;		 /* its runs were made with different ones */
	struct ksl_strings only_metrics; /* none for all */
	struct ksl_names names;
	KSL_ARRAY(struct ksl_digested_metric) metrics;
	size_t runs;

	struct ksl_trace *facts;     /* its clock, kernel, CPUs and warnings */
	struct ksl_map event_counts; /* by "system:name" */
	int64_t start, end;
	KSL_ARRAY(struct ksl_gap) gaps;
};

/* False if it has a metric of this name that is not this pair, or with NULL the built-in one. */
bool ksl_digest_agrees(const struct ksl_digest *digest, const char *name,
		       const struct ksl_pair *pair, struct ksl_error *error);
/* Finds or adds one. `pair` may be NULL. The result is valid until the next is added. */
struct ksl_digested_metric *ksl_digest_metric(struct ksl_digest *digest, const char *name,
					      const struct ksl_pair *pair, struct ksl_error *error);
/* KSL_MAP_NONE when memory runs out. `name` may be NULL. */
uint32_t ksl_digest_name(struct ksl_digest *digest, const char *name);
bool ksl_digest_add_gap(struct ksl_digest *digest, struct ksl_gap gap);
bool ksl_digest_count_events(struct ksl_digest *digest, const char *type, uint64_t count);
bool ksl_digested_add_drops(struct ksl_digested_metric *metric, struct ksl_drop_identity identity,
			    struct ksl_drop_sum drops);
/* As ksl_digest_results(), with only the metrics that `options` ask for. It may be NULL. */
struct ksl_analysis *ksl_digest_results_for(const struct ksl_digest *digest, const char *name,
					    const struct ksl_options *options,
					    struct ksl_error *error);

/* Of a trace that has only facts and event types. */
extern const struct ksl_source ksl_summary_source;

void *ksl_summary_has_no_events(struct ksl_trace *trace, struct ksl_cursor *cursor,
				struct ksl_error *error);

static inline struct ksl_pool_identity ksl_identity_of(const void *pool)
{
	struct ksl_pool_identity identity;

	memcpy(&identity, ksl_map_key_of(pool).bytes, sizeof(identity));
	return identity;
}

static inline struct ksl_drop_identity ksl_identity_of_drops(const struct ksl_drop_sum *drops)
{
	struct ksl_drop_identity identity;

	memcpy(&identity, ksl_map_key_of(drops).bytes, sizeof(identity));
	return identity;
}

#endif
