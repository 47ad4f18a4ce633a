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
	KSL_ARRAY(struct ksl_owner) owners;
	struct ksl_map owner_numbers;
	uint32_t recent_owners[KSL_RECENT_OWNERS]; /* a guess for each hash, to spare the map */
	bool out_of_order;
	struct ksl_names rows;
	KSL_ARRAY(struct ksl_drop) drops;
};

void ksl_series_add(struct ksl_series *series, struct ksl_mark start, struct ksl_mark end,
		    struct ksl_subject subject);
/* For an analyser's finish(). */
void ksl_series_add_open(struct ksl_series *series, struct ksl_mark start,
			 struct ksl_subject subject);
/* `reason` is a string constant. */
void ksl_series_drop(struct ksl_series *series, const char *reason);
uint32_t ksl_series_row(struct ksl_series *series, struct ksl_text name);

/* Drops what overlaps a gap, and puts the rest in order. */
bool ksl_series_finish(struct ksl_series *series);
void ksl_series_release(struct ksl_series *series);

struct ksl_sample ksl_series_expand(const struct ksl_series *series,
				    const struct ksl_stored_sample *stored);

#endif
