// SPDX-License-Identifier: LGPL-2.1-only

/* Requests have no id, so they pair by device, sector and operation, the oldest first. */
#include "libcore/event/describe.h"
#include "libcore/metrics/keyed.h"

#include <inttypes.h>

/* An empty request is issued at sector 0 or at all ones, and completes at all ones. */
#define NO_SECTOR (-1)

enum { DEVICE, SECTOR, LENGTH, RWBS };
enum operation { READ, WRITE, DISCARD, FLUSH, OTHER, OPERATIONS };

struct request {
	int64_t queue; /* the device and the operation */
	int64_t sector;
	int64_t length;
};

/* `rwbs` is an optional F for a flush beforehand, the operation's letter, then flags. */
static enum operation operation_of(struct ksl_text rwbs, int64_t sector, int64_t length)
{
	static const char letters[] = "RWDF";
	bool flushes = rwbs.length && rwbs.bytes[0] == 'F';
	size_t at = flushes && rwbs.length > 1;
	const char *letter = rwbs.length ? strchr(letters, rwbs.bytes[at]) : NULL;
	enum operation operation = letter ? (enum operation)(letter - letters) : OTHER;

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
	static const char *const names[] = {"read", "write", "discard", "flush", "other"};
	int64_t device = queue / OPERATIONS;

	(void)tap;
	ksl_buffer_printf(name, "%" PRId64 ":%" PRId64 " %s", device >> KSL_DEVICE_MINOR_BITS,
			  device % (1 << KSL_DEVICE_MINOR_BITS), names[queue % OPERATIONS]);
}

static void on_issue(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct request request = request_of(tap, event);
	uint32_t row = ksl_row_of_number(tap, request.queue, name_queue);
	struct ksl_start start = {ksl_mark_at(event),
				  ksl_subject_at(tap->meter.analysis, event, row), request.length};

	ksl_starts_key(ksl_starts_of(tap), request.queue, request.sector);
	ksl_starts_open(ksl_starts_of(tap), tap->meter.series, KSL_QUEUE, start);
}

static void on_requeue(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct request request = request_of(tap, event);
	struct ksl_start withdrawn;

	ksl_starts_key(ksl_starts_of(tap), request.queue, request.sector);
	ksl_starts_take(ksl_starts_of(tap), &withdrawn);
}

static void on_complete(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_starts *starts = ksl_starts_of(tap);
	struct request done = request_of(tap, event);
	struct ksl_start start;

	ksl_starts_key(starts, done.queue, done.sector);
	if (!ksl_starts_take(starts, &start)) {
		/* The write that asked for a flush completes a second time, empty. */
		if (done.length || done.queue % OPERATIONS != WRITE)
			ksl_series_drop(tap->meter.series, KSL_DROP_NO_START);
	} else if (done.length < start.value) {
		start.value -= done.length;
		ksl_starts_key(starts, done.queue,
			       (int64_t)((uint64_t)done.sector + (uint64_t)done.length));
		ksl_starts_open(starts, tap->meter.series, KSL_QUEUE, start);
	} else {
		ksl_series_add(tap->meter.series, start.mark, ksl_mark_at(event), start.subject);
	}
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

/* One lost completion would otherwise shift every later request in its queue. */
const struct ksl_analyser ksl_block_analyser = {
	KSL_KEYED_ANALYSER(hooks),
	.gap_ended = ksl_keyed_forget,
	.finish = ksl_keyed_list_unfinished,
};
