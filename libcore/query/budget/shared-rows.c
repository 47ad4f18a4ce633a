/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/query/budget/shared-rows.h"

#include "libcore/query/filter.h"

#include <stdlib.h>

/* All rows cost about as much as this many budgets that each take their own. */
#define BUDGETS_BEFORE_SHARING 3
/* Comparing spellings is slow, and so many mistakes are no typing errors. */
#define MOST_SUGGESTIONS 10

struct renaming {
	struct ksl_row row;
	const char *former_name;
};

struct subject {
	size_t budgets, suggestions;
	struct ksl_tested_rows all;
	KSL_ARRAY(struct renaming) renamings;
};

static bool take_all(struct subject *subject, const struct ksl_budget *budget,
		     const struct ksl_series *series, const struct ksl_selection *selection,
		     enum ksl_grouping grouping)
{
	subject->all = (struct ksl_tested_rows){.budget = budget, .takes_every_row = true};
	for (uint32_t id = 0; ksl_rows_have_former_names(grouping) && id < series->attributes.count;
	     id++) {
		const struct ksl_subject *whom = &series->attributes.items[id].subject;
		struct renaming renaming = {.former_name = ksl_former_name(series, whom)};

		if (!renaming.former_name)
			continue;
		renaming.row = ksl_group_row(
			series, grouping,
			ksl_group_of(series, grouping,
				     &(struct ksl_stored_sample){.attributes_id = id}));
		renaming.row.prio = whom->prio;
		if (!KSL_PUSH(subject->renamings, renaming))
			return false;
	}
	return ksl_tested_rows_take(&subject->all, series, selection, grouping);
}

/* A former name takes only some of a row's samples. */
static bool names_part_of_a_row(const struct subject *subject, struct ksl_tested_rows *tested)
{
	for (size_t i = 0; i < subject->renamings.count; i++) {
		struct ksl_row former = subject->renamings.items[i].row;

		former.name = subject->renamings.items[i].former_name;
		if (ksl_tested_rows_name(&former, tested) &&
		    !ksl_tested_rows_name(&subject->renamings.items[i].row, tested))
			return true;
	}
	return false;
}

static bool take_named(struct subject *subject, struct ksl_tested_rows *tested)
{
	const struct ksl_map *rows = &subject->all.rows;
	bool has_samples = false;

	tested->rows.value_size = rows->value_size;
	tested->without_row = subject->all.without_row;
	for (uint32_t i = 0; i < rows->count; i++) {
		const struct ksl_tested_row *result = ksl_map_value(rows, i);

		if (!ksl_tested_rows_name(&result->row, tested))
			continue;
		has_samples |= result->row.stats.count > 0;
		if (!ksl_tested_rows_keep(tested, result))
			return false;
	}
	if (has_samples || subject->suggestions++ >= MOST_SUGGESTIONS)
		return true;
	tested->nearest_row.typed = tested->budget->row;
	for (uint32_t i = 0; i < rows->count; i++)
		ksl_tested_rows_suggest(
			&((const struct ksl_tested_row *)ksl_map_value(rows, i))->row, tested);
	return true;
}

bool ksl_shared_rows_take(struct ksl_shared_rows *shared, struct ksl_tested_rows *tested,
			  const struct ksl_series *series, const struct ksl_selection *selection,
			  enum ksl_grouping grouping)
{
	uintptr_t key[] = {(uintptr_t)series, grouping, tested->budget->statistic,
			   tested->budget->lower};

	if (!shared || !tested->budget->row || grouping == KSL_BY_PATTERN)
		return ksl_tested_rows_take(tested, series, selection, grouping);
	shared->by_subject.value_size = sizeof(struct subject);

	struct subject *subject = ksl_map_put(&shared->by_subject, key, sizeof(key));

	if (!subject || (subject->budgets++ == BUDGETS_BEFORE_SHARING &&
			 !take_all(subject, tested->budget, series, selection, grouping)))
		return false;
	if (subject->budgets <= BUDGETS_BEFORE_SHARING || names_part_of_a_row(subject, tested))
		return ksl_tested_rows_take(tested, series, selection, grouping);
	return take_named(subject, tested);
}

void ksl_shared_rows_release(struct ksl_shared_rows *shared)
{
	for (uint32_t i = 0; i < shared->by_subject.count; i++) {
		struct subject *subject = ksl_map_value(&shared->by_subject, i);

		ksl_tested_rows_release(&subject->all);
		free(subject->renamings.items);
	}
	ksl_map_release(&shared->by_subject);
}
