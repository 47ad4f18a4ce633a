/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a sample's critical path proves. */
#include "libcore/query/explain/builder.h"
#include "libcore/query/explain/throttling.h"

#include <stdlib.h>

/* Below this share of a sample, a fact is not why it was slow. */
#define TELLING_SHARE 0.1
#define MEMORY_SHARE 0.01

/* The pieces of the path that have something in common. */
struct matches {
	int64_t total;
	const struct ksl_path_piece *longest;
};

typedef bool piece_test(const struct ksl_builder *builder, const struct ksl_stretch *stretch);

static int64_t length_of(const struct ksl_path_piece *piece)
{
	return piece->stretch.end - piece->stretch.start;
}

static struct matches find(const struct ksl_builder *builder, piece_test *fits)
{
	struct matches found = {0};

	for (size_t i = 0; i < builder->pieces.count; i++) {
		const struct ksl_path_piece *piece = &builder->pieces.items[i];

		if (!fits(builder, &piece->stretch))
			continue;
		found.total += length_of(piece);
		if (!found.longest || length_of(piece) > length_of(found.longest))
			found.longest = piece;
	}
	return found;
}

/* ---- Priorities ---- */

static bool is_inversion(const struct ksl_builder *builder, const struct ksl_stretch *stretch)
{
	if (!stretch->depth || stretch->kind != KSL_PART_HELD ||
	    stretch->who.kind != KSL_ACTOR_TASK || stretch->who.prio == KSL_NO_PRIO)
		return false;

	int prio = ksl_task_at(builder->analysis, builder->from.task, stretch->start).prio;

	return ksl_prio_is_realtime(prio) && stretch->who.prio > prio;
}

/* Of the inversion, the time that one task took. */
static int64_t time_inverted_by(const struct ksl_builder *builder, uint32_t task)
{
	int64_t total = 0;

	for (const struct ksl_path_piece *piece = builder->pieces.items;
	     piece < builder->pieces.items + builder->pieces.count; piece++)
		total += piece->stretch.who.id == task && is_inversion(builder, &piece->stretch)
				 ? length_of(piece)
				 : 0;
	return total;
}

static void word_awaited(struct ksl_builder *builder, ksl_chain chain, int64_t time)
{
	const struct ksl_history *history = builder->analysis->system.history;
	struct ksl_buffer *text = &builder->texts.next;
	size_t holder = ksl_depth_of_holder(history, chain, time);

	if (holder) {
		const struct ksl_sleep_note *lock = ksl_lock_awaited(history, chain.items[0], time);

		ksl_buffer_add_string(text, lock->lock == KSL_KERNEL_LOCK ? "lock " : "futex ");
		ksl_buffer_add_hex(text, lock->address);
		ksl_buffer_add_string(text, ", held by ");
	}
	ksl_builder_word_task(builder, "", chain.items[KSL_MAX(holder, 1)], time);
	if (KSL_MAX(holder, 1) + 1 < chain.count)
		ksl_builder_word_task(builder, ", and so for ", chain.items[chain.count - 1], time);
}

static void find_inversion(struct ksl_builder *builder)
{
	struct matches found = find(builder, is_inversion);
	struct ksl_buffer *text = &builder->texts.next;

	if (!found.longest || !ksl_builder_reaches(builder, found.total, TELLING_SHARE))
		return;

	const struct ksl_stretch *held = &found.longest->stretch;
	ksl_chain chain = ksl_builder_chain_to(builder, held);
	int64_t own = time_inverted_by(builder, held->who.id);

	ksl_builder_word_task(builder, "Priority inversion: ", builder->from.task, held->start);
	ksl_buffer_add_string(text, " waited for ");
	if (chain.count)
		word_awaited(builder, chain, held->start);
	free(chain.items);
	ksl_buffer_add_string(text, ", which ");
	ksl_word_actor(text, ksl_actor_of(builder->analysis, held->who));
	ksl_buffer_printf(text, " kept off the CPU for %s",
			  ksl_builder_duration(builder, own).text);
	if (ksl_builder_reaches(builder, found.total - own, TELLING_SHARE))
		ksl_buffer_printf(text, "; other weaker tasks took %s",
				  ksl_builder_duration(builder, found.total - own).text);
	ksl_buffer_printf(text, ". %s was %s.",
			  ksl_tasks_name(&builder->analysis->system.tasks, held->on),
			  ksl_boost_at(builder->analysis->system.history, held->on, held->start)
				  ? "boosted, but not enough"
				  : "not boosted");
	ksl_builder_keep_finding(builder);
}

/* The task that had the CPU, or else the one that the path led to, if it was boosted. */
static uint32_t boosted_in(const struct ksl_builder *builder, const struct ksl_stretch *stretch)
{
	const struct ksl_history *history = builder->analysis->system.history;

	if (stretch->who.kind == KSL_ACTOR_TASK &&
	    ksl_boost_at(history, stretch->who.id, stretch->start))
		return stretch->who.id;
	return stretch->depth && ksl_boost_at(history, stretch->on, stretch->start) ? stretch->on
										    : KSL_NO_TASK;
}

static bool is_boosted(const struct ksl_builder *builder, const struct ksl_stretch *stretch)
{
	return boosted_in(builder, stretch) != KSL_NO_TASK;
}

static void find_boost(struct ksl_builder *builder)
{
	struct matches found = find(builder, is_boosted);

	if (!found.longest || !ksl_builder_reaches(builder, found.total, TELLING_SHARE))
		return;

	const struct ksl_stretch *stretch = &found.longest->stretch;
	uint32_t boosted = boosted_in(builder, stretch);
	const struct ksl_boost *boost =
		ksl_boost_at(builder->analysis->system.history, boosted, stretch->start);
	struct ksl_actor task = ksl_task_at(builder->analysis, boosted, stretch->start);

	task.prio = KSL_NO_PRIO;
	ksl_word_actor(&builder->texts.next, task);
	ksl_buffer_printf(&builder->texts.next, " is %s, boosted to %s",
			  ksl_format_prio(boost->own_prio).text, ksl_format_prio(boost->prio).text);
	if (boost->lender)
		ksl_builder_word_task(builder, " by ", boost->lender, boost->time);
	ksl_buffer_add_string(&builder->texts.next, ".");
	ksl_builder_keep_finding(builder);
}

static bool is_throttled(const struct ksl_builder *builder, const struct ksl_stretch *stretch)
{
	(void)builder;
	return stretch->kind == KSL_PART_THROTTLED;
}

static void find_throttling(struct ksl_builder *builder)
{
	static const char *const reasons[] = {
		[KSL_NOT_THROTTLED] = "",
		[KSL_LOST_CPU_TO_WEAKER_CLASS] =
			"its CPU chose a weaker class while it was runnable",
		[KSL_WAITED_BESIDE_IDLE_CPU] = "its CPU went idle while it was runnable",
		[KSL_WAITED_FOR_REFILL] =
			"its long waits keep ending just after sched_cfs_period_timer refills a cgroup's quota",
	};
	struct matches found = find(builder, is_throttled);

	builder->was_throttled = ksl_builder_reaches(builder, found.total, TELLING_SHARE);
	if (!found.longest || !builder->was_throttled)
		return;

	const struct ksl_stretch *stretch = &found.longest->stretch;
	struct ksl_walk walk = {.analysis = builder->analysis};
	int64_t until;
	enum ksl_throttling sign = ksl_throttling_of(
		&walk, stretch->on,
		ksl_step_at(builder->analysis->system.history, stretch->on, stretch->start),
		&until);

	ksl_walk_release(&walk);
	ksl_builder_word_task(builder, "", stretch->on, stretch->start);
	ksl_buffer_printf(
		&builder->texts.next,
		" was%s throttled for %s, so whoever ran meanwhile is not to blame. This is inferred: %s.",
		sign == KSL_LOST_CPU_TO_WEAKER_CLASS ? "" : " probably",
		ksl_builder_duration(builder, found.total).text, reasons[sign]);
	ksl_builder_keep_finding(builder);
}

/* ---- Memory and power ---- */

struct periods {
	uint64_t count, reading_disk;
	int64_t total;
};

static struct periods periods_in(const ksl_period_list *list, const struct ksl_sample *sample)
{
	struct periods sum = {0};

	for (size_t i = ksl_first_period_after(list, sample->start);
	     i < list->count && list->items[i].start < sample->end; i++) {
		sum.count++;
		sum.reading_disk += list->items[i].reads_disk;
		sum.total += KSL_MIN(list->items[i].end, sample->end) -
			     KSL_MAX(list->items[i].start, sample->start);
	}
	return sum;
}

static bool is_for_memory(const struct ksl_builder *builder, const struct ksl_stretch *stretch)
{
	(void)builder;
	return stretch->kind == KSL_PART_RECLAIM || stretch->kind == KSL_PART_FAULT;
}

static void find_memory(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	const struct ksl_path_piece *longest = find(builder, is_for_memory).longest;

	if (!longest)
		return;

	const struct ksl_task_notes *notes =
		ksl_notes_of(builder->analysis->system.history, longest->stretch.on);
	struct periods faults = periods_in(&notes->faults, sample),
		       reclaims = periods_in(&notes->reclaims, sample);

	if (faults.reading_disk && ksl_builder_reaches(builder, faults.total, MEMORY_SHARE)) {
		ksl_builder_word_task(builder, "", longest->stretch.on, sample->end);
		ksl_buffer_printf(&builder->texts.next,
				  " took %s major page fault%s, and spent at least %s in faults.",
				  ksl_format_count(faults.reading_disk).text,
				  ksl_plural(faults.reading_disk),
				  ksl_builder_duration(builder, faults.total).text);
		ksl_builder_keep_finding(builder);
	}
	if (ksl_builder_reaches(builder, reclaims.total, MEMORY_SHARE)) {
		ksl_builder_word_task(builder, "Memory was short: ", longest->stretch.on,
				      sample->end);
		ksl_buffer_printf(&builder->texts.next, " spent %s in %s direct reclaim%s.",
				  ksl_builder_duration(builder, reclaims.total).text,
				  ksl_format_count(reclaims.count).text,
				  ksl_plural(reclaims.count));
		ksl_builder_keep_finding(builder);
	}
}

static void find_suspend(struct ksl_builder *builder)
{
	struct periods suspends =
		periods_in(&builder->analysis->system.history->suspends, &builder->result.sample);

	if (!suspends.count)
		return;
	ksl_buffer_printf(&builder->texts.next, "The machine was suspended for %s.",
			  ksl_builder_duration(builder, suspends.total).text);
	ksl_builder_keep_finding(builder);
}

void ksl_builder_add_path_findings(struct ksl_builder *builder)
{
	find_inversion(builder);
	find_boost(builder);
	find_throttling(builder);
	find_memory(builder);
	find_suspend(builder);
}
