// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/explain/causes.h"

#include <stdlib.h>

bool ksl_can_explain(const struct ksl_analysis *analysis, struct ksl_error *error)
{
	return analysis->system.history ||
	       KSL_FAIL(error, "an explanation needs an analysis with ksl_options_keep_history()");
}

static int64_t add_up_to_limit(int64_t sum, int64_t more)
{
	return more > INT64_MAX - sum ? INT64_MAX : sum + more;
}

/* What makes two stretches one cause, apart from their kinds. */
static uint32_t identity_of(const struct ksl_causes *causes, const struct ksl_stretch *stretch)
{
	if (stretch->kind == KSL_PART_RUNNING || stretch->who.kind < KSL_ACTOR_TASK)
		return 0;
	if (stretch->who.kind == KSL_ACTOR_REQUEST)
		return ksl_request_at(causes->analysis->devices.requests, stretch->who.id)
			->attributes_id;
	return stretch->who.id;
}

/* A task is shown at the priority at which it took most of the time, the stronger one in a tie. */
static void add_at_prio(struct ksl_causes *causes, uint64_t cause, int16_t prio, int64_t duration,
			struct ksl_cause *sum)
{
	uint64_t key = (uint64_t)(uint16_t)prio << 48 | cause;
	int64_t *time = ksl_map_put(&causes->times_at_prio, &key, sizeof(key));

	if (!time) {
		causes->failed = true;
		return;
	}
	*time = add_up_to_limit(*time, duration);
	if (*time > sum->at_prio || (*time == sum->at_prio && prio < sum->prio)) {
		sum->at_prio = *time;
		sum->prio = prio;
	}
}

/* Of equal ones the earliest, so that the order of adding does not matter. */
static bool is_longer(const struct ksl_stretch *a, const struct ksl_stretch *b)
{
	if (a->end - a->start != b->end - b->start)
		return a->end - a->start > b->end - b->start;
	return a->start != b->start ? a->start < b->start : a->cpu < b->cpu;
}

struct ksl_cause *ksl_causes_add_time(struct ksl_causes *causes, const struct ksl_stretch *longest,
				      int64_t duration)
{
	uint64_t key = (uint64_t)longest->kind << 40 | (uint64_t)longest->who.kind << 32 |
		       identity_of(causes, longest);
	struct ksl_cause *sum = ksl_map_put(&causes->sums, &key, sizeof(key));

	if (!sum) {
		causes->failed = true;
		return NULL;
	}
	if (is_longer(longest, &sum->longest))
		sum->longest = *longest;
	sum->duration = add_up_to_limit(sum->duration, duration);
	if (longest->who.kind == KSL_ACTOR_TASK && longest->kind != KSL_PART_RUNNING)
		add_at_prio(causes, key, longest->who.prio, duration, sum);
	return sum;
}

static void add_stretch(const struct ksl_stretch *stretch, void *context)
{
	struct ksl_causes *causes = context;
	struct ksl_cause *sum = ksl_causes_add_time(causes, stretch, stretch->end - stretch->start);

	if (!sum)
		return;
	sum->samples += sum->last_walk != causes->walks;
	sum->last_walk = causes->walks;
}

static void keep_span(struct ksl_span span, void *context)
{
	struct ksl_causes *causes = context;

	causes->failed |= !KSL_PUSH(causes->spans, span);
}

static void add_sample(struct ksl_causes *causes, const struct ksl_sample *sample,
		       ksl_span_visitor *put_off)
{
	causes->sums.value_size = sizeof(struct ksl_cause);
	causes->times_at_prio.value_size = sizeof(int64_t);
	causes->samples++;
	causes->walks++;
	causes->total = add_up_to_limit(causes->total, sample->duration);
	ksl_visit_outside_spans(sample, add_stretch, put_off, causes);
}

void ksl_causes_add(struct ksl_causes *causes, const struct ksl_sample *sample)
{
	add_sample(causes, sample, NULL);
}

void ksl_causes_add_outside_spans(struct ksl_causes *causes, const struct ksl_sample *sample)
{
	add_sample(causes, sample, keep_span);
}

static int order_largest_first(const void *a, const void *b)
{
	const struct ksl_part *left = a, *right = b;

	return left->duration != right->duration ? KSL_COMPARE(right->duration, left->duration)
						 : KSL_COMPARE(left->start, right->start);
}

void ksl_causes_rank(struct ksl_causes *causes, struct ksl_texts *texts)
{
	for (uint32_t i = 0; i < causes->sums.count; i++) {
		const struct ksl_cause *sum = ksl_map_value(&causes->sums, i);
		struct ksl_part part = {
			.kind = sum->longest.kind,
			.actor = ksl_actor_of(causes->analysis, sum->longest.who),
			.duration = sum->duration,
			.share = (double)sum->duration / (double)causes->total,
			.samples = sum->samples,
			.start = sum->longest.start,
			.end = sum->longest.end,
			.cpu = sum->longest.cpu,
		};

		if (sum->at_prio)
			part.actor.prio = sum->prio;
		ksl_word_part(&texts->next, &part);
		part.label = ksl_texts_keep(texts);
		causes->failed |= !KSL_PUSH(causes->ranked, part);
	}
	ksl_sort(causes->ranked.items, causes->ranked.count, sizeof(struct ksl_part),
		 order_largest_first);
}

void ksl_causes_release(struct ksl_causes *causes)
{
	ksl_map_release(&causes->sums);
	ksl_map_release(&causes->times_at_prio);
	free(causes->spans.items);
	free(causes->ranked.items);
}
