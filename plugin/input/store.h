/* SPDX-License-Identifier: LGPL-2.1-only */

/* A copy of a trace's events, each at an offset, so that any row of the event list is quick. */
#ifndef KSL_STORE_H
#define KSL_STORE_H

#include "libcore/base/storage.h"
#include "libcore/event/source.h"
#include "plugin/load/excerpt.h"

/* KernelShark's event id is an index into these, in the order in which the types first occur. */
struct ksl_stored_type {
	const struct ksl_event_type *type;
	/* Set for sched_switch. */
	const struct ksl_field *prev_pid, *prev_comm, *next_pid, *next_comm;
};

/* Nothing changes it once it is read, except that describing an event uses the trace. */
struct ksl_store {
	/* KernelShark may take any stream's handle for its own reader's. It finds nulls here. */
	void *host_handle[8];
	struct ksl_trace *trace;
	struct ksl_storage *storage;
	KSL_ARRAY(char) records;
	size_t count; /* of events and of losses */
	int cpus;
	KSL_ARRAY(struct ksl_gap) last_gaps; /* by start: those that no event of their CPU ends */
	KSL_ARRAY(struct ksl_stored_type) types;
	struct ksl_map comms; /* by pid, for the tasks that the file does not name */

	/* Of every `step`th event: the latest time so far, and its offset. */
	uint64_t step;
	KSL_ARRAY(int64_t) milestone_times;
	KSL_ARRAY(size_t) milestone_offsets;
};

struct ksl_stored {
	struct ksl_event event;
	int16_t id;
	size_t next; /* the offset of the following event, or records.count */
};

/* Fails for a trace that has nothing to show. */
struct ksl_store *ksl_store_read(const char *path, struct ksl_error *error);
void ksl_store_free(struct ksl_store *store);

/* For an offset that may be anything: whether it reads as an event of this CPU. */
bool ksl_store_has(const struct ksl_store *store, size_t offset, int cpu);
struct ksl_stored ksl_store_at(const struct ksl_store *store, size_t offset);
struct ksl_milestones ksl_store_milestones(const struct ksl_store *store);
/* An offset before which all events are earlier than `time`. */
size_t ksl_store_seek(const struct ksl_store *store, int64_t time);
/* For the caller to free. */
char *ksl_store_task_name(const struct ksl_store *store, int pid);

#endif
