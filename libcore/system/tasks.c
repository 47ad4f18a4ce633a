// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/system/tasks.h"

#include <stdlib.h>

#define PID_TABLE_SIZE ((KSL_PID_LIMIT + 1) * sizeof(uint32_t))

static bool is_pid(int64_t pid)
{
	return pid > 0 && pid <= KSL_PID_LIMIT;
}

/* It counts as ended, so that a pid that was never seen needs no test of its own. */
static const struct ksl_task nobody = {.pid = KSL_NO_PID,
				       .prio = KSL_NO_PRIO,
				       .ended = true,
				       .phase.kind = KSL_PHASE_UNKNOWN,
				       .unsure_at = INT64_MIN,
				       .vanished_at = INT64_MIN};

bool ksl_tasks_init(struct ksl_tasks *tasks)
{
	*tasks = (struct ksl_tasks){.latest_by_pid = ksl_sparse_new(PID_TABLE_SIZE),
				    .prio_times = KSL_MAP(uint64_t)};
	return tasks->latest_by_pid && KSL_PUSH(tasks->all, nobody) &&
	       ksl_names_add(&tasks->names, ksl_text_of("(no task)")) == 0;
}

void ksl_own_tasks(struct ksl_contents *contents, struct ksl_tasks *tasks)
{
	const uint32_t *latest = tasks->latest_by_pid;

	KSL_OWN_ARRAY(contents, tasks->all);
	KSL_OWN_ARRAY(contents, tasks->unused);
	ksl_own_sparse(contents, &tasks->latest_by_pid, 0, PID_TABLE_SIZE);
	for (size_t i = 0; tasks->latest_by_pid && i < tasks->all.count; i++) {
		int32_t pid = tasks->all.items[i].pid;

		if (is_pid(pid))
			tasks->latest_by_pid[pid] = latest[pid];
	}
	ksl_own_map(contents, &tasks->prio_times);
	ksl_own_names(contents, &tasks->names);
}

uint32_t ksl_tasks_begin(struct ksl_tasks *tasks, int64_t pid, int64_t time)
{
	if (!is_pid(pid))
		return KSL_NO_TASK;

	struct ksl_task task = {
		.pid = (int32_t)pid,
		.prio = KSL_NO_PRIO,
		.earlier = tasks->latest_by_pid[pid],
		.first_seen = time,
		.unsure_at = INT64_MIN,
		.vanished_at = INT64_MIN,
		.phase.kind = KSL_PHASE_UNKNOWN,
	};

	uint32_t id = tasks->unused.count ? tasks->unused.items[--tasks->unused.count]
					  : (uint32_t)tasks->all.count;

	if (id == tasks->all.count && !KSL_PUSH(tasks->all, nobody)) {
		tasks->out_of_memory = true;
		return KSL_NO_TASK;
	}
	tasks->all.items[id] = task;
	tasks->all.items[task.earlier].ended = true;
	return tasks->latest_by_pid[pid] = id;
}

void ksl_tasks_change_pid(struct ksl_tasks *tasks, int64_t old_pid, int64_t pid)
{
	if (!is_pid(old_pid) || !is_pid(pid) || old_pid == pid || !tasks->latest_by_pid[old_pid])
		return;

	uint32_t moved = tasks->latest_by_pid[old_pid];
	struct ksl_task *task = &tasks->all.items[moved];

	tasks->latest_by_pid[old_pid] = task->earlier;
	task->earlier = tasks->latest_by_pid[pid];
	tasks->all.items[task->earlier].ended = true;
	tasks->latest_by_pid[pid] = moved;
	task->pid = (int32_t)pid;
	task->ended = false;
}

bool ksl_tasks_weigh_prio(struct ksl_tasks *tasks, uint32_t task, int16_t prio, uint64_t weight)
{
	uint32_t key[] = {task, (uint32_t)prio};
	uint64_t *held = ksl_map_put(&tasks->prio_times, key, sizeof(key));

	if (held)
		*held += weight;
	return held != NULL;
}

void ksl_tasks_change_prio(struct ksl_tasks *tasks, uint32_t task, int16_t prio)
{
	struct ksl_task *changed = &tasks->all.items[task];

	if (changed->prio != KSL_NO_PRIO && changed->last_seen > changed->prio_since)
		tasks->out_of_memory |= !ksl_tasks_weigh_prio(
			tasks, task, changed->prio,
			(uint64_t)changed->last_seen - (uint64_t)changed->prio_since);
	changed->prio = prio;
	changed->prio_since = changed->last_seen;
}

uint64_t ksl_tasks_time_at_prio(const struct ksl_tasks *tasks, uint32_t task, int16_t prio)
{
	uint32_t key[] = {task, (uint32_t)prio};
	const uint64_t *held = ksl_map_get(&tasks->prio_times, key, sizeof(key));

	return held ? *held : 0;
}

void ksl_tasks_rename(struct ksl_tasks *tasks, uint32_t task, struct ksl_text comm)
{
	struct ksl_task *renamed = &tasks->all.items[task];

	memset(renamed->comm, 0, sizeof(renamed->comm));
	memcpy(renamed->comm, comm.bytes, KSL_MIN(comm.length, sizeof(renamed->comm)));
	comm.length = strnlen(comm.bytes, KSL_MIN(comm.length, KSL_LONGEST_COMM));

	uint32_t name = comm.length ? ksl_names_add(&tasks->names, comm) : 0;

	if (name == KSL_MAP_NONE)
		tasks->out_of_memory = true;
	else
		renamed->name = name;
}

static uint32_t first_kept(const struct ksl_tasks *tasks, const bool *is_kept, uint32_t task)
{
	while (task && !is_kept[task])
		task = tasks->all.items[task].earlier;
	return task;
}

static void unlink_others(struct ksl_tasks *tasks, const bool *is_kept)
{
	for (uint32_t id = 1; id < tasks->all.count; id++) {
		struct ksl_task *task = &tasks->all.items[id];

		if (is_pid(task->pid) && tasks->latest_by_pid[task->pid] == id)
			tasks->latest_by_pid[task->pid] = first_kept(tasks, is_kept, id);
		if (is_kept[id]) {
			task->earlier = first_kept(tasks, is_kept, task->earlier);
			task->parent = is_kept[task->parent] ? task->parent : KSL_NO_TASK;
		}
	}
	for (uint32_t entry = (uint32_t)tasks->prio_times.count; entry--;) {
		uint32_t task;

		memcpy(&task, ksl_map_key_of(ksl_map_value(&tasks->prio_times, entry)).bytes,
		       sizeof(task));
		if (!is_kept[task])
			ksl_map_remove(&tasks->prio_times, entry);
	}
}

void ksl_tasks_keep_only(struct ksl_tasks *tasks, const bool *is_kept)
{
	unlink_others(tasks, is_kept);
	while (tasks->all.count > 1 && !is_kept[tasks->all.count - 1])
		tasks->all.count--;
	tasks->unused.count = 0;
	for (uint32_t id = (uint32_t)tasks->all.count - 1; id; id--) {
		if (is_kept[id])
			continue;
		tasks->all.items[id] = nobody;
		tasks->out_of_memory |= !KSL_PUSH(tasks->unused, id);
	}
}

bool ksl_tasks_finish(struct ksl_tasks *tasks, const struct ksl_trace *trace)
{
	for (uint32_t id = 1; id < tasks->all.count; id++) {
		struct ksl_task *task = &tasks->all.items[id];
		const char *saved = task->name ? NULL : ksl_trace_task_name(trace, task->pid);

		ksl_tasks_change_prio(tasks, id, task->prio);
		if (!task->name)
			task->name =
				ksl_names_add(&tasks->names, ksl_text_of(saved ? saved : "<...>"));
		if (task->name == KSL_MAP_NONE)
			return false;
	}
	return !tasks->out_of_memory;
}

uint32_t ksl_tasks_find(const struct ksl_tasks *tasks, int64_t pid, int64_t time)
{
	uint32_t task = is_pid(pid) ? tasks->latest_by_pid[pid] : KSL_NO_TASK;

	while (tasks->all.items[task].earlier && tasks->all.items[task].first_seen > time)
		task = tasks->all.items[task].earlier;
	return task;
}
