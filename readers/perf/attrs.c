// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/attrs.h"

#include "libcore/event/source.h"

#include <linux/perf_event.h>
#include <stdlib.h>

#define MAX_IDS (1 << 24)
#define ALL_THREADS (-1)
#define KNOWN_ATTR_SIZE 96

enum attr_offset { CONFIG = 8, PERIOD = 16, SAMPLE_TYPE = 24, READ_FORMAT = 32, FLAGS = 40 };
enum { CLOCK_ID = 92 };
enum attr_flag {
	FREQUENCY = 10,
	ENABLE_ON_EXEC = 12,
	SAMPLE_ID_ALL = 18,
	USE_CLOCK_ID = 25,
	WRITE_BACKWARD = 27
};

/* These are bit-fields, which a big-endian compiler lays out from the top of each byte. */
static bool has_flag(const char *attr, enum attr_flag flag, bool swap)
{
	unsigned int bit = swap != KSL_HOST_IS_BIG_ENDIAN ? 7 - flag % 8 : flag % 8;

	return (uint8_t)attr[FLAGS + flag / 8] >> bit & 1;
}

static const char *clock_of(const char *attr, bool swap)
{
	static const char *const names[] = {
		[0] = "realtime", [1] = "mono", [4] = "mono_raw", [7] = "boot", [11] = "tai"};
	uint32_t id = ksl_load32(attr + CLOCK_ID, swap);

	if (!has_flag(attr, USE_CLOCK_ID, swap))
		return "perf";
	return id < KSL_LENGTH(names) && names[id] ? names[id] : "";
}

/* Gives a part of eight bytes its place, if it was asked for. */
static uint32_t place(uint32_t *next, uint64_t asked)
{
	if (!asked)
		return 0;
	*next += 8;
	return *next - 8;
}

static void lay_out_sample(struct ksl_perf_attr *attr, uint64_t parts)
{
	const uint64_t up_to_fields = (2 * PERF_SAMPLE_RAW - 1) | PERF_SAMPLE_IDENTIFIER;
	uint32_t next = KSL_PERF_HEADER_SIZE;
	uint32_t identifier = place(&next, parts & PERF_SAMPLE_IDENTIFIER);

	place(&next, parts & PERF_SAMPLE_IP);
	place(&next, parts & PERF_SAMPLE_TID);
	attr->time_at = place(&next, parts & PERF_SAMPLE_TIME);
	place(&next, parts & PERF_SAMPLE_ADDR);
	attr->id_at = place(&next, parts & PERF_SAMPLE_ID);
	place(&next, parts & PERF_SAMPLE_STREAM_ID);
	attr->cpu_at = place(&next, parts & PERF_SAMPLE_CPU);
	place(&next, parts & PERF_SAMPLE_PERIOD);
	attr->fixed_size = next;
	attr->longest_tail = parts & ~up_to_fields ? UINT16_MAX : 7; /* or only padding */
	if (identifier)
		attr->id_at = identifier;
}

static void lay_out_trailer(struct ksl_perf_attr *attr, uint64_t parts)
{
	uint32_t next = 8;
	uint32_t identifier = place(&next, parts & PERF_SAMPLE_IDENTIFIER);

	attr->cpu_from_end = place(&next, parts & PERF_SAMPLE_CPU);
	place(&next, parts & PERF_SAMPLE_STREAM_ID);
	attr->id_from_end = place(&next, parts & PERF_SAMPLE_ID);
	attr->time_from_end = place(&next, parts & PERF_SAMPLE_TIME);
	if (identifier)
		attr->id_from_end = identifier;
}

static struct ksl_perf_attr parse_attr(const char *bytes, bool swap)
{
	uint64_t parts = ksl_load64(bytes + SAMPLE_TYPE, swap);
	struct ksl_perf_attr attr = {.pmu = ksl_load32(bytes, swap),
				     .config = ksl_load64(bytes + CONFIG, swap),
				     .follows_tasks = has_flag(bytes, ENABLE_ON_EXEC, swap),
				     .overwrites = has_flag(bytes, WRITE_BACKWARD, swap),
				     .has_counts = parts & PERF_SAMPLE_READ,
				     .has_chain = parts & PERF_SAMPLE_CALLCHAIN,
				     .read_format = ksl_load64(bytes + READ_FORMAT, swap),
				     .clock = clock_of(bytes, swap)};

	attr.is_tracepoint = attr.pmu == PERF_TYPE_TRACEPOINT;
	attr.is_readable =
		attr.is_tracepoint && (parts & PERF_SAMPLE_TIME) && (parts & PERF_SAMPLE_RAW);
	/* A tracepoint that is asked for its period samples every event, whatever the period. */
	attr.is_thinned = has_flag(bytes, FREQUENCY, swap) ||
			  (ksl_load64(bytes + PERIOD, swap) > 1 && !(parts & PERF_SAMPLE_PERIOD));
	lay_out_sample(&attr, parts);
	if (has_flag(bytes, SAMPLE_ID_ALL, swap))
		lay_out_trailer(&attr, parts);
	return attr;
}

void ksl_perf_read_attr(struct ksl_perf_attrs *attrs, struct ksl_scan *scan, uint64_t size)
{
	struct ksl_text stored = ksl_scan_bytes(scan, size);
	char bytes[KNOWN_ATTR_SIZE] = {0};

	if (size < PERF_ATTR_SIZE_VER0)
		ksl_scan_fail(scan, "an event's description is too short");
	if (attrs->list.count >= KSL_MAX_TYPES)
		ksl_scan_fail(scan, "there are more than 65,535 kinds of event");
	if (scan->problem)
		return;
	memcpy(bytes, stored.bytes, KSL_MIN(stored.length, sizeof(bytes)));
	if (!KSL_PUSH(attrs->list, parse_attr(bytes, attrs->swap)))
		ksl_scan_fail(scan, "out of memory");
}

static void add_id(struct ksl_perf_attrs *attrs, struct ksl_scan *scan, uint64_t attr)
{
	uint64_t id = ksl_scan_number(scan, 8);

	if (attrs->ids.count >= MAX_IDS)
		ksl_scan_fail(scan, "there are more than 16 million event ids");
	if (attr >= attrs->list.count)
		ksl_scan_fail(scan, "an id belongs to no event");
	if (scan->problem)
		return;
	attrs->ids.value_size = sizeof(struct ksl_perf_id);

	struct ksl_perf_id *entry = ksl_map_put(&attrs->ids, &id, sizeof(id));

	attrs->list.items[attr].id_count++;
	if (entry)
		*entry = (struct ksl_perf_id){(uint32_t)attr, KSL_NO_CPU};
	else
		ksl_scan_fail(scan, "out of memory");
}

void ksl_perf_read_ids(struct ksl_perf_attrs *attrs, struct ksl_scan *scan)
{
	while (ksl_scan_left(scan) >= 8 && !scan->problem)
		add_id(attrs, scan, attrs->list.count - 1);
}

void ksl_perf_read_simpleperf_ids(struct ksl_perf_attrs *attrs, struct ksl_scan *scan)
{
	for (uint64_t left = ksl_scan_number(scan, 8); left > 0 && !scan->problem; left--)
		add_id(attrs, scan, ksl_scan_number(scan, 8));
}

void ksl_perf_read_id_cpus(struct ksl_perf_attrs *attrs, struct ksl_scan *scan)
{
	for (uint64_t left = ksl_scan_number(scan, 8); left > 0 && !scan->problem; left--) {
		uint64_t id = ksl_scan_number(scan, 8);
		struct ksl_perf_id *entry = ksl_map_get(&attrs->ids, &id, sizeof(id));

		ksl_scan_skip(scan, 8); /* the buffer's number */

		uint64_t cpu = ksl_scan_number(scan, 8);
		int32_t thread = (int32_t)ksl_scan_number(scan, 8);

		if (!entry || scan->problem)
			continue;
		if (cpu < KSL_MAX_CPUS)
			entry->cpu = (int)cpu;
		attrs->list.items[entry->attr].follows_tasks = thread != ALL_THREADS;
	}
	attrs->has_id_index = true;
}

/* It speaks for all events, so it counts only where no index tells of each. */
void ksl_perf_read_thread_map(struct ksl_perf_attrs *attrs, struct ksl_scan *scan)
{
	uint64_t count = ksl_scan_number(scan, 8);
	int32_t first = (int32_t)ksl_scan_number(scan, 8);

	if (attrs->has_id_index || !count || first == ALL_THREADS || scan->problem)
		return;
	for (size_t i = 0; i < attrs->list.count; i++)
		attrs->list.items[i].follows_tasks = true;
}

bool ksl_perf_find_id(const struct ksl_perf_attrs *attrs, uint64_t id, struct ksl_perf_id *found)
{
	const struct ksl_perf_id *entry = ksl_map_get(&attrs->ids, &id, sizeof(id));

	*found = entry ? *entry : (struct ksl_perf_id){0, KSL_NO_CPU};
	/* The records that perf makes up have id 0, and the form of the first event. */
	return entry || attrs->list.count == 1 || (id == 0 && attrs->list.count > 0);
}

static uint64_t read_back(const struct ksl_perf_record *record, uint32_t from_end, uint32_t size,
			  bool swap, uint64_t otherwise)
{
	if (!from_end || from_end > ksl_perf_body(record).length)
		return otherwise;
	return (uint64_t)ksl_load(record->bytes + record->size - from_end, size, false, swap);
}

struct ksl_perf_origin ksl_perf_origin_of(const struct ksl_perf_attrs *attrs,
					  const struct ksl_perf_record *record)
{
	struct ksl_perf_origin origin = {.cpu = KSL_NO_CPU, .cpu_of_id = KSL_NO_CPU};
	struct ksl_perf_id id;
	bool swap = attrs->swap;

	if (!attrs->list.count ||
	    !ksl_perf_find_id(attrs,
			      read_back(record, attrs->list.items[0].id_from_end, 8, swap, 0), &id))
		return origin;
	origin.attr = &attrs->list.items[id.attr];
	origin.time = read_back(record, origin.attr->time_from_end, 8, swap, 0);
	origin.cpu_of_id = id.cpu;

	uint64_t cpu = read_back(record, origin.attr->cpu_from_end, 4, swap, KSL_MAX_CPUS);

	origin.cpu = cpu < KSL_MAX_CPUS ? (int)cpu : id.cpu;
	return origin;
}

void ksl_perf_attrs_release(struct ksl_perf_attrs *attrs)
{
	free(attrs->list.items);
	ksl_map_release(&attrs->ids);
}
