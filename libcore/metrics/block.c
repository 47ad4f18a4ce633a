// SPDX-License-Identifier: LGPL-2.1-only

/* Requests have no id, so they pair by device, sector and operation. */
#include "libcore/event/describe.h"
#include "libcore/metrics/keyed.h"

#include <inttypes.h>

/* An empty request is issued at sector 0 or at all ones, and completes at all ones. */
#define NO_SECTOR (-1)
/* A completion without an issue is expected for this long from the trace's start. */
#define STARTUP_NS 1000000000
/* More than any device has in flight. */
#define MAX_APPENDS 4096

enum { DEVICE, SECTOR, LENGTH, RWBS };
enum operation { READ, WRITE, DISCARD, FLUSH, APPEND, OTHER, OPERATIONS };

struct request {
	int64_t queue; /* the device and the operation */
	int64_t sector;
	int64_t length;
};

/* What the trace has shown of the requests of one row. */
struct queue {
	bool pairs; /* one completed under the key by which it was issued */
	bool had_completion;
	int64_t last_unpaired; /* completion, or 0 */
	/* Empty requests are told apart only by their order, so one that is missing shifts the
	 * rest. */
	uint32_t empty_in_flight, empty_done; /* the latter since none was in flight */
	int64_t empty_since;
};

/* A sample that its queue may yet put in doubt. */
struct held_sample {
	struct ksl_stored_sample sample;
	struct ksl_attributes attributes;
};

struct block {
	struct ksl_keyed keyed;
	KSL_ARRAY(struct queue) queues;	   /* by row */
	KSL_ARRAY(struct request) appends; /* in flight, the oldest first */
	KSL_ARRAY(struct held_sample) held;
};

/* `rwbs` is an optional F for a flush beforehand, the operation's letter, then flags. */
static enum operation operation_of(struct ksl_text rwbs, int64_t sector, int64_t length)
{
	static const char letters[] = "RWDF";
	bool flushes = rwbs.length && rwbs.bytes[0] == 'F';
	size_t at = flushes && rwbs.length > 1;
	const char *letter = rwbs.length ? strchr(letters, rwbs.bytes[at]) : NULL;
	enum operation operation = letter ? (enum operation)(letter - letters) : OTHER;

	if (rwbs.length > at + 1 && memcmp(rwbs.bytes + at, "ZA", 2) == 0)
		return APPEND;
	/* Before 4.8 a flush was an empty write, and lost its F on the way. */
	if (!length &&
	    (flushes || (operation == WRITE && (sector == NO_SECTOR || sector == UINT32_MAX))))
		return FLUSH;
	return operation;
}

static struct request request_of(const struct ksl_binding *binding, const struct ksl_event *event)
{
	int64_t sector = ksl_bound_number(binding, event, SECTOR);
	int64_t length = (uint32_t)ksl_bound_number(binding, event, LENGTH);
	int64_t device = (uint32_t)ksl_bound_number(binding, event, DEVICE);
	enum operation operation =
		operation_of(ksl_event_text(event, &binding->fields[RWBS]), sector, length);

	return (struct request){device * OPERATIONS + operation, length ? sector : NO_SECTOR,
				length};
}

static struct ksl_label name_device(int64_t queue)
{
	int64_t device = queue / OPERATIONS;
	struct ksl_label name;

	snprintf(name.text, sizeof(name.text), "%" PRId64 ":%" PRId64,
		 device >> KSL_DEVICE_MINOR_BITS, device % (1 << KSL_DEVICE_MINOR_BITS));
	return name;
}

static void name_queue(const struct ksl_binding *binding, int64_t queue, struct ksl_buffer *name)
{
	static const char *const names[] = {"read", "write", "discard", "flush", "append", "other"};

	(void)binding;
	ksl_buffer_printf(name, "%s %s", name_device(queue).text, names[queue % OPERATIONS]);
}

/* NULL when memory runs out. */
static struct queue *queue_at(struct ksl_listener *listener, uint32_t row)
{
	struct block *block = listener->state;

	return ksl_have_memory(listener->system,
			       row != KSL_MAP_NONE && KSL_COVER(block->queues, row))
		       ? &block->queues.items[row]
		       : NULL;
}

/* Older kernels give a zone append no letters of its own. */
static bool may_be_append(struct request request)
{
	return request.length && request.queue % OPERATIONS >= APPEND;
}

/* An append is issued at its zone's start, and completes where the device put it. */
static int64_t take_append(struct block *block, struct request done)
{
	struct request *appends = block->appends.items, *best = NULL;

	for (struct request *open = appends; open && open < appends + block->appends.count;
	     open++) {
		if (open->queue == done.queue && open->length == done.length &&
		    open->sector <= done.sector && (!best || open->sector > best->sector))
			best = open;
	}
	if (!best)
		return done.sector;

	int64_t sector = best->sector;

	memmove(best, best + 1, (size_t)(appends + --block->appends.count - best) * sizeof(*best));
	return sector;
}

/* The row of a queue. The first time, its device is noted too. */
static uint32_t row_of(struct ksl_binding *binding, int64_t queue)
{
	struct ksl_series *series = binding->listener->series;
	uint32_t row = ksl_row_of_number(binding, queue, name_queue);

	if (row == series->device_of_row.count) {
		uint32_t device =
			ksl_names_add(&series->devices, ksl_text_of(name_device(queue).text));

		series->out_of_memory |=
			device == KSL_MAP_NONE || !KSL_PUSH(series->device_of_row, device);
	}
	return row;
}

static void on_issue(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct block *block = binding->listener->state;
	struct request request = request_of(binding, event);
	uint32_t row = row_of(binding, request.queue);
	struct queue *queue = queue_at(binding->listener, row);
	struct ksl_start start = {.mark = ksl_mark_at(event),
				  .subject = ksl_subject_at(binding->listener->system, event, row),
				  .value = request.length};
	bool shares_key = !request.length || may_be_append(request);

	if (queue && !request.length && !queue->empty_in_flight++) {
		queue->empty_since = event->time;
		queue->empty_done = 0;
	}
	if (may_be_append(request) && block->appends.count < MAX_APPENDS)
		ksl_have_memory(binding->listener->system, KSL_PUSH(block->appends, request));
	start.subject.needs_all_cpus = shares_key;
	ksl_starts_key(ksl_starts_of(binding), request.queue, request.sector);

	const struct ksl_start *replaced =
		shares_key ? NULL : ksl_starts_find(ksl_starts_of(binding));

	if (replaced)
		ksl_drop_now(binding->listener->series, replaced, KSL_DROP_REISSUED);
	ksl_starts_open(ksl_starts_of(binding), binding->listener->series,
			shares_key ? KSL_QUEUE : KSL_RENEW, start);
}

static bool take_request(struct ksl_binding *binding, struct request request,
			 struct ksl_start *start)
{
	if (may_be_append(request))
		request.sector = take_append(binding->listener->state, request);
	ksl_starts_key(ksl_starts_of(binding), request.queue, request.sector);
	if (!ksl_starts_take(ksl_starts_of(binding), start))
		return false;

	struct queue *queue = queue_at(binding->listener, start->subject.row);

	if (queue && !request.length) {
		queue->empty_in_flight--;
		queue->empty_done++;
	}
	return true;
}

/* One that has a key of its own stays until it is issued again, since that may never happen. */
static void on_requeue(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct request request = request_of(binding, event);
	struct ksl_start withdrawn;

	if (!request.length || may_be_append(request))
		take_request(binding, request, &withdrawn);
}

/*
 * The write that asked for a flush completes a second time, empty, once that flush is done. Old
 * kernels log nothing else of it.
 */
static void end_unlogged_flushes(struct ksl_binding *binding, struct request write)
{
	struct request flush = {write.queue - WRITE + FLUSH, NO_SECTOR, 0};
	const struct queue *flushes = queue_at(binding->listener, row_of(binding, flush.queue));

	if (!flushes || flushes->had_completion)
		return;
	for (struct ksl_start start; take_request(binding, flush, &start);)
		ksl_drop_start(binding->listener->series, &start, start.mark.time,
			       KSL_DROP_NEVER_ENDS);
}

static void on_complete(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct request done = request_of(binding, event);
	struct ksl_start start;
	bool is_paired = take_request(binding, done, &start);

	if (!is_paired && !done.length && done.queue % OPERATIONS == WRITE) {
		end_unlogged_flushes(binding, done);
		return;
	}

	uint32_t row = row_of(binding, done.queue);
	struct queue *queue = queue_at(binding->listener, row);

	if (!queue)
		return;
	queue->had_completion = true;
	queue->pairs |= is_paired;
	if (!is_paired) {
		bool is_early = (uint64_t)event->time - (uint64_t)binding->listener->system->start <
				STARTUP_NS;

		queue->last_unpaired = event->time;
		ksl_series_drop(binding->listener->series, (struct ksl_mark){0}, ksl_mark_at(event),
				(struct ksl_subject){.row = row, .prio = KSL_NO_PRIO},
				is_early ? KSL_DROP_START_OUTSIDE : KSL_DROP_NO_START);
	} else if (done.length < start.value) {
		start.value -= done.length;
		ksl_starts_key(ksl_starts_of(binding), done.queue,
			       (int64_t)((uint64_t)done.sector + (uint64_t)done.length));
		ksl_starts_open(ksl_starts_of(binding), binding->listener->series, KSL_RENEW,
				start);
	} else {
		ksl_series_add(binding->listener->series, start.mark, ksl_mark_at(event),
			       start.subject);
	}
}

/* One lost completion would otherwise shift every later request in its queue. */
static void gap_ended(struct ksl_listener *listener, int cpu)
{
	struct block *block = listener->state;

	ksl_keyed_forget(listener, cpu);
	block->appends.count = 0;
	for (size_t row = 0; row < block->queues.count; row++)
		block->queues.items[row].empty_in_flight = 0;
}

/* Several have completed since the queue was last empty, so each may have taken another's issue. */
static bool is_shifted(const struct queue *queue)
{
	return queue->empty_in_flight && queue->empty_done > 1;
}

static bool is_of_shifted_queue(const struct ksl_series *series,
				const struct ksl_stored_sample *sample, const void *context)
{
	const struct ksl_subject *subject = ksl_subject_of(series, sample);
	const struct queue *queue = &((const struct block *)context)->queues.items[subject->row];

	return is_shifted(queue) && sample->end - sample->duration >= queue->empty_since;
}

static void give_back_held(struct block *block, struct ksl_series *series)
{
	for (size_t i = 0; i < block->held.count; i++) {
		struct held_sample *held = &block->held.items[i];

		held->sample.attributes_id = ksl_series_add_attributes(series, &held->attributes);
		series->out_of_order = true;
		series->out_of_memory |= held->sample.attributes_id == KSL_MAP_NONE ||
					 !KSL_STORE(series->storage, series->samples, held->sample);
	}
	block->held.count = 0;
}

/* Only a queue that empties shows that it was not shifted. */
static void prepare_take(struct ksl_listener *listener, bool is_last)
{
	struct block *block = listener->state;
	struct ksl_series *series = listener->series;
	size_t given = 0;

	give_back_held(block, series);
	if (is_last || listener->system->out_of_memory || series->out_of_memory)
		return;
	for (size_t i = 0; i < series->samples.count; i++) {
		struct ksl_stored_sample sample = series->samples.items[i];
		struct held_sample held = {sample, series->attributes.items[sample.attributes_id]};
		const struct queue *queue = &block->queues.items[held.attributes.subject.row];

		if (queue->empty_in_flight && sample.end - sample.duration >= queue->empty_since &&
		    block->held.count < KSL_MAX_HELD_BACK)
			ksl_have_memory(listener->system, KSL_PUSH(block->held, held));
		else
			series->samples.items[given++] = sample;
	}
	series->samples.count = given;
}

static void count_if_empty(struct ksl_listener *listener, struct ksl_sweep *sweep,
			   const struct ksl_start *request, struct ksl_text key)
{
	struct queue *queue = queue_at(listener, request->subject.row);

	(void)sweep, (void)key;
	if (queue && !request->value)
		queue->empty_in_flight++;
}

static void sweep_requests(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	struct block *block = listener->state;

	for (size_t row = 0; row < block->queues.count; row++)
		block->queues.items[row].empty_in_flight = 0;
	ksl_sweep_starts(listener, sweep, &block->keyed.starts,
			 (struct ksl_start_rules){.kept = count_if_empty});
	for (size_t i = 0; i < block->held.count; i++)
		ksl_sweep_keep_subject(sweep, &block->held.items[i].attributes.subject);
}

static void finish(struct ksl_listener *listener)
{
	const struct block *block = listener->state;

	if (listener->system->out_of_memory || listener->series->out_of_memory)
		return;
	ksl_series_drop_if(listener->series, is_of_shifted_queue, block, KSL_DROP_NO_END);
	for (struct ksl_start start; ksl_keyed_take_any(listener, &start);) {
		const struct queue *queue = &block->queues.items[start.subject.row];

		if (!start.value && is_shifted(queue))
			start.mark.time = queue->empty_since;
		if (queue->pairs && queue->last_unpaired <= start.mark.time &&
		    (start.value || !is_shifted(queue)))
			ksl_series_add_open(listener->series, start.mark, start.subject);
		else
			ksl_series_drop_maybe_open(listener->series, start.mark, start.subject,
						   listener->series->kind->metric.record);
	}
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct block *block = state;

	ksl_keyed_list_state(state, contents);
	KSL_OWN_ARRAY(contents, block->queues);
	KSL_OWN_ARRAY(contents, block->appends);
	KSL_OWN_ARRAY(contents, block->held);
}

#define FIELDS                                                                                     \
	{                                                                                          \
		"dev", "sector", "nr_sector", "$rwbs"                                              \
	}

static const struct ksl_hook hooks[] = {
	{"block_rq_issue", on_issue, FIELDS},
	{"block_rq_requeue", on_requeue, FIELDS},
	{"block_rq_complete", on_complete, FIELDS},
	{0},
};

const struct ksl_listener_kind ksl_block_listener = {
	.state_size = sizeof(struct block),
	.hooks = hooks,
	.on.gap_ended = gap_ended,
	.prepare_take = prepare_take,
	.sweep = sweep_requests,
	.finish = finish,
	.list_state = list_state,
};
