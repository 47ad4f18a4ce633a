// SPDX-License-Identifier: LGPL-2.1-only

/* How the causes of each run's slowest samples differ. */
#include "libcore/query/compare/comparison.h"

#include "libcore/base/saturate.h"

#include <stdlib.h>

/* The parts or the root causes of both runs. */
struct side_by_side {
	enum ksl_cut cut;
	ksl_blame_change_list *changes;
	struct ksl_map known;
};

/* A cause is known by its kind and its actor's name, since pids and priorities differ between runs.
 */
static struct ksl_blame_change *change_of(struct ksl_comparing *comparing,
					  struct side_by_side *both, struct ksl_part cause)
{
	struct ksl_buffer *key = &comparing->texts.next;
	const char *kind = ksl_part_kind_name(&cause);
	const char *name = cause.kind == KSL_PART_RUNNING ? kind : cause.actor.name;

	ksl_buffer_printf(key, "%s %d %s", kind, cause.actor.kind, name);

	uint32_t number =
		key->failed ? KSL_MAP_NONE : ksl_map_add(&both->known, key->items, key->count);

	key->count = 0;
	if (number == KSL_MAP_NONE || !KSL_COVER(*both->changes, number))
		return NULL;

	struct ksl_blame_change *change = &both->changes->items[number];

	if (!change->kind) {
		cause.actor.pid = KSL_NO_PID;
		cause.actor.prio = KSL_NO_PRIO;
		cause.tasks = 0;
		ksl_word_part(key, &cause, both->cut);
		*change = (struct ksl_blame_change){
			.kind = kind, .name = name, .label = ksl_texts_keep(&comparing->texts)};
	}
	return change;
}

static bool add_causes(struct ksl_comparing *comparing, struct side_by_side *both,
		       const struct ksl_blame *blame, enum ksl_run run)
{
	const struct ksl_part *causes =
		both->cut == KSL_CUT_PATH ? blame->root_causes : blame->causes;

	for (size_t i = 0;
	     i < (both->cut == KSL_CUT_PATH ? blame->root_cause_count : blame->cause_count); i++) {
		struct ksl_blame_change *change = change_of(comparing, both, causes[i]);

		if (!change)
			return false;

		int64_t *time = run == KSL_BEFORE ? &change->before : &change->after;

		*time = ksl_add_saturated(*time, causes[i].duration);
		*(run == KSL_BEFORE ? &change->share_before : &change->share_after) =
			(double)*time / (double)blame->total;
	}
	return true;
}

static int order_by_movement(const void *a, const void *b)
{
	const struct ksl_blame_change *left = a, *right = b;
	int result =
		KSL_COMPARE(llabs(right->after - right->before), llabs(left->after - left->before));

	if (!result)
		result = KSL_COMPARE(KSL_MAX(right->before, right->after),
				     KSL_MAX(left->before, left->after));
	if (!result)
		result = strcmp(left->label, right->label);
	return result ? result : strcmp(left->kind, right->kind);
}

bool ksl_compare_blame(struct ksl_comparing *comparing)
{
	if (!comparing->series[KSL_BEFORE]->analysis->system.history ||
	    !comparing->series[KSL_AFTER]->analysis->system.history)
		return true;

	struct side_by_side lists[] = {{.cut = KSL_CUT_PARTS, .changes = &comparing->blame},
				       {.cut = KSL_CUT_PATH, .changes = &comparing->causes}};
	bool good = true;

	for (enum ksl_run run = 0; good && run < KSL_RUNS; run++) {
		struct ksl_blame *blame = ksl_blame_together(
			&comparing->series[run], 1, comparing->selection,
			ksl_table_all(comparing->tables[run])->percentiles.p99, KSL_BLAME_BY_WAKER,
			comparing->progress, comparing->context, &comparing->failure);

		good = blame && add_causes(comparing, &lists[0], blame, run) &&
		       add_causes(comparing, &lists[1], blame, run);
		ksl_blame_free(blame);
	}
	for (size_t i = 0; i < KSL_LENGTH(lists); i++) {
		if (good)
			ksl_sort(lists[i].changes->items, lists[i].changes->count,
				 sizeof(struct ksl_blame_change), order_by_movement);
		ksl_map_release(&lists[i].known);
	}
	return good;
}
