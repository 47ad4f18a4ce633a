// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/input/store.h"

#include "libcore/event/cursor.h"
#include "libcore/event/has-events.h"

#include <stdlib.h>

/* Then come the count of lost events, if there are any, and the event's data. */
struct __attribute__((packed)) head {
	int64_t time;
	uint32_t size;
	int32_t pid;
	struct ksl_flags flags;
	int16_t id, cpu;
	uint16_t buffer : 15, follows_loss : 1;
};

/* Where a switch last gave a task's name. */
struct comm {
	size_t offset;
	const struct ksl_field *field;
};

struct loader {
	struct ksl_store *store;
	KSL_ARRAY(int) ids_plus_one;   /* by the type's index */
	KSL_ARRAY(int64_t) last_times; /* by CPU */
	int64_t latest;
	uint64_t until_milestone;
};

static const struct ksl_field *switch_field(const struct ksl_event_type *type, const char *name,
					    enum ksl_field_kind kind)
{
	const struct ksl_field *field =
		ksl_type_is(type, "sched_switch") ? ksl_type_find_field(type, name) : NULL;

	return field && field->kind == kind ? field : NULL;
}

static bool add_type(struct ksl_store *store, const struct ksl_event_type *type,
		     struct ksl_error *error)
{
	struct ksl_stored_type stored = {
		.type = type,
		.prev_pid = switch_field(type, "prev_pid", KSL_FIELD_NUMBER),
		.prev_comm = switch_field(type, "prev_comm", KSL_FIELD_TEXT),
		.next_pid = switch_field(type, "next_pid", KSL_FIELD_NUMBER),
		.next_comm = switch_field(type, "next_comm", KSL_FIELD_TEXT),
	};

	if (store->types.count == INT16_MAX)
		return KSL_FAIL(error,
				"%s has more than the %d kinds of event that KernelShark can show",
				store->trace->path, INT16_MAX);
	return KSL_PUSH(store->types, stored) || ksl_no_memory(error);
}

static bool note_comm(struct ksl_store *store, const struct ksl_event *event,
		      const struct ksl_field *pid_field, const struct ksl_field *comm_field)
{
	if (!pid_field || !comm_field)
		return true;

	int pid = (int)ksl_number(event, pid_field);
	struct comm *comm = ksl_map_put(&store->comms, &pid, sizeof(pid));

	if (comm)
		*comm = (struct comm){store->records.count, comm_field};
	return comm != NULL;
}

static void add_bytes(struct ksl_store *store, const void *bytes, size_t length)
{
	if (length)
		memcpy(store->records.items + store->records.count, bytes, length);
	store->records.count += length;
}

static bool note_milestone(struct loader *loader, int64_t time)
{
	struct ksl_store *store = loader->store;

	loader->latest = KSL_MAX(loader->latest, time);
	if (loader->until_milestone--)
		return true;
	loader->until_milestone = store->step - 1;
	return KSL_PUSH(store->milestone_times, loader->latest) &&
	       KSL_PUSH(store->milestone_offsets, store->records.count);
}

static bool add_event(struct loader *loader, const struct ksl_event *event, struct ksl_error *error)
{
	struct ksl_store *store = loader->store;

	if (!note_milestone(loader, event->time) ||
	    !KSL_COVER(loader->ids_plus_one, event->type->index) ||
	    !KSL_COVER(loader->last_times, event->cpu))
		return ksl_no_memory(error);
	loader->last_times.items[event->cpu] = event->time;

	int *id_plus_one = &loader->ids_plus_one.items[event->type->index];

	if (!*id_plus_one) {
		if (!add_type(store, event->type, error))
			return false;
		*id_plus_one = (int)store->types.count;
	}

	const struct head head = {
		.time = event->time,
		.size = event->size,
		.pid = event->pid,
		.flags = event->flags,
		.id = (int16_t)(*id_plus_one - 1),
		.cpu = event->cpu,
		.buffer = event->buffer % KSL_MAX_BUFFERS,
		.follows_loss = event->lost != 0,
	};
	const struct ksl_stored_type *type = &store->types.items[head.id];
	bool noted = note_comm(store, event, type->prev_pid, type->prev_comm) &&
		     note_comm(store, event, type->next_pid, type->next_comm);

	if (!KSL_STORE_RESERVE(store->storage, store->records,
			       store->records.count + sizeof(head) + sizeof(event->lost) +
				       event->size))
		return ksl_no_room(store->storage, error);
	add_bytes(store, &head, sizeof(head));
	add_bytes(store, &event->lost, event->lost ? sizeof(event->lost) : 0);
	add_bytes(store, event->data, event->size);
	store->count += event->lost ? 2 : 1;
	store->cpus = KSL_MAX(store->cpus, event->cpu + 1);
	return noted || ksl_no_memory(error);
}

static int by_start(const void *left, const void *right)
{
	const struct ksl_gap *a = left, *b = right;

	return KSL_COMPARE(a->start, b->start);
}

static bool keep_last_gaps(struct loader *loader, const struct ksl_cursor *cursor)
{
	struct ksl_store *store = loader->store;

	for (size_t i = 0; i < cursor->gaps.count; i++) {
		struct ksl_gap gap = cursor->gaps.items[i];

		if (gap.cpu < 0)
			continue;
		if (!KSL_COVER(loader->last_times, gap.cpu))
			return false;
		if (loader->last_times.items[gap.cpu] >= gap.end)
			continue;
		if (!KSL_PUSH(store->last_gaps, gap))
			return false;
		/* One for each CPU: without timestamps, every gap seems to be the last. */
		loader->last_times.items[gap.cpu] = INT64_MAX;
		store->cpus = KSL_MAX(store->cpus, gap.cpu + 1);
	}
	ksl_sort(store->last_gaps.items, store->last_gaps.count, sizeof(struct ksl_gap), by_start);
	return true;
}

static bool read_events(struct ksl_store *store, struct ksl_error *error)
{
	struct ksl_cursor *cursor = ksl_cursor_open(store->trace, error);
	struct loader loader = {.store = store, .latest = INT64_MIN};
	const struct ksl_event *event;
	bool ok = cursor != NULL;

	while (ok && (event = ksl_cursor_next(cursor)))
		ok = add_event(&loader, event, error);
	ok = ok && (keep_last_gaps(&loader, cursor) || ksl_no_memory(error));
	ksl_cursor_close(cursor);
	free(loader.last_times.items);
	free(loader.ids_plus_one.items);
	store->cpus = KSL_MAX(store->cpus, KSL_MAX(store->trace->cpus, 1));
	return ok;
}

struct ksl_store *ksl_store_read(const char *path, struct ksl_error *error)
{
	struct ksl_store *store = calloc(1, sizeof(*store));

	if (store)
		store->storage = ksl_storage_new(KSL_USUAL_MEMORY_LIMIT);
	if (!store || !store->storage) {
		free(store);
		ksl_no_memory(error);
		return NULL;
	}
	store->comms = KSL_MAP(struct comm);
	store->step = ksl_milestone_step();
	store->trace = ksl_trace_open(path, error);
	/* A trace without events may still have something to show. If not, this says why. */
	if (store->trace && read_events(store, error) &&
	    (store->count || ksl_trace_has_events(store->trace, false, NULL, error)))
		return store;
	ksl_store_free(store);
	return NULL;
}

void ksl_store_free(struct ksl_store *store)
{
	if (!store)
		return;
	ksl_trace_close(store->trace);
	KSL_UNSTORE(store->storage, store->records);
	ksl_storage_free(store->storage);
	ksl_map_release(&store->comms);
	free(store->last_gaps.items);
	free(store->types.items);
	free(store->milestone_times.items);
	free(store->milestone_offsets.items);
	free(store);
}

bool ksl_store_has(const struct ksl_store *store, size_t offset, int cpu)
{
	struct head head;

	if (offset > store->records.count || store->records.count - offset < sizeof(head))
		return false;
	memcpy(&head, store->records.items + offset, sizeof(head));

	size_t size = sizeof(head) + head.follows_loss * sizeof(int64_t) + head.size;

	return head.cpu == cpu && (size_t)head.id < store->types.count &&
	       size <= store->records.count - offset;
}

struct ksl_stored ksl_store_at(const struct ksl_store *store, size_t offset)
{
	struct head head;
	int64_t lost = 0;

	memcpy(&head, store->records.items + offset, sizeof(head));
	offset += sizeof(head);
	if (head.follows_loss) {
		memcpy(&lost, store->records.items + offset, sizeof(lost));
		offset += sizeof(lost);
	}
	return (struct ksl_stored){
		.event = {.time = head.time,
			  .type = store->types.items[head.id].type,
			  .data = (const uint8_t *)store->records.items + offset,
			  .size = head.size,
			  .pid = head.pid,
			  .cpu = head.cpu,
			  .buffer = head.buffer,
			  .flags = head.flags,
			  .lost = lost},
		.id = head.id,
		.next = offset + head.size,
	};
}

struct ksl_milestones ksl_store_milestones(const struct ksl_store *store)
{
	return (struct ksl_milestones){store->milestone_times.items, store->milestone_times.count,
				       store->step, true, true};
}

size_t ksl_store_seek(const struct ksl_store *store, int64_t time)
{
	size_t earlier = ksl_milestones_before(ksl_store_milestones(store), time);

	return earlier ? store->milestone_offsets.items[earlier - 1] : 0;
}

char *ksl_store_task_name(const struct ksl_store *store, int pid)
{
	const char *saved = pid == 0 ? "<idle>" : ksl_trace_task_name(store->trace, pid);
	const struct comm *comm = ksl_map_get(&store->comms, &pid, sizeof(pid));

	if (saved || !comm)
		return strdup(saved ? saved : "<...>");

	struct ksl_stored named = ksl_store_at(store, comm->offset);

	return ksl_printable(ksl_event_text(&named.event, comm->field));
}
