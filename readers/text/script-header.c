// SPDX-License-Identifier: LGPL-2.1-only

/* The start of perf script's text: whether it is that, and what --header tells. */
#include "readers/text/header.h"

#include "readers/facts.h"
#include "readers/text/script.h"
#include "readers/text/tokens.h"

#include <linux/perf_event.h>
#include <time.h>

bool ksl_is_script_line(struct ksl_text line)
{
	struct ksl_script_line record;

	return ksl_text_begins_script(line) ||
	       ksl_read_script_line(line, &record) != KSL_SCRIPT_NO_RECORD;
}

/* perf leaves out the attributes that are 0. */
static int64_t attribute(struct ksl_text line, const char *label)
{
	int64_t number = 0;

	if (ksl_take_through(&line, label))
		ksl_take_integer(&line, &number);
	return number;
}

static size_t count_ids(struct ksl_text line)
{
	size_t count = 0;

	if (!ksl_take_through(&line, " id = {"))
		return 0;
	for (struct ksl_text ids = ksl_take_until(&line, '}'); ids.length; count++)
		ksl_take_until(&ids, ',');
	return count;
}

/* "sched:sched_switch, , id = { 11, 12 }, type = 2, size = 128, ..." */
static void read_event(struct ksl_script_facts *facts, struct ksl_trace *trace,
		       struct ksl_text line)
{
	struct ksl_text name = line, system = ksl_take_until(&name, ':');
	size_t ids = count_ids(line);

	if (attribute(line, " type = ") != PERF_TYPE_TRACEPOINT)
		return;
	if (attribute(line, " enable_on_exec = ")) {
		if (!ksl_is_within_task(system))
			ksl_trace_warn(trace, KSL_MISSING,
				       "perf followed only its command; record with -a");
	} else if (ids && ids < (size_t)trace->cpus) {
		ksl_trace_warn(
			trace, KSL_MISSING,
			"perf recorded only some CPUs or tasks; record with -a, and without -C");
	}
	if (!attribute(line, " use_clockid = "))
		ksl_trace_set_fact(trace->clock, ksl_text_of("perf"));
	else if (attribute(line, " clockid = ") == CLOCK_MONOTONIC) /* that of most timers */
		ksl_trace_set_fact(trace->clock, ksl_text_of("mono"));
	if (attribute(line, " freq = ") ||
	    (attribute(line, " sample_freq } = ") > 1 && !ksl_contains(line, "|PERIOD"))) {
		facts->is_thinned = true;
		ksl_trace_warn(trace, KSL_MISSING,
			       "perf kept only a sample of the events; record with -c 1");
	}
}

static void read_header_line(struct ksl_script_facts *facts, struct ksl_trace *trace,
			     struct ksl_text line)
{
	int64_t cpus;

	ksl_skip_blanks(&line);
	if (ksl_take_prefix(&line, "# os release : "))
		ksl_trace_set_fact(trace->kernel, line);
	else if (ksl_take_prefix(&line, "# arch : "))
		ksl_trace_set_fact(trace->arch, line);
	else if (ksl_take_prefix(&line, "# event : name = "))
		read_event(facts, trace, line);
	else if (ksl_take_prefix(&line, "# nrcpus online : ") &&
		 ksl_take_count(&line, KSL_MAX_CPUS, &cpus))
		trace->cpus = (int)cpus;
}

void ksl_script_note_line(struct ksl_script_facts *facts, struct ksl_trace *trace,
			  struct ksl_text line)
{
	struct ksl_script_line record;
	struct ksl_script_frame frame;
	enum ksl_script_kind kind = ksl_read_script_line(line, &record);

	if (kind == KSL_SCRIPT_TRACEPOINT && record.columns.cpu == KSL_NO_CPU)
		facts->without_cpu++;
	else if (kind == KSL_SCRIPT_TRACEPOINT)
		facts->tracepoints++;
	else if (kind != KSL_SCRIPT_NO_RECORD || ksl_text_begins_script(line))
		facts->other_records++;
	else if (ksl_read_script_frame(line, &frame))
		facts->has_chains = true;
	else
		read_header_line(facts, trace, line);
}

const char *ksl_script_problem(const struct ksl_script_facts *facts)
{
	if (facts->without_cpu)
		return "this perf script text does not tell the CPUs. Give kslatency the perf.data, or print it with: perf script --ns -F +cpu";
	if (facts->other_records)
		return "this perf script text has no tracepoint with a task, a CPU, a time and a name. Record some with perf sched record, and print them without -F";
	return NULL;
}

void ksl_script_add_gaps(const struct ksl_script_facts *facts, const struct ksl_trace *trace,
			 struct ksl_cursor *cursor)
{
	for (int cpu = 0; facts->is_thinned && cpu < KSL_MAX(trace->cpus, 1); cpu++)
		ksl_cursor_add_gap(cursor,
				   (struct ksl_gap){cpu, INT64_MIN, INT64_MAX, KSL_LOST_UNCOUNTED});
}
