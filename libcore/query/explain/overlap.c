// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Adds up spans that overlap. Their whole time is cut into stretches once, and each stretch weighs
 * as much as the spans that are open in it.
 */
#include "libcore/query/explain/causes.h"

#include <stdlib.h>

struct ending {
	int64_t time;
	size_t span;
};

/* Goes through spans of one task or CPU that leave no time between them. */
struct sweep {
	struct ksl_causes *causes;
	const struct ksl_span *spans; /* by start */
	struct ending *endings;	      /* by time */
	size_t *ended_tree;	      /* a Fenwick tree of the spans that have ended */
	size_t count, begun, ended;
	int64_t reach; /* the latest end of those that have begun */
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
	const struct ending *left = a, *right = b;

	return KSL_COMPARE(left->time, right->time);
}

/* How many of the first `count` spans have not ended. */
static size_t not_ended(const struct sweep *sweep, size_t count)
{
	size_t left = count;

	for (size_t node = count; node; node &= node - 1)
		left -= sweep->ended_tree[node - 1];
	return left;
}

static void end_spans_until(struct sweep *sweep, int64_t time)
{
	for (; sweep->ended < sweep->count && sweep->endings[sweep->ended].time <= time;
	     sweep->ended++) {
		for (size_t node = sweep->endings[sweep->ended].span; node < sweep->count;
		     node |= node + 1)
			sweep->ended_tree[node]++;
	}
}

/* Begins the spans that start before the stretch ends. Returns the most of it that one span has. */
static struct ksl_stretch begin_spans(struct sweep *sweep, const struct ksl_stretch *stretch)
{
	struct ksl_stretch longest = *stretch;

	longest.end = KSL_MAX(stretch->start, KSL_MIN(sweep->reach, stretch->end));
	for (; sweep->begun < sweep->count && sweep->spans[sweep->begun].start < stretch->end;
	     sweep->begun++) {
		const struct ksl_span *span = &sweep->spans[sweep->begun];
		int64_t end = KSL_MIN(span->end, stretch->end);

		if (end - span->start > longest.end - longest.start) {
			longest.start = span->start;
			longest.end = end;
		}
		sweep->reach = KSL_MAX(sweep->reach, span->end);
	}
	return longest;
}

/* The time that all spans together have in the next stretch, up to INT64_MAX. */
static int64_t weigh(const struct sweep *sweep, const struct ksl_stretch *stretch)
{
	size_t begun = sweep->begun, ended = sweep->ended;
	int64_t total = 0;

	for (int64_t time = stretch->start; time < stretch->end;) {
		int64_t start = begun < sweep->count ? sweep->spans[begun].start : INT64_MAX;
		int64_t end = ended < sweep->count ? sweep->endings[ended].time : INT64_MAX;
		int64_t until = KSL_MIN(stretch->end, KSL_MIN(start, end)), more;

		if (__builtin_mul_overflow(until - time, begun - ended, &more) ||
		    __builtin_add_overflow(total, more, &total))
			return INT64_MAX;
		if (start <= end)
			begun++;
		else
			ended++;
		time = until;
	}
	return total;
}

static void add_stretch(const struct ksl_stretch *stretch, void *context)
{
	struct sweep *sweep = context;

	end_spans_until(sweep, stretch->start);

	int64_t duration = weigh(sweep, stretch);
	struct ksl_stretch longest = begin_spans(sweep, stretch);
	struct ksl_cause *cause = ksl_causes_add_time(sweep->causes, &longest, duration);

	if (!cause)
		return;
	/* An open span that had begun by the end of the cause's last stretch was counted there. */
	cause->samples += sweep->begun - sweep->ended;
	if (cause->last_walk == sweep->causes->walks)
		cause->samples -= not_ended(sweep, cause->spans_begun);
	cause->last_walk = sweep->causes->walks;
	cause->spans_begun = sweep->begun;
}

/* Adds the first of `count` spans and all that it leads to by overlapping. Returns how many. */
static size_t add_overlapping(struct sweep sweep, size_t count)
{
	struct ksl_span whole = sweep.spans[0];

	for (; sweep.count < count; sweep.count++) {
		const struct ksl_span *span = &sweep.spans[sweep.count];

		if (order_by_task_or_cpu(span, &whole) || span->start >= whole.end)
			break;
		whole.end = KSL_MAX(whole.end, span->end);
		sweep.endings[sweep.count] = (struct ending){span->end, sweep.count};
		sweep.ended_tree[sweep.count] = 0;
	}
	ksl_sort(sweep.endings, sweep.count, sizeof(struct ending), order_endings);
	sweep.reach = whole.start;
	sweep.causes->walks++;
	ksl_visit_span(sweep.causes->analysis->system.history, whole, add_stretch, &sweep);
	return sweep.count;
}

bool ksl_causes_add_spans(struct ksl_causes *causes, ksl_progress *progress, void *context)
{
	size_t count = causes->spans.count;
	struct sweep sweep = {
		.causes = causes,
		.endings = ksl_array_new(count, sizeof(struct ending)),
		.ended_tree = ksl_array_new(count, sizeof(size_t)),
	};
	bool goes_on = true;

	causes->failed |= !sweep.endings || !sweep.ended_tree;
	ksl_sort(causes->spans.items, count, sizeof(struct ksl_span), order_spans);
	for (size_t done = 0; goes_on && sweep.endings && sweep.ended_tree && done < count;) {
		sweep.spans = &causes->spans.items[done];
		done += add_overlapping(sweep, count - done);
		goes_on = !progress || progress((double)done / (double)count, context);
	}
	causes->spans.count = 0;
	free(sweep.endings);
	free(sweep.ended_tree);
	return goes_on;
}
