/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/query/explain/batch.h"

#include <stdlib.h>

#define VISITS_BETWEEN_CHECKS 4096
/* A sample's own task, its wakers, and theirs: what lies deeper is cut at once. */
#define ROUNDS 3
/* From here on, chains are rare and long enough to be worth following together. */
#define DEEP_CHAIN 8

struct ksl_sample_bits *ksl_batch_add_time(struct ksl_batch *batch,
					   const struct ksl_stretch *longest, int64_t duration)
{
	uint32_t cause = ksl_causes_add_time(batch->causes, longest, duration);

	if (++batch->visits % VISITS_BETWEEN_CHECKS == 0 && !batch->goes_on(batch->context))
		batch->walk.stops = true;
	if (cause == KSL_MAP_NONE || !KSL_COVER(batch->places_plus_one, cause))
		goto no_memory;
	if (!batch->places_plus_one.items[cause]) {
		if (!KSL_COVER(batch->met, batch->met.count) || !KSL_PUSH(batch->met_causes, cause))
			goto no_memory;
		batch->places_plus_one.items[cause] = (uint32_t)batch->met.count;
	}
	return &batch->met.items[batch->places_plus_one.items[cause] - 1];
no_memory:
	batch->walk.stops = true;
	return NULL;
}

static void add_stretch(const struct ksl_stretch *stretch, void *context)
{
	struct ksl_batch *batch = context;
	struct ksl_sample_bits *met =
		ksl_batch_add_time(batch, stretch, stretch->end - stretch->start);

	if (met)
		ksl_set_sample_bit(met, batch->current);
}

static void keep_span(struct ksl_span span, void *context)
{
	struct ksl_batch *batch = context;

	if (span.end > span.start)
		batch->walk.stops |=
			!KSL_PUSH(batch->spans, (struct ksl_sample_span){span, batch->current});
}

static void visit_one_by_one(struct ksl_batch *batch, bool puts_off)
{
	batch->walk.visit = add_stretch;
	batch->walk.put_off = puts_off ? keep_span : NULL;
	batch->walk.put_off_link = ksl_batch_keep_link;
	batch->walk.link_depth = DEEP_CHAIN;
	batch->walk.context = batch;
}

/* ---- Spans that overlap ---- */

struct ending {
	int64_t time;
	uint32_t sample;
};

/* Goes through spans of one task or CPU that leave no time between them. */
struct sweep {
	struct ksl_batch *batch;
	const struct ksl_sample_span *spans; /* by start */
	struct ending *endings;		     /* by time */
	size_t count, begun, ended;
	int64_t reach; /* the latest end of those that have begun */
	struct ksl_sample_bits open;
};

static int order_by_task_or_cpu(const struct ksl_span *left, const struct ksl_span *right)
{
	if (left->task != right->task)
		return KSL_COMPARE(left->task, right->task);
	return left->cpu != right->cpu ? KSL_COMPARE(left->cpu, right->cpu)
				       : KSL_COMPARE(left->kind, right->kind);
}

static int order_spans(const void *a, const void *b)
{
	const struct ksl_span *left = a, *right = b;
	int order = order_by_task_or_cpu(left, right);

	return order ? order : KSL_COMPARE(left->start, right->start);
}

static int order_endings(const void *a, const void *b)
{
	return KSL_COMPARE(((const struct ending *)a)->time, ((const struct ending *)b)->time);
}

/* A sample's spans never overlap, so its bit is free again before its next one begins. */
static void end_spans_until(struct sweep *sweep, int64_t time)
{
	for (; sweep->ended < sweep->count && sweep->endings[sweep->ended].time <= time;
	     sweep->ended++) {
		uint32_t sample = sweep->endings[sweep->ended].sample;

		sweep->open.words[sample / 64] &= ~(UINT64_C(1) << sample % 64);
	}
}

/* Begins the spans that start at `time`. `longest` becomes the most of its stretch that one span
 * has. */
static void begin_spans(struct sweep *sweep, int64_t time, int64_t end, struct ksl_stretch *longest)
{
	for (; sweep->begun < sweep->count && sweep->spans[sweep->begun].span.start <= time;
	     sweep->begun++) {
		const struct ksl_sample_span *next = &sweep->spans[sweep->begun];

		if (KSL_MIN(next->span.end, end) - time > longest->end - longest->start) {
			longest->start = time;
			longest->end = KSL_MIN(next->span.end, end);
		}
		sweep->reach = KSL_MAX(sweep->reach, next->span.end);
		ksl_set_sample_bit(&sweep->open, next->sample);
	}
}

static void add_shared_stretch(const struct ksl_stretch *stretch, void *context)
{
	struct sweep *sweep = context;
	struct ksl_stretch longest = *stretch;
	size_t first_begun = sweep->begun;
	int64_t total = 0, more;

	longest.end = KSL_MAX(stretch->start, KSL_MIN(sweep->reach, stretch->end));
	end_spans_until(sweep, stretch->start);

	const struct ksl_sample_bits at_start = sweep->open;

	for (int64_t time = stretch->start, until; time < stretch->end; time = until) {
		end_spans_until(sweep, time);
		begin_spans(sweep, time, stretch->end, &longest);
		until = KSL_MIN(stretch->end, sweep->endings[sweep->ended].time);
		if (sweep->begun < sweep->count)
			until = KSL_MIN(until, sweep->spans[sweep->begun].span.start);
		if (__builtin_mul_overflow(until - time, sweep->begun - sweep->ended, &more) ||
		    __builtin_add_overflow(total, more, &total))
			total = INT64_MAX;
	}

	struct ksl_sample_bits *met = ksl_batch_add_time(sweep->batch, &longest, total);

	if (met)
		ksl_add_sample_bits(met, &at_start);
	for (size_t i = first_begun; met && i < sweep->begun; i++)
		ksl_set_sample_bit(met, sweep->spans[i].sample);
}

/* Adds the first of `count` spans and all that it leads to by overlapping. Returns how many. */
static size_t add_overlapping(struct ksl_batch *batch, const struct ksl_sample_span *spans,
			      size_t count, struct ending *endings, bool puts_off)
{
	struct ksl_span whole = spans->span;
	size_t taken = 0;

	for (; taken < count && !order_by_task_or_cpu(&spans[taken].span, &whole) &&
	       spans[taken].span.start < whole.end;
	     taken++) {
		whole.end = KSL_MAX(whole.end, spans[taken].span.end);
		endings[taken] = (struct ending){spans[taken].span.end, spans[taken].sample};
	}
	if (taken == 1) {
		batch->current = spans->sample;
		visit_one_by_one(batch, puts_off);
		ksl_walk_span(&batch->walk, whole);
		return 1;
	}

	struct sweep sweep = {.batch = batch,
			      .spans = spans,
			      .endings = endings,
			      .count = taken,
			      .reach = whole.start};

	ksl_sort(endings, taken, sizeof(*endings), order_endings);
	batch->walk.visit = add_shared_stretch;
	batch->walk.put_off = NULL;
	batch->walk.put_off_link = NULL;
	batch->walk.context = &sweep;
	ksl_walk_span(&batch->walk, whole);
	batch->walk.context = batch;
	return taken;
}

static void add_spans(struct ksl_batch *batch, bool puts_off)
{
	ksl_span_list spans = batch->spans;
	struct ending *endings = ksl_array_new(spans.count, sizeof(*endings));

	batch->spans = (ksl_span_list){0};
	batch->walk.stops |= !endings;
	ksl_sort(spans.items, spans.count, sizeof(*spans.items), order_spans);
	for (size_t done = 0; endings && done < spans.count && !batch->walk.stops;)
		done += add_overlapping(batch, spans.items + done, spans.count - done, endings,
					puts_off);
	free(endings);
	free(spans.items);
}

/* ---- Batches ---- */

void ksl_batch_init(struct ksl_batch *batch, struct ksl_causes *causes,
		    bool (*goes_on)(void *context), void *context)
{
	*batch = (struct ksl_batch){.causes = causes,
				    .walk = {.analysis = causes->analysis, .cut = causes->cut},
				    .goes_on = goes_on,
				    .context = context};
}

bool ksl_batch_finish(struct ksl_batch *batch)
{
	for (int round = 1; batch->spans.count; round++)
		add_spans(batch, round < ROUNDS);
	ksl_batch_add_links(batch);
	for (size_t i = 0; i < batch->met_causes.count; i++) {
		uint32_t cause = batch->met_causes.items[i];

		for (size_t word = 0; word * 64 < batch->samples; word++)
			ksl_cause_at(batch->causes, cause)->samples +=
				(uint64_t)__builtin_popcountll(batch->met.items[i].words[word]);
		batch->places_plus_one.items[cause] = 0;
	}
	batch->met.count = batch->met_causes.count = batch->samples = 0;
	return !batch->walk.stops;
}

bool ksl_batch_add(struct ksl_batch *batch, const struct ksl_sample *sample)
{
	ksl_causes_count_sample(batch->causes, sample);
	batch->current = batch->samples++;
	visit_one_by_one(batch, true);
	ksl_walk_sample(&batch->walk, sample);
	return !batch->walk.stops;
}

void ksl_batch_release(struct ksl_batch *batch)
{
	batch->walk.stops = true;
	ksl_batch_add_links(batch);
	free(batch->links.items);
	ksl_walk_release(&batch->walk);
	free(batch->spans.items);
	free(batch->places_plus_one.items);
	free(batch->met_causes.items);
	free(batch->met.items);
}
