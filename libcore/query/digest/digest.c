/* SPDX-License-Identifier: LGPL-2.1-only */

/* Makes a digest, and adds to it what any run has. */
#include "libcore/query/digest/digest.h"

#include <stdlib.h>
#include <strings.h>

/* Later ones become one long gap. */
#define MOST_GAPS 1000

void *ksl_summary_has_no_events(struct ksl_trace *trace, struct ksl_cursor *cursor,
				struct ksl_error *error)
{
	(void)trace, (void)cursor;
	ksl_error_set(error, KSL_SUMMARY_HAS_NO_EVENTS);
	return NULL;
}

const struct ksl_source ksl_summary_source = {
	.format = "summary", .begin = ksl_summary_has_no_events, .close = free};

struct ksl_digest *ksl_digest_new(const struct ksl_selection *selection)
{
	struct ksl_digest *digest = malloc(sizeof(*digest));

	if (!digest)
		return NULL;
	*digest = (struct ksl_digest){.selection = ksl_selection_copy(selection),
				      .facts = ksl_trace_new(&ksl_summary_source, ""),
				      .event_counts = KSL_MAP(uint64_t),
				      .start = INT64_MAX,
				      .end = INT64_MIN};
	if (digest->selection && digest->facts && ksl_digest_name(digest, NULL) == 0)
		return digest;
	ksl_digest_free(digest);
	return NULL;
}

void ksl_digest_free(struct ksl_digest *digest)
{
	if (!digest)
		return;
	for (size_t i = 0; i < digest->metrics.count; i++) {
		struct ksl_digested_metric *metric = &digest->metrics.items[i];

		for (uint32_t pool = 0; pool < metric->pools.count; pool++)
			ksl_pool_release(ksl_map_value(&metric->pools, pool));
		ksl_map_release(&metric->pools);
		ksl_map_release(&metric->drops);
		ksl_pair_metric_free(metric->pair);
		free(metric->open.items);
	}
	free(digest->metrics.items);
	free(digest->gaps.items);
	ksl_map_release(&digest->event_counts);
	ksl_names_release(&digest->names);
	ksl_trace_close(digest->facts);
	ksl_strings_release(&digest->only_metrics);
	ksl_selection_free(digest->selection);
	free(digest);
}

uint32_t ksl_digest_name(struct ksl_digest *digest, const char *name)
{
	return ksl_names_add(&digest->names, ksl_text_of(name ? name : ""));
}

static struct ksl_digested_metric *add_metric(struct ksl_digest *digest, const char *name,
					      const struct ksl_pair *pair, struct ksl_error *error)
{
	struct ksl_digested_metric metric = {.pools = KSL_MAP(struct ksl_pool),
					     .drops = KSL_MAP(struct ksl_drop_sum)};

	for (size_t i = 0; !pair && i < ksl_builtin_metric_count(); i++) {
		if (strcmp(ksl_builtin_metric(i)->name, name) == 0)
			metric.kind = &ksl_metric_kinds[i];
	}
	if (!pair && !metric.kind) {
		ksl_error_set(error, "this version of kslatency has no metric '%s'", name);
		return NULL;
	}
	if (pair && (metric.pair = ksl_pair_metric_new(pair)))
		metric.kind = &metric.pair->kind;
	if (metric.kind && KSL_PUSH(digest->metrics, metric))
		return &digest->metrics.items[digest->metrics.count - 1];
	ksl_pair_metric_free(metric.pair);
	ksl_no_memory(error);
	return NULL;
}

static struct ksl_digested_metric *find_metric(const struct ksl_digest *digest, const char *name)
{
	for (size_t i = 0; i < digest->metrics.count; i++) {
		if (strcasecmp(digest->metrics.items[i].kind->metric.name, name) == 0)
			return &digest->metrics.items[i];
	}
	return NULL;
}

bool ksl_digest_agrees(const struct ksl_digest *digest, const char *name,
		       const struct ksl_pair *pair, struct ksl_error *error)
{
	const struct ksl_digested_metric *metric = find_metric(digest, name);

	return !metric ||
	       (pair && metric->pair ? strcmp(pair->definition, metric->pair->pair->definition) == 0
				     : !pair && !metric->pair) ||
	       KSL_FAIL(error, "%s was measured in another way: %s", name,
			metric->kind->metric.summary);
}

struct ksl_digested_metric *ksl_digest_metric(struct ksl_digest *digest, const char *name,
					      const struct ksl_pair *pair, struct ksl_error *error)
{
	struct ksl_digested_metric *metric = find_metric(digest, name);

	if (!ksl_digest_agrees(digest, name, pair, error))
		return NULL;
	return metric ? metric : add_metric(digest, name, pair, error);
}

bool ksl_digest_add_gap(struct ksl_digest *digest, struct ksl_gap gap)
{
	if (digest->gaps.count < MOST_GAPS)
		return KSL_PUSH(digest->gaps, gap);

	struct ksl_gap *last = &digest->gaps.items[MOST_GAPS - 1];

	/* An overwritten start hides nothing, so it must not swallow a gap that does. */
	if (last->start == INT64_MIN && last->end != INT64_MAX) {
		*last = gap;
	} else {
		last->end = KSL_MAX(last->end, gap.end);
		ksl_add_loss(&last->lost, gap.lost);
	}
	return true;
}

bool ksl_digest_count_events(struct ksl_digest *digest, const char *type, uint64_t count)
{
	uint64_t *sum = ksl_map_put(&digest->event_counts, type, strlen(type));

	if (sum)
		*sum += count;
	return sum != NULL;
}

bool ksl_digested_add_drops(struct ksl_digested_metric *metric, struct ksl_drop_identity identity,
			    struct ksl_drop_sum drops)
{
	struct ksl_drop_sum *sum = ksl_map_put(&metric->drops, &identity, sizeof(identity));

	if (!sum)
		return false;
	sum->count += drops.count;
	sum->longest = KSL_MAX(sum->longest, drops.longest);
	return true;
}
