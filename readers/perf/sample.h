/* SPDX-License-Identifier: LGPL-2.1-only */

/* Takes a sample record apart. This runs twice for each, so it is inline. */
#ifndef KSL_PERF_SAMPLE_H
#define KSL_PERF_SAMPLE_H

#include "libcore/event/source.h"
#include "readers/perf/attrs.h"

#define KSL_PERF_CACHE_BITS 8

/* For one thread. Start from zeros, with `attrs` set, and again whenever those change. */
struct ksl_perf_parser {
	const struct ksl_perf_attrs *attrs;
	struct ksl_perf_known_id {
		uint64_t id;
		const struct ksl_perf_attr *attr; /* NULL in an empty slot */
		int cpu;
		uint32_t cpu_limit;
	} cache[1 << KSL_PERF_CACHE_BITS];
};

struct ksl_perf_sample {
	int64_t time;
	int cpu; /* 0 if the file does not say */
	bool has_cpu;
	struct ksl_text chain;	/* addresses of eight bytes */
	struct ksl_text fields; /* the tracepoint's own record */
};

enum ksl_perf_sample_kind {
	KSL_PERF_TRACEPOINT,
	KSL_PERF_OTHER_EVENT,
	KSL_PERF_BAD_SAMPLE,
	KSL_PERF_OVERLONG_SAMPLE, /* so it may hide other records */
};

bool ksl_perf_learn_id(const struct ksl_perf_attrs *attrs, uint64_t id,
		       struct ksl_perf_known_id *slot);
/* Moves `at` past the counters and the call chain. False if they overrun the record. */
bool ksl_perf_take_lists(const struct ksl_perf_attr *attr, const struct ksl_perf_record *record,
			 bool swap, uint32_t *at, struct ksl_text *chain);

static inline const struct ksl_perf_known_id *
ksl_perf_identify(struct ksl_perf_parser *parser, const struct ksl_perf_record *record)
{
	const struct ksl_perf_attrs *attrs = parser->attrs;

	if (!attrs->list.count || attrs->list.items[0].id_at + 8 > record->size)
		return NULL;

	/* All events of a file have their id in the same place. */
	uint32_t id_at = attrs->list.items[0].id_at;
	uint64_t id = id_at ? ksl_load64(record->bytes + id_at, attrs->swap) : 0;
	struct ksl_perf_known_id *slot =
		&parser->cache[id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KSL_PERF_CACHE_BITS)];

	return (slot->attr && slot->id == id) || ksl_perf_learn_id(attrs, id, slot) ? slot : NULL;
}

/* `sample` is filled in only for a tracepoint. */
static inline __attribute__((always_inline)) enum ksl_perf_sample_kind
ksl_perf_parse_sample(struct ksl_perf_parser *parser, const struct ksl_perf_record *record,
		      struct ksl_perf_sample *sample)
{
	const struct ksl_perf_known_id *known = ksl_perf_identify(parser, record);

	if (!known)
		return KSL_PERF_BAD_SAMPLE;

	const struct ksl_perf_attr *attr = known->attr;
	bool swap = parser->attrs->swap;
	uint32_t at = attr->fixed_size;

	if (!attr->is_readable)
		return KSL_PERF_OTHER_EVENT;
	sample->chain = (struct ksl_text){"", 0};
	if ((attr->has_counts || attr->has_chain) &&
	    !ksl_perf_take_lists(attr, record, swap, &at, &sample->chain))
		return KSL_PERF_BAD_SAMPLE;
	if (at + 4 > record->size)
		return KSL_PERF_BAD_SAMPLE;

	uint32_t size = ksl_load32(record->bytes + at, swap);
	uint64_t time = ksl_load64(record->bytes + attr->time_at, swap);
	uint32_t cpu = attr->cpu_at ? ksl_load32(record->bytes + attr->cpu_at, swap)
				    : (uint32_t)KSL_MAX(known->cpu, 0);

	if (size > record->size - at - 4 || time >= INT64_MAX || cpu >= known->cpu_limit)
		return KSL_PERF_BAD_SAMPLE;
	if (record->size - at - 4 - size > attr->longest_tail)
		return KSL_PERF_OVERLONG_SAMPLE;
	sample->time = (int64_t)time;
	sample->cpu = (int)cpu;
	sample->has_cpu = attr->cpu_at || known->cpu != KSL_NO_CPU;
	sample->fields = (struct ksl_text){record->bytes + at + 4, size};
	return KSL_PERF_TRACEPOINT;
}

#endif
