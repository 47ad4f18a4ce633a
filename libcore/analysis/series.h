/* SPDX-License-Identifier: LGPL-2.1-only */

/* The samples of one metric. */
#ifndef KSL_SERIES_H
#define KSL_SERIES_H

#include "libcore/analysis/names.h"
#include "libcore/event/type.h"

#define KSL_NO_TYPE UINT16_MAX
#define KSL_RECENT_OWNERS 2048

/* Why a start or an end made no sample. */
#define KSL_DROP_GAP "events were lost"
#define KSL_DROP_NO_START "no start seen"
#define KSL_DROP_NO_END "no end seen"
#define KSL_DROP_NEGATIVE "ends before it starts"
#define KSL_DROP_UNTIMED "no timestamp at its start or end"

/* Passing small structs in calls stalls the CPU for longer than these functions take. */
#define KSL_PER_EVENT static inline __attribute__((always_inline))

/* The start of an interval. */
struct ksl_mark {
	int64_t time;
	int16_t cpu;
	uint16_t type; /* the index of the event's type, or KSL_NO_TYPE */
	bool set;
};

static inline struct ksl_mark ksl_mark_at(const struct ksl_event *event)
{
	return (struct ksl_mark){event->time, event->cpu, (uint16_t)event->type->index, true};
}

/* Whom a sample is about. `row` is 0 unless the metric names its rows. */
struct ksl_subject {
	uint32_t row;
	uint32_t task;
	int16_t prio;
};

/* What many samples share, kept once. Queries decide once for each owner, not for each sample. */
struct ksl_owner {
	struct ksl_subject subject;
	uint16_t start_type, end_type;
};

struct ksl_stored_sample {
	int64_t end, duration;
	uint32_t owner;
	int16_t start_cpu, end_cpu;
};

typedef KSL_ARRAY(struct ksl_stored_sample) ksl_sample_list;

struct ksl_series {
	const struct ksl_metric_kind *kind;
	struct ksl_analysis *analysis;
	struct ksl_pair_metric *pair; /* NULL for a built-in metric */
	bool wanted;		      /* an analyser may run for another of its metrics */
	bool out_of_memory;

	ksl_sample_list samples;
	ksl_sample_list open_waits; /* as if they ended with the trace */
	ksl_sample_list
		cut_off; /* the same, for runs and sleeps: no waits, but time that was spent */
	KSL_ARRAY(struct ksl_owner) owners;
	struct ksl_map owner_numbers;
	uint32_t recent_owners[KSL_RECENT_OWNERS]; /* a guess for each hash, to spare the map */
	bool out_of_order;
	struct ksl_names rows;
	KSL_ARRAY(struct ksl_drop) drops;
};

/* For an analyser's finish(). */
void ksl_series_add_open(struct ksl_series *series, struct ksl_mark start,
			 struct ksl_subject subject);
/* The same, for a wait that would end on `cpu`. */
void ksl_series_add_open_on(struct ksl_series *series, struct ksl_mark start, int16_t cpu,
			    struct ksl_subject subject);
/* It makes no sample, and counts only towards how time divides. */
void ksl_series_add_cut_off(struct ksl_series *series, struct ksl_mark start,
			    struct ksl_subject subject);
/* `reason` is a string constant. */
void ksl_series_drop(struct ksl_series *series, const char *reason);
uint32_t ksl_series_row(struct ksl_series *series, struct ksl_text name);

/* Drops what overlaps a gap, and puts the rest in order. */
bool ksl_series_finish(struct ksl_series *series);
void ksl_series_release(struct ksl_series *series);

struct ksl_sample ksl_series_expand(const struct ksl_series *series,
				    const struct ksl_stored_sample *stored);

/* ---- Adding a sample ---- */

/* KSL_MAP_NONE when memory runs out. */
uint32_t ksl_series_look_up_owner(struct ksl_series *series, uint32_t row, uint32_t task,
				  int16_t prio, uint16_t start_type, uint16_t end_type);

KSL_PER_EVENT uint32_t ksl_series_owner(struct ksl_series *series, struct ksl_subject subject,
					uint16_t start_type, uint16_t end_type)
{
	uint32_t *guess = &series->recent_owners[(subject.task + subject.row * 613 +
						  start_type * 127U + end_type * 61U) %
						 KSL_RECENT_OWNERS];

	if (*guess < series->owners.count) {
		const struct ksl_owner *owner = &series->owners.items[*guess];

		if (owner->subject.task == subject.task && owner->subject.row == subject.row &&
		    owner->subject.prio == subject.prio && owner->start_type == start_type &&
		    owner->end_type == end_type)
			return *guess;
	}
	return *guess = ksl_series_look_up_owner(series, subject.row, subject.task, subject.prio,
						 start_type, end_type);
}

KSL_PER_EVENT void ksl_series_add_to(struct ksl_series *series, ksl_sample_list *list,
				     struct ksl_mark start, struct ksl_mark end,
				     struct ksl_subject subject)
{
	struct ksl_stored_sample sample = {
		.end = end.time, .start_cpu = start.cpu, .end_cpu = end.cpu};

	if (!series->wanted)
		return;
	if (__builtin_sub_overflow(end.time, start.time, &sample.duration) || sample.duration < 0) {
		ksl_series_drop(series, KSL_DROP_NEGATIVE);
		return;
	}
	sample.owner = ksl_series_owner(series, subject, start.type, end.type);
	if (list->count && list->items[list->count - 1].end > end.time)
		series->out_of_order = true;
	if (sample.owner == KSL_MAP_NONE || list->count >= UINT32_MAX || !KSL_PUSH(*list, sample))
		series->out_of_memory = true;
}

KSL_PER_EVENT void ksl_series_add(struct ksl_series *series, struct ksl_mark start,
				  struct ksl_mark end, struct ksl_subject subject)
{
	ksl_series_add_to(series, &series->samples, start, end, subject);
}

#endif
