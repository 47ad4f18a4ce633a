// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/explain/causes.h"

#include "libcore/base/saturate.h"

#include <stdlib.h>

bool ksl_can_explain(const struct ksl_analysis *analysis, struct ksl_error *error)
{
	if (ksl_analysis_is_summary(analysis))
		return KSL_FAIL(error, KSL_SUMMARY_HAS_NO_EVENTS);
	return analysis->system.history ||
	       KSL_FAIL(error, "an explanation needs an analysis with ksl_options_keep_history()");
}

/* What makes two stretches one cause. */
static uint64_t key_of(const struct ksl_causes *causes, const struct ksl_stretch *stretch)
{
	const struct ksl_series *requests = causes->analysis->devices.requests;
	bool pools = causes->cut == KSL_CUT_PATH;
	uint64_t kind = stretch->kind == KSL_PART_AWAITED ? KSL_PART_HELD : stretch->kind;
	uint32_t id = stretch->who.id;

	if (stretch->kind == KSL_PART_RUNNING ||
	    (stretch->who.kind < KSL_ACTOR_TASK && stretch->kind != KSL_PART_IN_FUNCTION))
		id = 0;
	else if (stretch->who.kind == KSL_ACTOR_REQUEST)
		id = pools ? ksl_subject_of(requests, ksl_request_at(requests, id))->row
			   : ksl_request_at(requests, id)->attributes_id;
	else if (stretch->who.kind == KSL_ACTOR_TASK && pools)
		id = causes->analysis->system.tasks.all.items[id].name;
	return kind << 40 | (uint64_t)stretch->who.kind << 32 | id;
}

static void count_member(struct ksl_causes *causes, uint32_t number, uint32_t task)
{
	uint32_t member[] = {number, task};
	size_t known = causes->members.count;

	causes->failed |= ksl_map_add(&causes->members, member, sizeof(member)) == KSL_MAP_NONE;
	ksl_cause_at(causes, number)->tasks += causes->members.count > known;
}

/* A task is shown at the priority at which it took most of the time, the stronger one in a tie. */
static void count_time_at_prio(struct ksl_causes *causes, uint32_t number, int16_t prio,
			       int64_t more)
{
	struct ksl_cause *sum = ksl_cause_at(causes, number);
	uint32_t at_prio[] = {number, (uint16_t)prio};
	int64_t *time = ksl_map_put(&causes->times_at_prio, at_prio, sizeof(at_prio));

	causes->failed |= !time;
	if (!time)
		return;
	*time = ksl_add_saturated(*time, more);
	sum->tasks = KSL_MAX(sum->tasks, causes->cut != KSL_CUT_PATH);
	if (*time > sum->at_prio || (*time == sum->at_prio && prio < sum->prio)) {
		sum->at_prio = *time;
		sum->prio = prio;
	}
}

static void count_latest_task(struct ksl_causes *causes, uint32_t number, struct ksl_cause *sum)
{
	if (!sum->uncounted)
		return;
	if (causes->cut == KSL_CUT_PATH)
		count_member(causes, number, sum->latest.id);
	count_time_at_prio(causes, number, sum->latest.prio, sum->uncounted);
	sum->uncounted = 0;
}

/* Of equal ones the earliest, so that the order of adding does not matter. */
static bool is_longer(const struct ksl_stretch *a, const struct ksl_stretch *b)
{
	if (a->end - a->start != b->end - b->start)
		return a->end - a->start > b->end - b->start;
	if (a->start != b->start)
		return a->start < b->start;
	return a->cpu != b->cpu ? a->cpu < b->cpu : a->who.id < b->who.id;
}

static inline uint32_t add_to_sum(struct ksl_causes *causes, const struct ksl_stretch *longest,
				  int64_t duration)
{
	uint64_t key = key_of(causes, longest);
	uint32_t number = ksl_map_add(&causes->sums, &key, sizeof(key));
	struct ksl_cause *sum = ksl_cause_at(causes, number);

	if (!sum) {
		causes->failed = true;
		return KSL_MAP_NONE;
	}
	if (is_longer(longest, &sum->longest))
		sum->longest = *longest;
	sum->duration = ksl_add_saturated(sum->duration, duration);
	return number;
}

uint32_t ksl_causes_add_time(struct ksl_causes *causes, const struct ksl_stretch *longest,
			     int64_t duration)
{
	uint32_t number = add_to_sum(causes, longest, duration);
	struct ksl_cause *sum = ksl_cause_at(causes, number);

	if (!sum || longest->who.kind != KSL_ACTOR_TASK || longest->kind == KSL_PART_RUNNING)
		return number;
	if (sum->latest.id != longest->who.id || sum->latest.prio != longest->who.prio)
		count_latest_task(causes, number, sum);
	sum->latest = longest->who;
	sum->uncounted = ksl_add_saturated(sum->uncounted, duration);
	return number;
}

static void count_samples(struct ksl_causes *causes, uint64_t samples, int64_t total)
{
	causes->sums.value_size = sizeof(struct ksl_cause);
	causes->times_at_prio.value_size = sizeof(int64_t);
	causes->samples += samples;
	causes->total = ksl_add_saturated(causes->total, total);
}

void ksl_causes_count_sample(struct ksl_causes *causes, const struct ksl_sample *sample)
{
	count_samples(causes, 1, sample->duration);
}

/* Keys are a cause's number and one more. This gives that one, and the cause's new number. */
static uint32_t read_key(const void *value, const uint32_t *new_numbers, uint32_t *number)
{
	uint32_t key[2];

	memcpy(key, ksl_map_key_of(value).bytes, sizeof(key));
	*number = new_numbers[key[0]];
	return key[1];
}

void ksl_causes_merge(struct ksl_causes *causes, struct ksl_causes *other)
{
	uint32_t *new_numbers = ksl_array_new(other->sums.count, sizeof(*new_numbers)), number;

	causes->failed |= !new_numbers;
	if (!new_numbers)
		return;
	count_samples(causes, other->samples, other->total);
	for (uint32_t i = 0; !causes->failed && i < other->sums.count; i++) {
		struct ksl_cause *sum = ksl_cause_at(other, i);

		count_latest_task(other, i, sum);
		new_numbers[i] = add_to_sum(causes, &sum->longest, sum->duration);
		if (!causes->failed)
			ksl_cause_at(causes, new_numbers[i])->samples += sum->samples;
	}
	causes->failed |= other->failed;
	for (uint32_t i = 0; !causes->failed && i < other->members.count; i++) {
		uint32_t task = read_key(ksl_map_value(&other->members, i), new_numbers, &number);

		count_member(causes, number, task);
	}
	for (uint32_t i = 0; !causes->failed && i < other->times_at_prio.count; i++) {
		const int64_t *time = ksl_map_value(&other->times_at_prio, i);
		uint32_t prio = read_key(time, new_numbers, &number);

		count_time_at_prio(causes, number, (int16_t)prio, *time);
	}
	free(new_numbers);
}

static int order_largest_first(const void *a, const void *b, void *causes)
{
	const struct ksl_cause *left = ksl_cause_at(causes, *(const uint32_t *)a),
			       *right = ksl_cause_at(causes, *(const uint32_t *)b);

	if (left->duration != right->duration)
		return KSL_COMPARE(right->duration, left->duration);
	return left->longest.start != right->longest.start
		       ? KSL_COMPARE(left->longest.start, right->longest.start)
		       : KSL_COMPARE(key_of(causes, &left->longest),
				     key_of(causes, &right->longest));
}

static struct ksl_part part_of(const struct ksl_causes *causes, const struct ksl_cause *sum,
			       struct ksl_texts *texts)
{
	struct ksl_part part = {
		.kind = sum->longest.kind,
		.actor = ksl_actor_in(causes->analysis, &sum->longest),
		.duration = sum->duration,
		.share = (double)sum->duration / (double)causes->total,
		.samples = causes->samples == 1 ? 1 : sum->samples,
		.start = sum->longest.start,
		.end = sum->longest.end,
		.cpu = sum->longest.cpu,
		.tasks = sum->tasks,
	};

	if (sum->at_prio)
		part.actor.prio = sum->prio;
	if (part.tasks > 1 || (part.actor.kind == KSL_ACTOR_REQUEST && causes->cut == KSL_CUT_PATH))
		part.actor.pid = KSL_NO_PID;
	ksl_word_part(&texts->next, &part, causes->cut);
	part.label = ksl_texts_keep(texts);
	return part;
}

void ksl_causes_rank(struct ksl_causes *causes, struct ksl_texts *texts)
{
	uint32_t *order = ksl_array_new(causes->sums.count, sizeof(*order));

	causes->failed |= !order;
	if (!order)
		return;
	for (uint32_t number = 0; number < causes->sums.count; number++) {
		count_latest_task(causes, number, ksl_cause_at(causes, number));
		order[number] = number;
	}
	qsort_r(order, causes->sums.count, sizeof(*order), order_largest_first, causes);
	for (uint32_t rank = 0; rank < causes->sums.count; rank++) {
		struct ksl_cause *sum = ksl_cause_at(causes, order[rank]);

		sum->rank = rank;
		causes->failed |= !KSL_PUSH(causes->ranked, part_of(causes, sum, texts));
	}
	free(order);
}

void ksl_causes_release(struct ksl_causes *causes)
{
	ksl_map_release(&causes->sums);
	ksl_map_release(&causes->times_at_prio);
	ksl_map_release(&causes->members);
	free(causes->ranked.items);
}
