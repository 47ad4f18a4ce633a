/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_ANALYSIS_H
#define KSL_ANALYSIS_H

#include "libcore/analysis/analyser.h"
#include "libcore/engine/gaps.h"
#include "libcore/system/tasks.h"

/* What only a later event can tell. When one contradicts what a pass assumed, the pass restarts. */
struct ksl_hindsight {
	bool has_sched_waking;
	int state_corrections;
	bool restart;
};

/* What a CPU's events have shown. */
struct ksl_cpu_seen {
	int32_t pid;	      /* of its latest event, or KSL_NO_PID after a gap */
	uint32_t pid_changes; /* since its last gap */
	uint32_t switches;
	struct ksl_flags flags; /* of its latest event */
};

struct ksl_analysis {
	struct ksl_trace *trace;
	struct ksl_summary summary;
	char *file_name;
	struct ksl_warnings warnings;
	struct ksl_gaps gaps;
	struct ksl_tasks tasks;
	KSL_ARRAY(struct ksl_label) cpu_names;
	KSL_ARRAY(struct ksl_label) prio_names; /* from the deadline class on */
	KSL_ARRAY(uint64_t) event_counts;	/* by type */
	KSL_ARRAY(struct ksl_series) series;
	KSL_ARRAY(const struct ksl_series *) offered;
	struct ksl_hindsight hindsight;
	struct ksl_history *history;	      /* NULL unless it was asked for */
	int64_t previous_times[KSL_MAX_CPUS]; /* of each CPU's event before the current one */
	struct ksl_cpu_seen cpus_seen[KSL_MAX_CPUS];
	bool lacks_cpus; /* tasks were sent to a CPU that was not recorded */
	uint32_t arch;	 /* as in the options */
	bool out_of_memory;
};

/* Feeds the trace to the analysers of the wanted series. */
bool ksl_analysis_read(struct ksl_analysis *analysis, ksl_progress *progress, void *context,
		       struct ksl_error *error);

/* Whether the trace had any of these events, written as in a hook. */
bool ksl_analysis_saw(const struct ksl_analysis *analysis, const char *events);

/* For `if (!ksl_have_memory(analysis, KSL_PUSH(...))) return;`. The analysis fails at its end. */
static inline bool ksl_have_memory(struct ksl_analysis *analysis, bool allocated)
{
	if (!allocated)
		analysis->out_of_memory = true;
	return allocated;
}

/* The task in which the event happened, at its last known priority. */
static inline struct ksl_subject ksl_subject_at(struct ksl_analysis *analysis,
						const struct ksl_event *event, uint32_t row)
{
	uint32_t task = ksl_tasks_get(&analysis->tasks, event->pid, event->time);

	return ksl_task_subject(&analysis->tasks, task, row);
}

/* For an interval within one thread, whose events may have been on any CPU that it ran on. */
KSL_PER_EVENT void ksl_add_in_thread(struct ksl_series *series, struct ksl_mark start,
				     struct ksl_mark end, struct ksl_subject subject)
{
	subject.needs_all_cpus =
		series->analysis->tasks.all.items[subject.task].unsure_at >= start.time;
	ksl_series_add(series, start, end, subject);
}

/* It is open unless its thread has died, or cannot be followed. */
void ksl_add_open_in_thread(struct ksl_series *series, struct ksl_mark start,
			    struct ksl_subject subject);

/* Whether the CPU's latest event shows that it has left a context that has this flag. */
static inline bool ksl_cpu_has_left(const struct ksl_analysis *analysis, int cpu,
				    enum ksl_flag flag)
{
	uint16_t bits = analysis->cpus_seen[cpu].flags.bits;

	return (bits & KSL_FLAGS_KNOWN) && !(bits & flag);
}

/* The one pid that all of a CPU's events have named since its last gap, or KSL_NO_PID. */
static inline int32_t ksl_sole_pid(const struct ksl_analysis *analysis, int cpu)
{
	return analysis->cpus_seen[cpu].pid_changes == 1 ? analysis->cpus_seen[cpu].pid
							 : KSL_NO_PID;
}

static inline int ksl_sample_cpu(const struct ksl_series *series,
				 const struct ksl_stored_sample *sample)
{
	return series->kind->counts_for_start_cpu ? sample->start_cpu : sample->end_cpu;
}

#endif
