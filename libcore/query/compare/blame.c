// SPDX-License-Identifier: LGPL-2.1-only

/* How the causes of each run's slowest samples differ. */
#include "libcore/query/compare/comparison.h"

#include <stdlib.h>

/* A cause is known by its kind and by its label without the pid and the priority. */
static struct ksl_blame_change *change_of(struct ksl_comparing *comparing, struct ksl_map *known,
					  struct ksl_part cause)
{
	struct ksl_buffer *key = &comparing->texts.next;
	const char *kind = ksl_part_kind_name(&cause);

	cause.actor.pid = KSL_NO_PID;
	cause.actor.prio = KSL_NO_PRIO;
	ksl_buffer_printf(key, "%s ", kind);
	ksl_word_part(key, &cause);

	uint32_t number = key->failed ? KSL_MAP_NONE : ksl_map_add(known, key->items, key->count);

	key->count = 0;
	if (number == KSL_MAP_NONE || !KSL_COVER(comparing->blame, number))
		return NULL;

	struct ksl_blame_change *change = &comparing->blame.items[number];

	if (!change->kind) {
		ksl_word_part(key, &cause);
		change->kind = kind;
		change->label = ksl_texts_keep(&comparing->texts);
		change->name = cause.kind == KSL_PART_RUNNING ? kind : cause.actor.name;
	}
	return change;
}

static bool add_run(struct ksl_comparing *comparing, struct ksl_map *known, enum ksl_run run)
{
	struct ksl_blame *blame =
		ksl_blame_new(comparing->series[run], comparing->selection,
			      ksl_table_all(comparing->tables[run])->percentiles.p99, NULL);
	bool good = blame != NULL;

	for (size_t i = 0; good && i < blame->cause_count; i++) {
		struct ksl_blame_change *change = change_of(comparing, known, blame->causes[i]);

		good = change != NULL;
		if (!good)
			break;

		int64_t *time = run == KSL_BEFORE ? &change->before : &change->after;

		*time += KSL_MIN(blame->causes[i].duration, INT64_MAX - *time);
		*(run == KSL_BEFORE ? &change->share_before : &change->share_after) =
			(double)*time / (double)blame->total;
	}
	ksl_blame_free(blame);
	return good;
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

	struct ksl_map known = {0};
	bool good = add_run(comparing, &known, KSL_BEFORE) && add_run(comparing, &known, KSL_AFTER);

	if (good)
		ksl_sort(comparing->blame.items, comparing->blame.count,
			 sizeof(struct ksl_blame_change), order_by_movement);
	ksl_map_release(&known);
	return good;
}
