/* SPDX-License-Identifier: LGPL-2.1-only */

/* The results of a pass over a trace: the system as it ended, and a series for each metric. */
#ifndef KSL_ANALYSIS_H
#define KSL_ANALYSIS_H

#include "libcore/metrics/devices.h"
#include "libcore/metrics/kind.h"
#include "libcore/metrics/work.h"

/* What a watch said of a sample of which it kept a clip. */
struct ksl_clip_note {
	int64_t start, end;
	char *text; /* "worst-1.dat: " and its cause */
};

struct ksl_analysis {
	struct ksl_system system;
	KSL_ARRAY(struct ksl_series) series;

	/* Once it is finished: */
	struct ksl_summary summary;
	char *file_name;
	struct ksl_gaps gaps;
	KSL_ARRAY(struct ksl_label) cpu_names;
	KSL_ARRAY(struct ksl_label) prio_names; /* from the deadline class on */
	struct ksl_patterns task_patterns;
	KSL_ARRAY(const struct ksl_series *) offered;
	/* Only in a summary: */
	struct ksl_trace *own_trace;	 /* its facts and event types */
	struct ksl_selection *selection; /* of the samples that it holds */
	void (*free_selection)(struct ksl_selection *selection);
	size_t runs;
	KSL_ARRAY(struct ksl_clip_note) clip_notes; /* worst first */
	/* Those that it merges and owns; none if it was loaded. */
	KSL_ARRAY(struct ksl_analysis *) members;
	/* Only with a history: */
	struct ksl_devices devices;
	ksl_work_list work;
	struct ksl_series spans; /* it has no samples, but every span belongs to it */
};

/* One that is ready for the first event. */
struct ksl_analysis *ksl_analysis_new(struct ksl_trace *trace, const struct ksl_options *options);
/* One without series or listeners, that takes the trace over. */
struct ksl_analysis *ksl_analysis_new_summary(struct ksl_trace *trace);
/* Takes `pair` over, which may be NULL. */
bool ksl_analysis_add_series(struct ksl_analysis *analysis, const struct ksl_metric_kind *kind,
			     struct ksl_pair_metric *pair);
/* It takes the text over, which is NULL if memory ran out. */
bool ksl_analysis_add_clip_note(struct ksl_analysis *analysis, struct ksl_clip_note note);
/* Its series are filled in by now. */
bool ksl_analysis_finish_summary(struct ksl_analysis *analysis);
/* Of one that is not finished. The copy can only be finished. */
struct ksl_analysis *ksl_analysis_copy(const struct ksl_analysis *analysis,
				       struct ksl_error *error);
/* The system has its event counts and warnings by now, and `gaps` is filled in. */
bool ksl_analysis_finish(struct ksl_analysis *analysis);

/* Once the analysis has its summary: whether the trace has what the metric needs. */
bool ksl_series_can_be_measured(const struct ksl_series *series, struct ksl_error *error);
/* Adds a warning if a latency test stopped the trace. False when memory runs out. */
bool ksl_analysis_note_stop(struct ksl_analysis *analysis);

/* As ksl_no_room(), for work on two runs. `other` may be NULL. */
static inline bool ksl_no_room_for_runs(const struct ksl_analysis *one,
					const struct ksl_analysis *other, struct ksl_error *error)
{
	return ksl_no_room(
		(other && ksl_storage_is_full(other->system.storage) ? other : one)->system.storage,
		error);
}

struct ksl_sample ksl_series_expand(const struct ksl_series *series,
				    const struct ksl_stored_sample *stored);

static inline int ksl_sample_cpu(const struct ksl_series *series,
				 const struct ksl_stored_sample *sample)
{
	return series->kind->counts_for_start_cpu ? sample->start_cpu : sample->end_cpu;
}

#endif
