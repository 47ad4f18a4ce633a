// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/load/row-list.h"

#include <stdlib.h>

/* A loss is dated before the record that follows it, so after any other of its time. */
static int compare_entries(const struct kshark_entry *a, const struct kshark_entry *b)
{
	if (a->ts != b->ts)
		return KSL_COMPARE(a->ts, b->ts);
	if (a->cpu != b->cpu)
		return KSL_COMPARE(a->cpu, b->cpu);
	if ((a->event_id < 0) != (b->event_id < 0))
		return a->event_id < 0 ? 1 : -1;
	return KSL_COMPARE(a->offset, b->offset);
}

static int compare_rows(const void *left, const void *right)
{
	return compare_entries(*(struct kshark_entry *const *)left,
			       *(struct kshark_entry *const *)right);
}

void ksl_row_list_sort(struct ksl_row_list *list)
{
	if (list->unsorted)
		ksl_sort(list->rows.items + list->rows.count - list->unsorted, list->unsorted,
			 sizeof(struct kshark_entry *), compare_rows);
	list->unsorted = 0;
}

bool ksl_row_list_add(struct ksl_row_list *list, struct kshark_entry *entry)
{
	if (!list->rows.count || entry->ts > list->latest) {
		list->latest = entry->ts;
		ksl_row_list_sort(list);
	} else {
		size_t sorted = list->rows.count - list->unsorted;

		while (sorted && compare_entries(entry, list->rows.items[sorted - 1]) < 0)
			sorted--;
		list->unsorted = list->rows.count + 1 - sorted;
	}
	if (KSL_PUSH(list->rows, entry))
		return true;
	free(entry);
	return false;
}

void ksl_row_list_release(struct ksl_row_list *list)
{
	for (size_t row = 0; row < list->rows.count; row++)
		free(list->rows.items[row]);
	free(list->rows.items);
	*list = (struct ksl_row_list){0};
}
