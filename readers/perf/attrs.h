/* SPDX-License-Identifier: LGPL-2.1-only */

/* What was recorded: each event's perf_event_attr, and the ids by which records name it. */
#ifndef KSL_PERF_ATTRS_H
#define KSL_PERF_ATTRS_H

#include "libcore/base/map.h"
#include "readers/perf/record.h"

struct ksl_perf_attr {
	uint32_t pmu;
	uint64_t config; /* of a tracepoint, the id of its format */
	bool is_tracepoint;
	bool is_readable;   /* a tracepoint whose samples have their time and their fields */
	bool is_thinned;    /* only some of its events were sampled */
	bool follows_tasks; /* it was recorded only while certain tasks ran */
	size_t id_count;
	bool overwrites;
	bool has_counts, has_chain;
	uint64_t read_format;
	const char *clock;

	/* Places in a sample, from the start of its header. 0 if it has no such part. */
	uint32_t id_at, time_at, cpu_at;
	uint32_t fixed_size;
	uint32_t longest_tail; /* after the tracepoint's fields */
	/* Places in any other of the kernel's records, back from its end. 0 likewise. */
	uint32_t id_from_end, time_from_end, cpu_from_end;
};

/* One event on one CPU or thread. */
struct ksl_perf_id {
	uint32_t attr;
	int cpu; /* or KSL_NO_CPU */
};

struct ksl_perf_attrs {
	bool swap;
	KSL_ARRAY(struct ksl_perf_attr) list;
	struct ksl_map ids;
	bool has_id_index;
	int cpus; /* of the machine, offline ones too; or 0 */
};

/* Where and when the kernel wrote a record that is no sample. */
struct ksl_perf_origin {
	const struct ksl_perf_attr *attr; /* or NULL */
	uint64_t time;			  /* or 0 */
	int cpu;			  /* or KSL_NO_CPU */
	int cpu_of_id;			  /* likewise; perf's own records tell only this */
};

/* Each of these leaves any problem in the scan. An attr may have any size that it states. */
void ksl_perf_read_attr(struct ksl_perf_attrs *attrs, struct ksl_scan *scan, uint64_t size);
/* The rest of the scan is the ids of the last attr. */
void ksl_perf_read_ids(struct ksl_perf_attrs *attrs, struct ksl_scan *scan);
void ksl_perf_read_id_cpus(struct ksl_perf_attrs *attrs, struct ksl_scan *scan);
void ksl_perf_read_thread_map(struct ksl_perf_attrs *attrs, struct ksl_scan *scan);
void ksl_perf_read_simpleperf_ids(struct ksl_perf_attrs *attrs, struct ksl_scan *scan);

bool ksl_perf_find_id(const struct ksl_perf_attrs *attrs, uint64_t id, struct ksl_perf_id *found);
struct ksl_perf_origin ksl_perf_origin_of(const struct ksl_perf_attrs *attrs,
					  const struct ksl_perf_record *record);
void ksl_perf_attrs_release(struct ksl_perf_attrs *attrs);

#endif
