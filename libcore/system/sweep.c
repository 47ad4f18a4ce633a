/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/system/sweep.h"

#include "libcore/system/parts.h"

#include <stdlib.h>

/* Moves the names that are in use to a new set. Until it ends, the old one can be read. */
struct renumbering {
	struct ksl_names *old; /* NULL if the numbers stay */
	struct ksl_names kept;
};

struct ksl_sweep {
	struct ksl_system *system;
	bool *is_kept; /* by task */
	size_t living_tasks;
	struct renumbering names, rows;
};

static void renumber(struct ksl_system *system, struct renumbering *names, uint32_t *number)
{
	if (!names->old || *number >= names->old->texts.count)
		return;

	uint32_t kept = ksl_names_add(&names->kept,
				      ksl_map_key_of(ksl_map_value(&names->old->numbers, *number)));

	*number = ksl_have_memory(system, kept != KSL_MAP_NONE) ? kept : 0;
}

static void end_renumbering(struct renumbering *names)
{
	if (!names->old)
		return;
	ksl_names_release(names->old);
	*names->old = names->kept;
	*names = (struct renumbering){0};
}

void ksl_sweep_keep_task(struct ksl_sweep *sweep, uint32_t task)
{
	sweep->is_kept[task] = true;
}

void ksl_sweep_keep_subject(struct ksl_sweep *sweep, struct ksl_subject *subject)
{
	ksl_sweep_keep_task(sweep, subject->task);
	renumber(sweep->system, &sweep->names, &subject->name);
	renumber(sweep->system, &sweep->rows, &subject->row);
}

size_t ksl_sweep_most_starts(const struct ksl_sweep *sweep)
{
	return KSL_MOST_LEFT_OVER + 2 * sweep->living_tasks;
}

static int order_times(const void *a, const void *b)
{
	return KSL_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

int64_t ksl_middle_time(ksl_time_list *times)
{
	ksl_sort(times->items, times->count, sizeof(*times->items), order_times);
	return times->count ? times->items[times->count / 2] : INT64_MIN;
}

/* ---- Which tasks are over ---- */

static void keep_tasks_of_cpus(struct ksl_sweep *sweep)
{
	struct ksl_system *system = sweep->system;

	for (int number = 0; number < system->cpu_count; number++) {
		struct ksl_cpu *cpu = &system->cpus[number];

		ksl_sweep_keep_task(sweep, ksl_cpu_task(cpu));
		ksl_sweep_keep_task(sweep, cpu->previous);
		ksl_sweep_keep_task(sweep, ksl_tasks_find(&system->tasks, cpu->pid, INT64_MAX));
		for (size_t i = 0; i < cpu->interrupt_depth; i++)
			ksl_sweep_keep_subject(sweep, &cpu->interrupts[i].interrupted);
	}
}

static int64_t latest_sign_of(const struct ksl_task *task)
{
	return KSL_MAX(task->first_seen, task->last_seen);
}

static bool may_have_died_unseen(const struct ksl_sweep *sweep, uint32_t id, bool is_exiting)
{
	const struct ksl_task *task = &sweep->system->tasks.all.items[id];

	return !task->ended && !sweep->is_kept[id] && task->exiting == is_exiting &&
	       (!task->phase.since.set || task->phase.gaps_seen != sweep->system->gaps);
}

/* A gap hides deaths, and so does a trace without switches. One that is alive begins anew. */
static void end_unseen_tasks(struct ksl_sweep *sweep, bool are_exiting, size_t limit)
{
	struct ksl_tasks *tasks = &sweep->system->tasks;
	ksl_time_list times = {0};

	for (uint32_t id = 1; id < tasks->all.count; id++) {
		if (may_have_died_unseen(sweep, id, are_exiting))
			ksl_have_memory(sweep->system,
					KSL_PUSH(times, latest_sign_of(&tasks->all.items[id])));
	}
	if (times.count > limit) {
		int64_t middle = ksl_middle_time(&times);

		for (uint32_t id = 1; id < tasks->all.count; id++)
			tasks->all.items[id].ended |=
				may_have_died_unseen(sweep, id, are_exiting) &&
				latest_sign_of(&tasks->all.items[id]) <= middle;
	}
	free(times.items);
}

static void keep_living_tasks(struct ksl_sweep *sweep)
{
	struct ksl_system *system = sweep->system;

	for (uint32_t id = 1; id < system->tasks.all.count; id++) {
		struct ksl_task *task = &system->tasks.all.items[id];

		sweep->living_tasks += !task->ended;
		/* Further events of its last instant are its own. */
		if (!task->ended || task->last_seen == system->now)
			ksl_sweep_keep_task(sweep, id);
		if (sweep->is_kept[id] || !ksl_phase_of(system, id)->since.set)
			continue;
		KSL_TELL(system, phase_dropped, id, KSL_DROP_NEVER_ENDS);
		task->phase = (struct ksl_task_phase){.kind = KSL_PHASE_UNKNOWN,
						      .gaps_seen = system->gaps};
	}
}

/* ---- The sweep ---- */

static void keep_attributes(struct ksl_sweep *sweep, struct ksl_series *series)
{
	ksl_map_release(&series->attribute_ids);
	for (size_t i = 0; i < series->attributes.count; i++) {
		struct ksl_attributes *attributes = &series->attributes.items[i];

		ksl_sweep_keep_subject(sweep, &attributes->subject);
		series->out_of_memory |= ksl_series_add_attributes(series, attributes) != i;
	}
}

static void sweep_listener(struct ksl_sweep *sweep, struct ksl_listener *listener)
{
	if (listener->kind->has_endless_rows)
		sweep->rows.old = &listener->series->rows;
	if (listener->kind->sweep)
		listener->kind->sweep(listener, sweep);
	for (size_t i = 0; i < KSL_MAX_OUTPUTS && listener->outputs[i]; i++)
		keep_attributes(sweep, listener->outputs[i]);
	end_renumbering(&sweep->rows);
}

static void forget_tasks(struct ksl_sweep *sweep)
{
	struct ksl_system *system = sweep->system;

	for (uint32_t id = 1; id < system->tasks.all.count; id++) {
		struct ksl_task *task = &system->tasks.all.items[id];

		if (sweep->is_kept[id]) {
			renumber(system, &sweep->names, &task->name);
			renumber(system, &sweep->names, &task->phase.name);
		} else {
			KSL_TELL(system, task_forgotten, id);
		}
	}
	ksl_tasks_keep_only(&system->tasks, sweep->is_kept);
}

void ksl_system_sweep(struct ksl_system *system)
{
	struct ksl_sweep sweep = {.system = system,
				  .is_kept = ksl_array_new(system->tasks.all.count, sizeof(bool)),
				  .names.old = &system->tasks.names};

	if (!ksl_have_memory(system, sweep.is_kept))
		return;
	/* As the first, this keeps its numbers. */
	ksl_sweep_keep_subject(&sweep, &(struct ksl_subject){.task = KSL_NO_TASK});
	keep_tasks_of_cpus(&sweep);
	end_unseen_tasks(&sweep, true, KSL_FEW_LEFT_OVER);
	end_unseen_tasks(&sweep, false, KSL_MOST_LEFT_OVER);
	keep_living_tasks(&sweep);
	for (size_t i = 0; i < system->listeners.count; i++)
		sweep_listener(&sweep, &system->listeners.items[i]);
	forget_tasks(&sweep);
	end_renumbering(&sweep.names);
	free(sweep.is_kept);
}
