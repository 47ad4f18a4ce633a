// SPDX-License-Identifier: LGPL-2.1-only

/* Requests have no id, so they pair by device, sector and operation. */
#include "libcore/event/describe.h"
#include "libcore/metrics/keyed.h"

#include <inttypes.h>
#include <stdlib.h>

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

struct block {
	struct ksl_keyed keyed;
	KSL_ARRAY(struct queue) queues;	   /* by row */
	KSL_ARRAY(struct request) appends; /* in flight, the oldest first */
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

static struct request request_of(const struct ksl_tap *tap, const struct ksl_event *event)
{
	int64_t sector = ksl_tap_number(tap, event, SECTOR);
	int64_t length = (uint32_t)ksl_tap_number(tap, event, LENGTH);
	int64_t device = (uint32_t)ksl_tap_number(tap, event, DEVICE);
	enum operation operation =
		operation_of(ksl_event_text(event, &tap->fields[RWBS]), sector, length);

	return (struct request){device * OPERATIONS + operation, length ? sector : NO_SECTOR,
				length};
}

static void name_queue(const struct ksl_tap *tap, int64_t queue, struct ksl_buffer *name)
{
	static const char *const names[] = {"read", "write", "discard", "flush", "append", "other"};
	int64_t device = queue / OPERATIONS;

	(void)tap;
	ksl_buffer_printf(name, "%" PRId64 ":%" PRId64 " %s", device >> KSL_DEVICE_MINOR_BITS,
			  device % (1 << KSL_DEVICE_MINOR_BITS), names[queue % OPERATIONS]);
}

/* NULL when memory runs out. */
static struct queue *queue_at(struct ksl_meter *meter, uint32_t row)
{
	struct block *block = meter->state;

	return ksl_have_memory(meter->analysis,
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

static void on_issue(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct block *block = tap->meter.state;
	struct request request = request_of(tap, event);
	uint32_t row = ksl_row_of_number(tap, request.queue, name_queue);
	struct queue *queue = queue_at(&tap->meter, row);
	struct ksl_start start = {.mark = ksl_mark_at(event),
				  .subject = ksl_subject_at(tap->meter.analysis, event, row),
				  .value = request.length};
	bool shares_key = !request.length || may_be_append(request);

	if (queue && !request.length && !queue->empty_in_flight++) {
		queue->empty_since = event->time;
		queue->empty_done = 0;
	}
	if (may_be_append(request) && block->appends.count < MAX_APPENDS)
		ksl_have_memory(tap->meter.analysis, KSL_PUSH(block->appends, request));
	start.subject.needs_all_cpus = shares_key;
	ksl_starts_key(ksl_starts_of(tap), request.queue, request.sector);
	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, shares_key ? KSL_QUEUE : KSL_RENEW,
			start);
}

static bool take_request(struct ksl_tap *tap, struct request request, struct ksl_start *start)
{
	if (may_be_append(request))
		request.sector = take_append(tap->meter.state, request);
	ksl_starts_key(ksl_starts_of(tap), request.queue, request.sector);
	if (!ksl_starts_take(ksl_starts_of(tap), start))
		return false;

	struct queue *queue = queue_at(&tap->meter, start->subject.row);

	if (queue && !request.length) {
		queue->empty_in_flight--;
		queue->empty_done++;
	}
	return true;
}

static void on_requeue(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_start withdrawn;

	take_request(tap, request_of(tap, event), &withdrawn);
}

/*
 * The write that asked for a flush completes a second time, empty, once that flush is done. Old
 * kernels log nothing else of it.
 */
static void end_unlogged_flushes(struct ksl_tap *tap, struct request write)
{
	struct request flush = {write.queue - WRITE + FLUSH, NO_SECTOR, 0};
	const struct queue *flushes =
		queue_at(&tap->meter, ksl_row_of_number(tap, flush.queue, name_queue));

	if (!flushes || flushes->had_completion)
		return;
	for (struct ksl_start start; take_request(tap, flush, &start);)
		ksl_drop_start(tap->meter.series, &start, KSL_DROP_NEVER_ENDS);
}

static void on_complete(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct request done = request_of(tap, event);
	struct ksl_start start;
	bool is_paired = take_request(tap, done, &start);

	if (!is_paired && !done.length && done.queue % OPERATIONS == WRITE) {
		end_unlogged_flushes(tap, done);
		return;
	}

	uint32_t row = ksl_row_of_number(tap, done.queue, name_queue);
	struct queue *queue = queue_at(&tap->meter, row);

	if (!queue)
		return;
	queue->had_completion = true;
	queue->pairs |= is_paired;
	if (!is_paired) {
		bool is_early =
			(uint64_t)event->time - (uint64_t)tap->meter.analysis->summary.start <
			STARTUP_NS;

		queue->last_unpaired = event->time;
		ksl_series_drop(tap->meter.series, (struct ksl_mark){0}, ksl_mark_at(event),
				(struct ksl_subject){.row = row, .prio = KSL_NO_PRIO},
				is_early ? KSL_DROP_START_OUTSIDE : KSL_DROP_NO_START);
	} else if (done.length < start.value) {
		start.value -= done.length;
		ksl_starts_key(ksl_starts_of(tap), done.queue,
			       (int64_t)((uint64_t)done.sector + (uint64_t)done.length));
		ksl_starts_open(ksl_starts_of(tap), tap->meter.series, KSL_RENEW, start);
	} else {
		ksl_series_add(tap->meter.series, start.mark, ksl_mark_at(event), start.subject);
	}
}

/* One lost completion would otherwise shift every later request in its queue. */
static void gap_ended(struct ksl_meter *meter, int cpu)
{
	struct block *block = meter->state;

	ksl_keyed_forget(meter, cpu);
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

static void finish(struct ksl_meter *meter)
{
	const struct block *block = meter->state;

	if (meter->analysis->out_of_memory || meter->series->out_of_memory)
		return;
	ksl_series_drop_if(meter->series, is_of_shifted_queue, block, KSL_DROP_NO_END);
	for (struct ksl_start start; ksl_keyed_take_any(meter, &start);) {
		const struct queue *queue = &block->queues.items[start.subject.row];

		if (!start.value && is_shifted(queue))
			start.mark.time = queue->empty_since;
		if (queue->pairs && queue->last_unpaired <= start.mark.time &&
		    (start.value || !is_shifted(queue)))
			ksl_series_add_open(meter->series, start.mark, start.subject);
		else
			ksl_series_drop_maybe_open(meter->series, start.mark, start.subject,
						   meter->series->kind->metric.record);
	}
}

static void release(void *state)
{
	struct block *block = state;

	ksl_keyed_release(state);
	free(block->queues.items);
	free(block->appends.items);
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

const struct ksl_analyser ksl_block_analyser = {
	.state_size = sizeof(struct block),
	.hooks = hooks,
	.gap_ended = gap_ended,
	.finish = finish,
	.release = release,
};
