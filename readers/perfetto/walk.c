// SPDX-License-Identifier: LGPL-2.1-only

/*
 * A lane for each CPU. It merges the bundles that overlap in time, and follows the running task,
 * which compact events leave out.
 */
#include "libcore/event/flags.h"
#include "libcore/event/record.h"
#include "readers/perfetto/file.h"
#include "readers/scan.h"

#include <stdlib.h>

#define MAX_OPEN_BUNDLES 64 /* of one CPU */
#define MAX_OPEN_BYTES ((size_t)128 << 20)
#define LARGEST_KEPT_BUNDLE (256 << 10)
#define NO_EVENT INT64_MAX

/* At one time they come in this order. */
enum list { PLAIN, WAKINGS, SWITCHES, LISTS };

/* The records that the table gives these two events. */
struct switch_record {
	struct ksl_pf_comm prev_comm;
	int64_t prev_pid, prev_prio, prev_state;
	struct ksl_pf_comm next_comm;
	int64_t next_pid, next_prio;
};

struct waking_record {
	struct ksl_pf_comm comm;
	int64_t pid, prio, target_cpu;
};

struct open_bundle {
	const struct ksl_pf_entry *entry;
	struct ksl_buffer bytes;
	struct ksl_pf_bundle bundle; /* its columns are used up as it is read */
	struct ksl_pf_addresses addresses;
	int64_t times[LISTS]; /* of each list's next event */
	uint32_t taken[LISTS];
};

struct running {
	struct ksl_pf_comm comm;
	int32_t pid, prio, previous_pid;
};

struct lane {
	struct ksl_lane base;
	struct walk *walk;
	size_t next_entry, end_entry;
	int64_t next_entry_time;
	/* Those past `open_count` only keep their memory for later. */
	KSL_ARRAY(struct open_bundle) open;
	size_t open_count;
	struct running running;
	struct ksl_range gap; /* before its next event, if `has_gap` */
	bool has_gap;
	struct ksl_buffer record;
	union {
		struct switch_record change;
		struct waking_record waking;
	};
};

struct walk {
	struct ksl_pf_file *file;
	struct ksl_cursor *cursor;
	struct ksl_flag_codes flag_codes;
	const struct ksl_event_type *switch_type, *waking_type;
	uint64_t bytes_read;
	size_t open_bytes;
	KSL_ARRAY(struct lane) lanes;
};

/* ---- Bundles ---- */

/* The columns were counted as the file was opened. One that has changed since reads as zeros. */
static inline uint64_t take_number(struct open_bundle *open, enum ksl_pf_column column)
{
	uint64_t number = 0;

	ksl_take_varint(&open->bundle.columns[column], &number);
	return number;
}

static inline void take_time(struct open_bundle *open, enum list list)
{
	struct ksl_text *column =
		&open->bundle.columns[list == SWITCHES ? KSL_PF_SWITCH_TIME : KSL_PF_WAKING_TIME];
	uint64_t delta;

	if (!ksl_take_varint(column, &delta) ||
	    __builtin_add_overflow(open->times[list], delta, &open->times[list]))
		open->times[list] = NO_EVENT;
}

static inline void find_plain_time(struct open_bundle *open)
{
	open->times[PLAIN] = open->taken[PLAIN] < open->bundle.events.count
				     ? open->bundle.events.items[open->taken[PLAIN]].time
				     : NO_EVENT;
}

static inline void step(struct open_bundle *open, enum list list)
{
	open->taken[list]++;
	if (list == PLAIN)
		find_plain_time(open);
	else
		take_time(open, list);
}

static void skip_event(struct open_bundle *open, enum list list)
{
	int first = list == SWITCHES ? KSL_PF_SWITCH_STATE : KSL_PF_WAKING_PID;
	int end = list == SWITCHES ? KSL_PF_WAKING_TIME : KSL_PF_COLUMNS;

	for (int column = first; list != PLAIN && column < end; column++)
		take_number(open, (enum ksl_pf_column)column);
	step(open, list);
}

static void add_gap(struct lane *lane, struct ksl_range gap)
{
	lane->gap = lane->has_gap ? (struct ksl_range){KSL_MIN(lane->gap.from, gap.from),
						       KSL_MAX(lane->gap.to, gap.to)}
				  : gap;
	lane->has_gap = true;
}

static void add_damage(struct lane *lane, struct ksl_range span, const char *problem)
{
	ksl_cursor_warn(lane->walk->cursor, KSL_DAMAGE, "some events cannot be read: %s", problem);
	add_gap(lane, (struct ksl_range){KSL_MIN(lane->base.event.time, span.from), span.to});
}

/* Returns NULL, or why it could not. */
static const char *open_entry(struct lane *lane, const struct ksl_pf_entry *entry)
{
	struct walk *walk = lane->walk;
	const struct ksl_pf_file *file = walk->file;

	if (lane->open_count == MAX_OPEN_BUNDLES || walk->open_bytes + entry->size > MAX_OPEN_BYTES)
		return "over 64 bundles of a CPU, or 128 MiB of all, overlap in time, which are the limits";
	if (!KSL_COVER(lane->open, lane->open_count))
		return "out of memory";

	struct open_bundle *open = &lane->open.items[lane->open_count];
	const char *problem =
		KSL_RESERVE(open->bytes, entry->size)
			? ksl_read_at(entry->is_unpacked ? fileno(file->unpacked) : file->fd,
				      open->bytes.items, entry->size, entry->offset)
			: "out of memory";

	if (problem)
		return problem;
	if (!ksl_pf_bundle_parse(&open->bundle, (struct ksl_text){open->bytes.items, entry->size}))
		return "the file has changed since it was opened";
	open->entry = entry;
	open->addresses = ksl_pf_addresses_of(&file->symbols, entry->symbol_table, entry->pass);
	memset(open->times, 0, sizeof(open->times));
	memset(open->taken, 0, sizeof(open->taken));
	find_plain_time(open);
	take_time(open, WAKINGS);
	take_time(open, SWITCHES);
	walk->open_bytes += entry->size;
	lane->open_count++;
	return NULL;
}

static void go_to_entry(struct lane *lane, size_t index)
{
	lane->next_entry = index;
	lane->next_entry_time = index < lane->end_entry
					? lane->walk->file->entries.items[index].span.from
					: NO_EVENT;
}

static void open_next_entry(struct lane *lane)
{
	const struct ksl_pf_entry *entry = &lane->walk->file->entries.items[lane->next_entry];
	const char *problem = entry->is_left_out ? NULL : open_entry(lane, entry);

	if (entry->follows_gap && !entry->is_left_out)
		add_gap(lane, entry->gap);
	if (problem)
		add_damage(lane, entry->span, problem);
	lane->walk->bytes_read += entry->size;
	go_to_entry(lane, lane->next_entry + 1);
}

static void release_bundle(struct open_bundle *open)
{
	ksl_buffer_release(&open->bytes);
	ksl_pf_bundle_release(&open->bundle);
}

static void close_bundle(struct lane *lane, size_t index)
{
	struct open_bundle *all = lane->open.items, closed = all[index];

	lane->walk->open_bytes -= closed.entry->size;
	if (closed.entry->size > LARGEST_KEPT_BUNDLE) {
		release_bundle(&closed);
		closed = (struct open_bundle){0};
	}
	memmove(all + index, all + index + 1, (--lane->open_count - index) * sizeof(*all));
	all[lane->open_count] = closed;
}

/* ---- Events ---- */

static void set_running(struct running *running, int64_t pid, int64_t prio, struct ksl_pf_comm comm)
{
	*running = (struct running){comm, (int32_t)pid, (int32_t)prio, running->pid};
}

static void forget_running(struct running *running)
{
	*running = (struct running){
		.pid = KSL_NO_PID, .prio = KSL_NO_PRIO, .previous_pid = KSL_NO_PID};
}

static inline bool take_name(struct open_bundle *open, enum ksl_pf_column column,
			     struct ksl_pf_comm *comm)
{
	uint64_t index = take_number(open, column);

	if (index >= open->bundle.names.count)
		return false;
	*comm = open->bundle.names.items[index];
	return true;
}

static inline bool take_switch(struct lane *lane, struct open_bundle *open)
{
	struct switch_record *record = &lane->change;
	struct ksl_event *event = &lane->base.event;

	record->prev_comm = lane->running.comm;
	record->prev_pid = event->pid = lane->running.pid;
	record->prev_prio = lane->running.prio;
	record->prev_state = (int64_t)take_number(open, KSL_PF_SWITCH_STATE);
	record->next_pid = (int32_t)take_number(open, KSL_PF_SWITCH_PID);
	record->next_prio = (int32_t)take_number(open, KSL_PF_SWITCH_PRIO);
	if (!take_name(open, KSL_PF_SWITCH_NAME, &record->next_comm) || record->next_pid < 0)
		return false;
	set_running(&lane->running, record->next_pid, record->next_prio, record->next_comm);
	event->type = lane->walk->switch_type;
	event->data = (const uint8_t *)record;
	event->size = sizeof(*record);
	return event->type;
}

static inline bool take_waking(struct lane *lane, struct open_bundle *open)
{
	struct waking_record *record = &lane->waking;
	struct ksl_event *event = &lane->base.event;

	record->pid = (int32_t)take_number(open, KSL_PF_WAKING_PID);
	record->target_cpu = (int32_t)take_number(open, KSL_PF_WAKING_CPU);
	record->prio = (int32_t)take_number(open, KSL_PF_WAKING_PRIO);
	if (open->bundle.columns[KSL_PF_WAKING_FLAGS].length)
		event->flags = ksl_flags_decode(&lane->walk->flag_codes,
						(uint8_t)take_number(open, KSL_PF_WAKING_FLAGS), 0);
	event->pid = lane->running.pid;
	event->type = lane->walk->waking_type;
	event->data = (const uint8_t *)record;
	event->size = sizeof(*record);
	return take_name(open, KSL_PF_WAKING_NAME, &record->comm) && event->type;
}

/* An event may still come from the task that has just been switched out. */
static void see_pid(struct lane *lane, int32_t pid)
{
	struct running *running = &lane->running;

	if (pid == KSL_NO_PID || pid == running->pid || pid == running->previous_pid)
		return;

	const char *name = ksl_trace_task_name(lane->walk->file->trace, pid);

	set_running(running, pid, KSL_NO_PRIO, ksl_pf_comm_of(ksl_text_of(name ? name : "")));
}

static int64_t number_in(const struct ksl_event *event, const char *field)
{
	return ksl_number(event, ksl_type_find_field(event->type, field));
}

/* The next compact switch must name the task, and give its priority, as they are by then. */
static void follow_running(struct lane *lane, uint32_t type_id)
{
	const struct ksl_event *event = &lane->base.event;
	struct running *running = &lane->running;
	struct switch_record change;

	if (type_id == KSL_PF_SWITCH) {
		memcpy(&change, event->data, sizeof(change));
		set_running(running, KSL_MAX((int32_t)change.next_pid, KSL_NO_PID),
			    change.next_prio, change.next_comm);
	} else if (type_id == KSL_PF_INHERIT && number_in(event, "pid") == running->pid) {
		running->prio = (int32_t)number_in(event, "newprio");
	} else if (type_id == KSL_PF_SET_PRIORITY && number_in(event, "thread") == running->pid) {
		running->prio = (int32_t)number_in(event, "new_prio");
	} else if (type_id == KSL_PF_RENAME && (!ksl_type_find_field(event->type, "pid") ||
						number_in(event, "pid") == running->pid)) {
		running->comm = ksl_pf_comm_of(
			ksl_event_text(event, ksl_type_find_field(event->type, "newcomm")));
	}
}

static bool take_plain(struct lane *lane, const struct open_bundle *open)
{
	const struct ksl_pf_plain_event *plain = &open->bundle.events.items[open->taken[PLAIN]];
	const struct ksl_pf_type *type = ksl_pf_type_of(&lane->walk->file->types, plain);
	struct ksl_event *event = &lane->base.event;

	if (!type || !ksl_pf_write_record(type, plain, &open->addresses, &lane->record))
		return false;
	see_pid(lane, plain->pid);
	event->pid = plain->pid == KSL_NO_PID ? lane->running.pid : plain->pid;
	event->type = type->type;
	ksl_record_finish(&lane->record, event);
	follow_running(lane, plain->type_id);
	return true;
}

/* The order at one time is lost, but an event of the next task follows the switch to it. */
static bool follows_switch(const struct open_bundle *open)
{
	struct ksl_text pids = open->bundle.columns[KSL_PF_SWITCH_PID];
	uint64_t pid;

	return ksl_take_varint(&pids, &pid) &&
	       (int64_t)pid == open->bundle.events.items[open->taken[PLAIN]].pid;
}

static inline enum list next_list(const struct open_bundle *open)
{
	const int64_t *times = open->times;
	enum list list = times[WAKINGS] < times[PLAIN] ? WAKINGS : PLAIN;

	if (times[SWITCHES] == times[PLAIN] && list == PLAIN && times[PLAIN] != NO_EVENT)
		return follows_switch(open) ? SWITCHES : PLAIN;
	return times[SWITCHES] < times[list] ? SWITCHES : list;
}

static const struct ksl_event_type *next_type(const struct walk *walk,
					      const struct open_bundle *open, enum list list)
{
	if (list != PLAIN)
		return list == SWITCHES ? walk->switch_type : walk->waking_type;

	const struct ksl_pf_type *type =
		ksl_pf_type_of(&walk->file->types, &open->bundle.events.items[open->taken[PLAIN]]);

	return type ? type->type : NULL;
}

/* Each data source that asks for an event gets its own copy. */
static void skip_copies(struct lane *lane, const struct open_bundle *original)
{
	const struct ksl_event *event = &lane->base.event;

	for (size_t i = 0; i < lane->open_count; i++) {
		struct open_bundle *open = &lane->open.items[i];

		if (open->entry->sequence == original->entry->sequence)
			continue;
		for (enum list list = PLAIN; list < LISTS; list++) {
			if (open->times[list] == event->time &&
			    next_type(lane->walk, open, list) == event->type)
				skip_event(open, list);
		}
	}
}

/* Opens and closes bundles until it has found the one with the next event. NULL at the end. */
static struct open_bundle *find_next_bundle(struct lane *lane)
{
	for (;;) {
		struct open_bundle *first = NULL;
		int64_t first_time = NO_EVENT;

		for (size_t i = 0; i < lane->open_count;) {
			struct open_bundle *open = &lane->open.items[i];
			int64_t time = open->times[next_list(open)];

			if (time == NO_EVENT) {
				close_bundle(lane, i);
				continue;
			}
			first = time < first_time ? open : first;
			first_time = KSL_MIN(time, first_time);
			i++;
		}
		if (lane->next_entry == lane->end_entry || lane->next_entry_time > first_time)
			return first;
		open_next_entry(lane);
	}
}

static void report_gap(struct lane *lane)
{
	ksl_cursor_add_gap(lane->walk->cursor,
			   (struct ksl_gap){lane->base.event.cpu, lane->gap.from, lane->gap.to,
					    KSL_LOST_UNCOUNTED});
	lane->has_gap = false;
}

static bool advance(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;
	struct ksl_event *event = &base->event;

	for (;;) {
		struct open_bundle *open = lane->open.items;
		enum list list = lane->open_count == 1 ? next_list(open) : PLAIN;

		if (lane->open_count != 1 || open->times[list] >= lane->next_entry_time) {
			if (!(open = find_next_bundle(lane)))
				break;
			list = next_list(open);
		}

		int64_t time = open->times[list];

		if (lane->has_gap)
			forget_running(&lane->running);
		event->flags = (struct ksl_flags){0};

		bool is_sound = list == SWITCHES  ? take_switch(lane, open)
				: list == WAKINGS ? take_waking(lane, open)
						  : take_plain(lane, open);

		step(open, list);
		if (!is_sound) {
			add_damage(lane, (struct ksl_range){time, time}, "they are malformed");
			continue;
		}
		event->time = time;
		event->lost = lane->has_gap ? KSL_LOST_UNCOUNTED : 0;
		if (lane->has_gap) {
			lane->gap.to = lane->gap.from == INT64_MIN ? lane->gap.to
								   : KSL_MAX(lane->gap.to, time);
			report_gap(lane);
		}
		if (lane->open_count > 1)
			skip_copies(lane, open);
		return true;
	}
	if (lane->has_gap) {
		lane->gap.to = INT64_MAX;
		report_gap(lane);
	}
	return false;
}

/* ---- Places ---- */

/* The event that the lane holds, whose data follows, and then a saved_bundle for each open one. */
struct place {
	int64_t time;
	struct ksl_flags flags;
	struct running running;
	int32_t pid;
	uint32_t type, size;
	size_t next_entry;
};

struct saved_bundle {
	size_t entry;
	uint32_t taken[LISTS];
};

static bool tell(const struct ksl_lane *base, struct ksl_buffer *told)
{
	const struct lane *lane = (const struct lane *)base;
	const struct ksl_event *event = &base->event;
	struct place place = {event->time,	  event->flags, lane->running,	 event->pid,
			      event->type->index, event->size,	lane->next_entry};

	ksl_buffer_add(told, &place, sizeof(place));
	ksl_buffer_add(told, event->data, event->size);
	for (size_t i = 0; i < lane->open_count; i++) {
		const struct open_bundle *open = &lane->open.items[i];
		struct saved_bundle saved = {
			.entry = (size_t)(open->entry - lane->walk->file->entries.items)};

		memcpy(saved.taken, open->taken, sizeof(saved.taken));
		ksl_buffer_add(told, &saved, sizeof(saved));
	}
	return true;
}

static void reopen(struct lane *lane, const struct saved_bundle *saved)
{
	const struct ksl_pf_entry *entry = &lane->walk->file->entries.items[saved->entry];
	const char *problem = open_entry(lane, entry);

	if (problem) {
		add_damage(lane, entry->span, problem);
		return;
	}

	struct open_bundle *open = &lane->open.items[lane->open_count - 1];

	for (enum list list = PLAIN; list < LISTS; list++) {
		while (open->taken[list] < saved->taken[list])
			skip_event(open, list);
	}
}

static bool resume(struct ksl_lane *base)
{
	struct lane *lane = (struct lane *)base;
	struct walk *walk = lane->walk;
	struct ksl_text told = ksl_cursor_place(walk->cursor, (size_t)(lane - walk->lanes.items));
	struct place place;

	base->advance = advance;
	if (!told.length)
		return false;
	memcpy(&place, ksl_take(&told, sizeof(place)).bytes, sizeof(place));
	ksl_buffer_add(&lane->record, ksl_take(&told, place.size).bytes, place.size);
	ksl_record_finish(&lane->record, &base->event);
	base->event.time = place.time;
	base->event.flags = place.flags;
	base->event.pid = place.pid;
	base->event.type = walk->file->trace->types.items[place.type];
	lane->running = place.running;
	go_to_entry(lane, place.next_entry);
	for (struct saved_bundle saved; told.length;) {
		memcpy(&saved, ksl_take(&told, sizeof(saved)).bytes, sizeof(saved));
		reopen(lane, &saved);
	}
	return !lane->record.failed;
}

/* ---- The walk ---- */

static bool add_lanes(struct walk *walk)
{
	const struct ksl_pf_entry *entries = walk->file->entries.items;
	size_t count = walk->file->entries.count;

	for (size_t first = 0, end; first < count; first = end) {
		KSL_BISECT(end, first, count, entries[end].cpu == entries[first].cpu);

		struct lane lane = {
			.base = {.event.cpu = entries[first].cpu,
				 .advance = ksl_cursor_resumes(walk->cursor) ? resume : advance,
				 .tell = tell},
			.walk = walk,
			.end_entry = end,
		};

		forget_running(&lane.running);
		go_to_entry(&lane, first);
		if (!KSL_PUSH(walk->lanes, lane))
			return false;
	}
	for (size_t i = 0; i < walk->lanes.count; i++) {
		if (!ksl_cursor_add_lane(walk->cursor, &walk->lanes.items[i].base))
			return false;
	}
	return true;
}

static const struct ksl_event_type *type_with_id(const struct ksl_pf_file *file, uint32_t id)
{
	const struct ksl_pf_type *type = file->types.by_small_id[id];

	return type ? type->type : NULL;
}

void *ksl_pf_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error)
{
	struct ksl_pf_file *file = trace->source_data;
	struct walk *walk = malloc(sizeof(*walk));

	if (walk) {
		*walk = (struct walk){.file = file,
				      .cursor = cursor,
				      .switch_type = type_with_id(file, KSL_PF_SWITCH),
				      .waking_type = type_with_id(file, KSL_PF_WAKING)};
		ksl_flag_codes_init(&walk->flag_codes, trace->kernel);
		for (size_t i = 0; i < file->last_gaps.count; i++)
			ksl_cursor_add_gap(cursor, file->last_gaps.items[i]);
		if (add_lanes(walk))
			return walk;
		ksl_pf_end(walk);
	}
	ksl_no_memory(error);
	return NULL;
}

double ksl_pf_progress(const void *state)
{
	const struct walk *walk = state;

	return (double)walk->bytes_read / (double)walk->file->bundle_bytes;
}

void ksl_pf_end(void *state)
{
	struct walk *walk = state;

	for (size_t i = 0; i < walk->lanes.count; i++) {
		struct lane *lane = &walk->lanes.items[i];

		for (size_t at = 0; at < lane->open.count; at++)
			release_bundle(&lane->open.items[at]);
		free(lane->open.items);
		ksl_buffer_release(&lane->record);
	}
	free(walk->lanes.items);
	free(walk);
}
