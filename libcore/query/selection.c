// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/selection.h"

#include "libcore/base/text.h"
#include "libcore/base/utf8.h"

#include <stdlib.h>
#include <string.h>

struct ksl_selection *ksl_selection_new(void)
{
	struct ksl_selection *selection = calloc(1, sizeof(*selection));

	if (selection)
		ksl_selection_set_range(selection, INT64_MIN, INT64_MAX);
	return selection;
}

struct ksl_selection *ksl_selection_copy(const struct ksl_selection *selection)
{
	struct ksl_selection *copy = ksl_selection_new();
	bool copied = true;

	if (!copy || !selection)
		return copy;
	*copy = *selection;
	memset(&copy->tasks, 0, sizeof(copy->tasks));
	memset(&copy->rows, 0, sizeof(copy->rows));
	memset(&copy->cpus, 0, sizeof(copy->cpus));
	for (size_t i = 0; copied && i < selection->tasks.count; i++)
		copied = ksl_selection_add_task(copy, selection->tasks.items[i]);
	for (size_t i = 0; copied && i < selection->rows.count; i++)
		copied = ksl_selection_add_row(copy, selection->rows.items[i]);
	for (size_t i = 0; copied && i < selection->cpus.count; i++)
		copied = ksl_selection_add_cpu(copy, selection->cpus.items[i]);
	if (copied)
		return copy;
	ksl_selection_free(copy);
	return NULL;
}

void ksl_selection_free(struct ksl_selection *selection)
{
	if (!selection)
		return;
	ksl_strings_release(&selection->tasks);
	ksl_strings_release(&selection->rows);
	free(selection->cpus.items);
	free(selection);
}

bool ksl_selection_add_task(struct ksl_selection *selection, const char *task)
{
	return ksl_strings_adopt(&selection->tasks, strdup(task));
}

bool ksl_selection_add_row(struct ksl_selection *selection, const char *row)
{
	return ksl_strings_adopt(&selection->rows, strdup(row));
}

bool ksl_selection_add_cpu(struct ksl_selection *selection, int cpu)
{
	return KSL_PUSH(selection->cpus, cpu);
}

void ksl_selection_set_realtime(struct ksl_selection *selection, bool only)
{
	selection->realtime = only;
}

void ksl_selection_set_range(struct ksl_selection *selection, int64_t from, int64_t to)
{
	selection->from = from;
	selection->to = to;
}

void ksl_selection_set_row(struct ksl_selection *selection, const struct ksl_row *row)
{
	selection->one_row = row && row->key != KSL_ALL_ROWS;
	if (row) {
		selection->row_grouping = row->grouping;
		selection->row_key = row->key;
	}
}

const struct ksl_selection *ksl_selection_or_all(const struct ksl_selection *selection)
{
	static const struct ksl_selection all = {.from = INT64_MIN, .to = INT64_MAX};

	return selection ? selection : &all;
}

bool ksl_selection_narrows(const struct ksl_selection *selection)
{
	return selection &&
	       (selection->tasks.count || selection->rows.count || selection->cpus.count ||
		selection->realtime || selection->from != INT64_MIN || selection->to != INT64_MAX);
}

static bool same_strings(const struct ksl_strings *a, const struct ksl_strings *b)
{
	bool same = a->count == b->count;

	for (size_t i = 0; same && i < a->count; i++)
		same = strcmp(a->items[i], b->items[i]) == 0;
	return same;
}

struct ksl_selection ksl_selection_beyond(const struct ksl_selection *selection,
					  const struct ksl_selection *done)
{
	struct ksl_selection left = *ksl_selection_or_all(selection);

	if (!done)
		return left;
	if (same_strings(&left.tasks, &done->tasks))
		left.tasks.count = 0;
	if (same_strings(&left.rows, &done->rows))
		left.rows.count = 0;
	if (left.cpus.count && left.cpus.count == done->cpus.count &&
	    memcmp(left.cpus.items, done->cpus.items, left.cpus.count * sizeof(int)) == 0)
		left.cpus.count = 0;
	left.realtime &= !done->realtime;
	left.from = left.from == done->from ? INT64_MIN : left.from;
	left.to = left.to == done->to ? INT64_MAX : left.to;
	return left;
}

static bool is_pid(const char *text, int pid)
{
	return pid != KSL_NO_PID && text[0] && !text[strspn(text, "0123456789")] &&
	       strtoll(text, NULL, 10) == pid;
}

bool ksl_pid_matches(const char *pattern, const char *name, int pid)
{
	size_t length = strlen(name);

	return is_pid(pattern, pid) ||
	       (strncmp(pattern, name, length) == 0 && pattern[length] == '-' &&
		is_pid(pattern + length + 1, pid));
}

bool ksl_name_matches(const char *pattern, const char *name, int pid)
{
	/* Names may hold brackets and backslashes, so the plain reading counts too. */
	return strcmp(pattern, name) == 0 || ksl_pid_matches(pattern, name, pid) ||
	       ksl_glob_matches(pattern, name);
}

bool ksl_selection_has_task(const struct ksl_selection *selection, int pid, const char *name)
{
	for (size_t i = 0; pid != KSL_NO_PID && i < selection->tasks.count; i++) {
		if (ksl_name_matches(selection->tasks.items[i], name ? name : "", pid))
			return true;
	}
	return !selection->tasks.count;
}

bool ksl_selection_has_row(const struct ksl_selection *selection, const char *name)
{
	for (size_t i = 0; i < selection->rows.count; i++) {
		if (ksl_name_matches(selection->rows.items[i], name, KSL_NO_PID))
			return true;
	}
	return !selection->rows.count;
}

bool ksl_selection_has_cpu(const struct ksl_selection *selection, int cpu)
{
	for (size_t i = 0; i < selection->cpus.count; i++) {
		if (selection->cpus.items[i] == cpu)
			return true;
	}
	return !selection->cpus.count;
}
