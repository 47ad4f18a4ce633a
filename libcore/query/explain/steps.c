/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts one sample into its parts and the steps of its path, and says what each step was inside. */
#include "libcore/query/explain/builder.h"
#include "libcore/system/syscall-names.h"

#include <stdlib.h>

#define PIECES_BETWEEN_CHECKS 16384

struct cutting {
	struct ksl_builder *builder;
	struct ksl_walk walk;
	size_t visits;
};

static void check_progress(struct cutting *cutting, const struct ksl_stretch *stretch)
{
	struct ksl_builder *builder = cutting->builder;
	const struct ksl_sample *sample = &builder->result.sample;

	if (builder->progress && cutting->visits++ % PIECES_BETWEEN_CHECKS == 0)
		builder->cancelled |= !builder->progress((double)(stretch->start - sample->start) /
								 (double)sample->duration,
							 builder->context);
	cutting->walk.stops |= builder->cancelled;
}

static void add_part(const struct ksl_stretch *stretch, void *context)
{
	struct cutting *cutting = context;

	ksl_causes_add_time(&cutting->builder->parts, stretch, stretch->end - stretch->start);
	check_progress(cutting, stretch);
}

static bool goes_on(const struct ksl_stretch *last, const struct ksl_stretch *next)
{
	return last->kind == next->kind && last->who.kind == next->who.kind &&
	       last->on == next->on && last->cpu == next->cpu && last->depth == next->depth &&
	       (last->who.id == next->who.id || last->who.kind < KSL_ACTOR_TASK) &&
	       last->who.prio == next->who.prio;
}

/* A task's own run is cut where its marker or work function changes. */
static void add_piece(const struct ksl_stretch *stretch, void *context)
{
	struct cutting *cutting = context;
	struct ksl_builder *builder = cutting->builder;

	for (struct ksl_stretch piece = *stretch; piece.start < stretch->end;
	     piece.start = piece.end) {
		size_t count = builder->pieces.count;

		if (piece.kind == KSL_PART_RAN)
			piece.end =
				KSL_MIN(stretch->end, ksl_work_changes_at(&builder->analysis->work,
									  piece.on, piece.start));
		if (count && piece.start == stretch->start &&
		    goes_on(&builder->pieces.items[count - 1].stretch, &piece))
			builder->pieces.items[count - 1].stretch.end = piece.end;
		else
			cutting->walk.stops |= !KSL_STORE(builder->storage, builder->pieces,
							  (struct ksl_path_piece){piece, 0});
	}
	check_progress(cutting, stretch);
}

/* ---- What a step was inside ---- */

static void add_word(struct ksl_buffer *text, const char *word)
{
	ksl_buffer_printf(text, "%s%s", text->count ? ", " : "", word);
}

static void word_sleep(const struct ksl_system *system, uint32_t task, const struct ksl_step *sleep,
		       struct ksl_buffer *text)
{
	const struct ksl_sleep_note *note = ksl_note_on_sleep(system->history, task, sleep);

	if (note->lock > KSL_KERNEL_LOCK) {
		add_word(text, "futex ");
		ksl_buffer_add_hex(text, note->address);
	} else if (sleep->syscall & KSL_NAMED_SYSCALL) {
		add_word(text,
			 system->trace->types.items[sleep->syscall - KSL_NAMED_SYSCALL]->name +
				 strlen("sys_enter_"));
	} else if (sleep->syscall) {
		add_word(text, "");
		ksl_name_syscall(system, sleep->syscall - 1, text);
	}
	if (note->lock == KSL_KERNEL_LOCK) {
		add_word(text, "lock ");
		ksl_buffer_add_hex(text, note->address);
	}
	if (note->function_plus_one) {
		add_word(text, note->iowait ? "I/O wait in " : "");
		ksl_buffer_add_string(text, system->names.texts.items[note->function_plus_one - 1]);
	}
}

/* Equal texts are written once, since a path may have millions of steps. */
static const char *keep_once(struct ksl_builder *builder, struct ksl_map *texts, const void *key,
			     size_t size, bool *is_new)
{
	size_t known = texts->count;
	const char **text = ksl_map_put(texts, key, size);

	builder->texts.failed |= !text;
	*is_new = text && texts->count > known;
	return text ? *text : NULL;
}

static const char *keep_new(struct ksl_builder *builder, struct ksl_map *texts)
{
	const char **text = ksl_map_value(texts, (uint32_t)texts->count - 1);

	return *text = builder->texts.next.count ? ksl_texts_keep(&builder->texts) : NULL;
}

static const char *inside_of(struct ksl_builder *builder, struct ksl_map *texts,
			     const struct ksl_stretch *stretch)
{
	const struct ksl_analysis *analysis = builder->analysis;
	const struct ksl_work *inside = ksl_work_at(&analysis->work, stretch->on, stretch->start);
	const char *work = inside ? inside->name : NULL;
	bool may_sleep = stretch->kind == KSL_PART_AWAITED || stretch->kind == KSL_PART_OWN_TIMER ||
			 stretch->kind == KSL_PART_OWN_SLEEP;
	const struct ksl_step *sleep =
		may_sleep ? ksl_step_at(analysis->system.history, stretch->on, stretch->start)
			  : NULL;

	if (!sleep || !ksl_is_sleep(sleep))
		return work;

	const struct ksl_sleep_note *note =
		ksl_note_on_sleep(analysis->system.history, stretch->on, sleep);
	uint64_t key[] = {(uintptr_t)work, note->address, note->function_plus_one,
			  (uint64_t)sleep->syscall << 16 | (uint64_t)note->lock << 8 |
				  note->iowait};
	bool is_new;
	const char *known = keep_once(builder, texts, key, sizeof(key), &is_new);

	if (!is_new)
		return known;
	if (work)
		add_word(&builder->texts.next, work);
	word_sleep(&analysis->system, stretch->on, sleep, &builder->texts.next);
	return keep_new(builder, texts);
}

static const char *label_of(struct ksl_builder *builder, struct ksl_map *texts,
			    const struct ksl_stretch *stretch, struct ksl_actor actor)
{
	uint32_t key[] = {stretch->who.id, (uint16_t)stretch->who.prio, stretch->who.kind,
			  stretch->kind};
	bool is_new;
	const char *known = keep_once(builder, texts, key, sizeof(key), &is_new);

	if (!is_new)
		return known ? known : "";
	ksl_word_part(&builder->texts.next,
		      &(struct ksl_part){.kind = stretch->kind, .actor = actor}, KSL_CUT_PATH);
	return keep_new(builder, texts);
}

static void add_steps(struct ksl_builder *builder)
{
	struct ksl_map texts = KSL_MAP(const char *);

	builder->texts.failed |=
		!KSL_STORE_RESERVE(builder->storage, builder->path, builder->pieces.count);
	for (size_t i = 0;
	     i < builder->pieces.count && !builder->texts.failed && !builder->causes.failed; i++) {
		const struct ksl_stretch *stretch = &builder->pieces.items[i].stretch;
		struct ksl_actor actor = ksl_actor_in(builder->analysis, stretch);

		builder->path.items[builder->path.count++] = (struct ksl_path_step){
			.kind = stretch->kind,
			.actor = actor,
			.on = ksl_task_at(builder->analysis, stretch->on, stretch->start),
			.label = label_of(builder, &texts, stretch, actor),
			.inside = inside_of(builder, &texts, stretch),
			.start = stretch->start,
			.end = stretch->end,
			.cpu = stretch->cpu,
			.depth = stretch->depth,
			.cause = ksl_cause_at(&builder->causes, builder->pieces.items[i].cause)
					 ->rank,
		};
	}
	ksl_map_release(&texts);
}

static void find_main_stretch(struct ksl_builder *builder)
{
	for (uint32_t i = 0; i < builder->causes.sums.count; i++) {
		if (!ksl_cause_at(&builder->causes, i)->rank)
			builder->main_stretch = ksl_cause_at(&builder->causes, i)->longest;
	}
}

void ksl_builder_add_causes(struct ksl_builder *builder)
{
	const struct ksl_sample *sample = &builder->result.sample;
	struct cutting cutting = {.builder = builder,
				  .walk = {.analysis = builder->analysis,
					   .cut = KSL_CUT_PARTS,
					   .visit = add_part,
					   .context = &cutting}};

	ksl_causes_count_sample(&builder->parts, sample);
	ksl_walk_sample(&cutting.walk, sample);
	ksl_causes_rank(&builder->parts, &builder->texts);

	cutting.walk.cut = KSL_CUT_PATH;
	cutting.walk.visit = add_piece;
	ksl_causes_count_sample(&builder->causes, sample);
	ksl_walk_sample(&cutting.walk, sample);
	for (size_t i = 0; i < builder->pieces.count; i++) {
		struct ksl_path_piece *piece = &builder->pieces.items[i];

		piece->cause = ksl_causes_add_time(&builder->causes, &piece->stretch,
						   piece->stretch.end - piece->stretch.start);
	}
	ksl_causes_rank(&builder->causes, &builder->texts);
	add_steps(builder);
	find_main_stretch(builder);
	builder->texts.failed |=
		cutting.walk.stops || builder->parts.failed || builder->causes.failed;
	ksl_walk_release(&cutting.walk);
}
