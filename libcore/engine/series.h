/* SPDX-License-Identifier: LGPL-2.1-only */

/* The samples of one metric. */
#ifndef KSL_SERIES_H
#define KSL_SERIES_H

#include "libcore/base/patterns.h"
#include "libcore/engine/drops.h"
#include "libcore/engine/gaps.h"
#include "libcore/engine/intervals.h"
#include "libcore/engine/pool.h"
#include "libcore/event/type.h"

#define KSL_NO_TYPE UINT16_MAX
#define KSL_RECENT_ATTRIBUTES 2048

#define KSL_UNKNOWN_ROW UINT32_MAX /* only of what was dropped */

/* Passing small structs in calls stalls the CPU for longer than these functions take. */
#define KSL_PER_EVENT static inline __attribute__((always_inline))

/* The start or the end of an interval. */
struct ksl_mark {
	int64_t time;
	int16_t cpu;
	uint16_t type; /* the index of the event's type, or KSL_NO_TYPE */
	uint16_t rank;
	bool set;
};

static inline struct ksl_mark ksl_mark_at(const struct ksl_event *event)
{
	return (struct ksl_mark){event->time, event->cpu, (uint16_t)event->type->index, event->rank,
				 true};
}

static inline struct ksl_mark ksl_mark_without_event(int64_t time, int16_t cpu)
{
	return (struct ksl_mark){time, cpu, KSL_NO_TYPE, 0, true};
}

/* Whom a sample is about. `row` is 0 unless the metric names its rows. */
struct ksl_subject {
	uint32_t row;
	uint32_t task;
	uint32_t name; /* that the task had at the start, or 0 */
	int16_t prio;
	bool needs_all_cpus;  /* the sample is right only if every CPU was recorded */
	bool needs_no_waking; /* or only if the trace turns out to have no sched_waking */
};

/* What many samples share, kept once. Queries decide once for each set, not for each sample. */
struct ksl_attributes {
	struct ksl_subject subject;
	uint16_t start_type, end_type;
	uint16_t start_rank, end_rank;
	int64_t period; /* of a job; else 0 */
};

struct ksl_stored_sample {
	int64_t end, duration;
	uint32_t attributes_id;
	int16_t start_cpu, end_cpu;
};

typedef KSL_ARRAY(struct ksl_stored_sample) ksl_sample_list;

/* An interval that made no sample, from the first to the last that was seen of it. */
struct ksl_dropped {
	struct ksl_stored_sample interval;
	uint8_t reason;	  /* enum ksl_drop_reason */
	uint8_t weight;	  /* enum ksl_drop_weight, once the series is finished */
	uint32_t repeats; /* in a summary: how many more, none of them longer, it stands for */
};

struct ksl_series {
	/* The engine does not look into these. */
	const struct ksl_metric_kind *kind;
	struct ksl_system *system;
	const struct ksl_analysis *analysis;
	struct ksl_pair_metric *pair; /* NULL for a built-in metric */

	struct ksl_storage *storage; /* of its samples and what was dropped */

	bool asked;  /* for by the user */
	bool wanted; /* by the user, or by explanations. Otherwise it keeps nothing */
	bool out_of_memory;
	bool goes_on; /* it is finished for a take, and what is open may yet end */

	ksl_sample_list samples;
	/* Only in a summary, where each sample is the worst of the pool that has its index. */
	KSL_ARRAY(struct ksl_pool) pools;
	size_t runs_without_it;	      /* of those that a summary merges */
	ksl_sample_list open_waits;   /* as if they ended with the trace */
	ksl_sample_list start_delays; /* of jobs, from the release until the task ran */
	int64_t deadline;	      /* of all its samples, or 0 */
	KSL_ARRAY(struct ksl_dropped) dropped;
	KSL_ARRAY(struct ksl_attributes) attributes;
	struct ksl_map attribute_ids;
	uint32_t recent_attributes[KSL_RECENT_ATTRIBUTES]; /* a guess for each hash, to spare the
							      map */
	bool out_of_order;
	const char *lacks; /* the events that would show whether some intervals are open */
	struct ksl_names rows;
	struct ksl_patterns row_patterns; /* once its analysis is finished */
	struct ksl_names devices;	  /* of a metric whose rows belong to devices */
	KSL_ARRAY(uint32_t) device_of_row;
	struct ksl_map late_armings;	  /* of a metric of timers */
	KSL_ARRAY(struct ksl_drop) drops; /* how many for each reason, once it is finished */
};

/* Either mark may be unset. */
void ksl_series_drop(struct ksl_series *series, struct ksl_mark start, struct ksl_mark end,
		     struct ksl_subject subject, enum ksl_drop_reason reason);
typedef bool ksl_sample_test(const struct ksl_series *series,
			     const struct ksl_stored_sample *sample, const void *context);

/* Takes back the samples and open intervals that the whole trace has put in doubt. */
void ksl_series_drop_if(struct ksl_series *series, ksl_sample_test *is_in_doubt,
			const void *context, enum ksl_drop_reason reason);
void ksl_series_drop_all(struct ksl_series *series, enum ksl_drop_reason reason);
uint64_t ksl_series_count_drops(const struct ksl_series *series, enum ksl_drop_reason reason);
/* With those in its pools. */
uint64_t ksl_series_count_samples(const struct ksl_series *series);
/* Fills in `drops`. */
bool ksl_series_sum_up_drops(struct ksl_series *series);
uint32_t ksl_series_row(struct ksl_series *series, struct ksl_text name);

/* Where a gap could hide one of a sample's events. */
enum ksl_gap_reach {
	KSL_GAP_ON_ANY_CPU,
	KSL_GAP_ON_OWN_CPU,
	KSL_GAP_NOWHERE, /* one event holds the whole sample */
};

/* What the recording as a whole has turned out to lack. */
struct ksl_lacks {
	const struct ksl_gaps *gaps;
	enum ksl_gap_reach gap_reach;
	bool cpus, times;
};

/* Drops what those put in doubt, and puts the rest in order. */
bool ksl_series_finish(struct ksl_series *series, const struct ksl_lacks *lacks);
/* Of one that is not finished. Its rows stay. */
void ksl_series_empty(struct ksl_series *series);
void ksl_own_series(struct ksl_contents *contents, struct ksl_series *series);

/* For a scan of many, which would otherwise take in the temporary file faster than it is let go. */
static inline const struct ksl_stored_sample *ksl_scanned_sample(const struct ksl_series *series,
								 size_t index)
{
	ksl_storage_keep_level_at(series->storage, index);
	return &series->samples.items[index];
}

/* Samples are in the order of their ends, and then of their end events' CPUs, types and ranks. */
static inline uint64_t ksl_end_order(int cpu, uint32_t type, uint16_t rank)
{
	return (uint64_t)cpu << 32 | type << 16 | rank;
}

static inline uint64_t ksl_end_order_of(const struct ksl_series *series,
					const struct ksl_stored_sample *sample)
{
	const struct ksl_attributes *attributes = &series->attributes.items[sample->attributes_id];

	return ksl_end_order(sample->end_cpu, attributes->end_type, attributes->end_rank);
}

static inline const struct ksl_subject *ksl_subject_of(const struct ksl_series *series,
						       const struct ksl_stored_sample *sample)
{
	return &series->attributes.items[sample->attributes_id].subject;
}

/* 0 if it has none. */
static inline int64_t ksl_deadline_of(const struct ksl_series *series,
				      const struct ksl_stored_sample *sample)
{
	return series->deadline ? series->deadline
				: series->attributes.items[sample->attributes_id].period;
}

/* ---- Adding a sample ---- */

/* Gives an interval of this series its period. False when memory runs out. */
bool ksl_series_set_period(struct ksl_series *series, struct ksl_stored_sample *interval,
			   int64_t period);
void ksl_series_add_job(struct ksl_series *series, ksl_sample_list *list, struct ksl_mark release,
			struct ksl_mark end, struct ksl_subject subject, int64_t period);

/* KSL_MAP_NONE when memory runs out. */
uint32_t ksl_series_add_attributes(struct ksl_series *series,
				   const struct ksl_attributes *attributes);

KSL_PER_EVENT uint32_t ksl_series_attributes(struct ksl_series *series, struct ksl_subject subject,
					     struct ksl_mark start, struct ksl_mark end)
{
	uint32_t *guess =
		&series->recent_attributes[(subject.task + subject.row * 613 + start.type * 127U +
					    end.type * 61U + subject.needs_all_cpus * 1021U) %
					   KSL_RECENT_ATTRIBUTES];

	if (*guess < series->attributes.count) {
		const struct ksl_attributes *attributes = &series->attributes.items[*guess];

		if (memcmp(&attributes->subject, &subject, sizeof(subject)) == 0 &&
		    attributes->start_type == start.type && attributes->end_type == end.type &&
		    attributes->start_rank == start.rank && attributes->end_rank == end.rank)
			return *guess;
	}
	return *guess = ksl_series_add_attributes(
		       series, &(struct ksl_attributes){subject, start.type, end.type, start.rank,
							end.rank, 0});
}

KSL_PER_EVENT void ksl_series_add_to(struct ksl_series *series, ksl_sample_list *list,
				     struct ksl_mark start, struct ksl_mark end,
				     struct ksl_subject subject)
{
	struct ksl_stored_sample sample = {
		.end = end.time, .start_cpu = start.cpu, .end_cpu = end.cpu};

	if (!series->wanted)
		return;
	if (!ksl_duration_between(start.time, end.time, &sample.duration)) {
		ksl_series_drop(series, start, end, subject, KSL_DROP_NEGATIVE);
		return;
	}
	sample.attributes_id = ksl_series_attributes(series, subject, start, end);
	if (list->count && list->items[list->count - 1].end >= end.time)
		series->out_of_order = true;
	if (sample.attributes_id == KSL_MAP_NONE || list->count >= UINT32_MAX ||
	    !KSL_STORE(series->storage, *list, sample))
		series->out_of_memory = true;
}

KSL_PER_EVENT void ksl_series_add(struct ksl_series *series, struct ksl_mark start,
				  struct ksl_mark end, struct ksl_subject subject)
{
	ksl_series_add_to(series, &series->samples, start, end, subject);
}

#endif
