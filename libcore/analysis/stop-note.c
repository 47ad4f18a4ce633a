// SPDX-License-Identifier: LGPL-2.1-only

/* Says who stopped the trace, and how to explain the sample that made it do so. */
#include "libcore/analysis/analysis.h"
#include "libcore/event/warnings.h"

#include <inttypes.h>

/* Other CPUs write a little longer. Beyond this, the stop was that of another buffer. */
#define LONGEST_STOP_NS 100000000

static bool can_measure(const struct ksl_analysis *analysis, const char *metric)
{
	for (size_t i = 0; metric && i < ksl_builtin_metric_count(); i++) {
		if (strcmp(ksl_metric_kinds[i].metric.name, metric) == 0)
			return ksl_series_can_be_measured(&analysis->series.items[i], NULL);
	}
	return false;
}

static const char *metric_of(const struct ksl_analysis *analysis)
{
	const struct ksl_stop *stop = &analysis->system.stop;

	if (stop->by != KSL_STOPPED_BY_CYCLICTEST)
		return stop->tracer;
	return can_measure(analysis, "timer-wakeup") ? "timer-wakeup" : "wakeup";
}

static struct ksl_label time_text(const struct ksl_analysis *analysis, int64_t time)
{
	return ksl_format_time(time, analysis->summary.unit, KSL_NANOSECONDS);
}

static void add_for_shell(struct ksl_buffer *note, const char *path)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
	const char *quote = path[strspn(path, plain)] ? "'" : "";

	ksl_buffer_add_string(note, quote);
	for (; *path; path++) {
		if (*path == '\'')
			ksl_buffer_add_string(note, "'\\''");
		else
			ksl_buffer_add(note, path, 1);
	}
	ksl_buffer_add_string(note, quote);
}

static void add_command(struct ksl_buffer *note, const struct ksl_analysis *analysis)
{
	const struct ksl_stop *stop = &analysis->system.stop;
	bool by_task = stop->by == KSL_STOPPED_BY_CYCLICTEST && stop->pid != KSL_NO_PID;

	ksl_buffer_add_string(note, ". Explain that sample with: kslatency explain ");
	add_for_shell(note, analysis->system.trace->path);
	ksl_buffer_printf(note, " -m %s -%c %d --from %s --to %s -n 1", metric_of(analysis),
			  by_task ? 't' : 'c', by_task ? stop->pid : stop->cpu,
			  time_text(analysis, stop->from).text,
			  time_text(analysis, stop->time).text);
}

static void add_reason(struct ksl_buffer *note, const struct ksl_analysis *analysis)
{
	const struct ksl_stop *stop = &analysis->system.stop;
	bool goes_on = (uint64_t)analysis->summary.end - (uint64_t)stop->time > LONGEST_STOP_NS;

	if (stop->by == KSL_STOPPED_BY_CYCLICTEST)
		ksl_buffer_add_string(note, "cyclictest");
	else
		ksl_buffer_printf(note, "the %s tracer",
				  stop->tracer ? stop->tracer : "timerlat or osnoise");
	ksl_buffer_printf(note, " %s the trace at %s on CPU %d, as ",
			  stop->by == KSL_SEEMS_STOPPED ? "seems to have stopped"
			  : goes_on			? "asked to stop"
							: "stopped",
			  time_text(analysis, stop->time).text, stop->cpu);
	if (stop->by == KSL_SEEMS_STOPPED)
		ksl_buffer_add_string(note, "it ends with its longest sample");
	else if (stop->by == KSL_STOPPED_BY_EXCEPTION)
		ksl_buffer_add_string(note, "it could not go on measuring");
	else
		ksl_buffer_add_string(note, "a latency passed its limit");
	if (stop->by == KSL_STOPPED_BY_CYCLICTEST)
		ksl_buffer_printf(note, " (%" PRId64 " > %" PRId64 ")", stop->latency, stop->limit);
}

bool ksl_analysis_note_stop(struct ksl_analysis *analysis)
{
	const struct ksl_stop *stop = &analysis->system.stop;
	struct ksl_buffer note = {0};

	if (!stop->by || analysis->system.is_take)
		return true;
	add_reason(&note, analysis);
	if (can_measure(analysis, metric_of(analysis)))
		add_command(&note, analysis);
	else if (stop->by == KSL_STOPPED_BY_CYCLICTEST)
		ksl_buffer_add_string(
			&note,
			". To explain it, record with: trace-cmd record -e sched -e timer -e irq");

	const char *text = ksl_buffer_string(&note);
	bool is_whole = !note.failed;

	if (is_whole)
		ksl_warnings_add(&analysis->system.warnings, KSL_NOTICE, text);
	ksl_buffer_release(&note);
	return is_whole;
}
