/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Whatever is removed from a real trace, each interval that remains is one of the whole trace. If
 * not, the trace has a warning and proves no budget. KSL_THINNING_ROUNDS=N runs wider.
 */
#include "libcore/analysis/analysis.h"
#include "libcore/base/array.h"
#include "libcore/base/error.h"
#include "tests/support/script.h"
#include "tests/support/thinned.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FILTERS_IN_A_ROUND 3
#define CLOCK_READING_ERROR 100000 /* ns, in an emulated guest */

typedef KSL_ARRAY(struct ksl_sample) interval_list;

struct trial {
	const char *path;
	const struct ksl_analysis *whole, *thinned;
	struct thinning thinning;
	size_t checked, faults;
};

static int order_by_start(const void *a, const void *b)
{
	return KSL_COMPARE(((const struct ksl_sample *)a)->start,
			   ((const struct ksl_sample *)b)->start);
}

/* The samples and the open intervals, by their starts. */
static interval_list intervals_of(const struct ksl_analysis *analysis, const char *metric)
{
	const struct ksl_series *series = ksl_analysis_find_series(analysis, metric, NULL);
	struct ksl_table *table = series ? ksl_table_new(series, NULL, KSL_BY_CPU) : NULL;
	const struct ksl_open_wait *waits = NULL;
	interval_list list = {0};

	for (size_t i = 0; series && i < ksl_series_count(series); i++)
		assert_true(KSL_PUSH(list, ksl_series_sample(series, i)));
	for (size_t i = table ? ksl_table_open_waits(table, &waits) : 0; i--;)
		assert_true(KSL_PUSH(list, waits[i].sample));
	ksl_table_free(table);
	ksl_sort(list.items, list.count, sizeof(*list.items), order_by_start);
	return list;
}

static bool removes(const struct trial *trial, const char *event)
{
	return trial->thinning.type && strcmp(ksl_type_name(trial->thinning.type), event) == 0;
}

static bool is_one_of(const char *metric, const char *names)
{
	const char *found = strstr(names, metric);

	return found && found[-1] == ' ' && found[strlen(metric)] == ' ';
}

static bool ends_alike(const struct ksl_sample *thinned, const struct ksl_sample *whole)
{
	return thinned->end_event ? thinned->end == whole->end : thinned->end <= whole->end;
}

static bool has_same_interval(const interval_list *whole, const struct ksl_sample *interval)
{
	size_t at;

	KSL_BISECT(at, 0, whole->count, whole->items[at].start < interval->start);
	for (; at < whole->count && whole->items[at].start == interval->start; at++) {
		if (ends_alike(interval, &whole->items[at]))
			return true;
	}
	return false;
}

/* The latest one of that task or row which holds `time`, or NULL. */
static const struct ksl_sample *holder_of(const interval_list *whole, const struct ksl_sample *like,
					  int64_t time, bool of_task)
{
	size_t after;

	KSL_BISECT(after, 0, whole->count, whole->items[after].start <= time);
	while (after--) {
		const struct ksl_sample *other = &whole->items[after];

		if (other->end >= time &&
		    (of_task ? other->pid == like->pid
			     : other->cpu == like->cpu && strcmp(other->row, like->row) == 0))
			return other;
	}
	return NULL;
}

struct whole_metric {
	const char *name;
	interval_list own, wakeups, preemptions;
	int64_t longest; /* of its own */
};

/* Where several events can start or end an interval, the first that is left counts. */
static bool follows_definition(const struct trial *trial, const struct whole_metric *whole,
			       const struct ksl_sample *interval)
{
	const struct thinning *thinning = &trial->thinning;
	bool lacks_wake =
		removes(trial, "sched_waking") || removes(trial, "sched_wakeup") || thinning->cpus;
	const struct ksl_sample *around;

	/* Without two switches from an unexpected task, only the followed one can be vouched for.
	 */
	if (thinning->pid && interval->pid != thinning->pid &&
	    trial->thinned->system.recording.unexpected_switches < 2)
		return true;
	if (is_one_of(whole->name, " wakeup softirq-delay ")) {
		around = holder_of(&whole->own, interval, interval->start, interval->task);
		if (around && ends_alike(interval, around))
			return lacks_wake || thinning->before;
		/* A task's first wake may meet it preempted, which only the earlier events show. */
		around = holder_of(&whole->preemptions, interval, interval->start, true);
		return around && thinning->before && ends_alike(interval, around);
	}
	if (is_one_of(whole->name, " sleep blocked ") && lacks_wake) {
		const struct ksl_sample *sleep =
			holder_of(&whole->own, interval, interval->start, true);

		around = sleep ? holder_of(&whole->wakeups, interval, sleep->end, true) : NULL;
		return around && sleep->start == interval->start && interval->end <= around->end;
	}
	/* An overdue timer's deadline rests on the last reading of its clock, which errs late. */
	if (is_one_of(whole->name, " timer timer-wakeup ") && !interval->end_event)
		return holder_of(&whole->own, interval, interval->start, interval->task) ||
		       /* It may have been cancelled after the cut. */
		       (thinning->after && interval->duration <= whole->longest);
	/* Without its timer's name, a job ends as the task goes to sleep, just after the arming. */
	if (is_one_of(whole->name, " response ") && thinning->symbols) {
		around = holder_of(&whole->own, interval, interval->start + 1, true);
		return around && around->start == interval->start && interval->end >= around->end &&
		       interval->end - around->end < 200000;
	}
	/* On another clock than the timers', a release rests on a reading too. */
	if (is_one_of(whole->name, " response ")) {
		around = holder_of(&whole->own, interval, interval->end - 1, true);
		return around && llabs(around->start - interval->start) <= CLOCK_READING_ERROR &&
		       ends_alike(interval, around);
	}
	/* Text rounds the times of an entry and an exit apart. */
	if (is_one_of(whole->name, " function ") && !interval->end_event)
		return holder_of(&whole->own, interval, interval->start + 2000, true);
	return false;
}

static bool proves_budget(const struct ksl_analysis *analysis, const char *metric)
{
	char text[64];

	snprintf(text, sizeof(text), "%s.max < 1000s", metric);

	struct ksl_budget *budget = ksl_budget_parse(text, NULL);
	const struct ksl_budget *budgets[] = {budget};
	struct ksl_budget_counts counts;

	assert_true(ksl_budgets_check(analysis, &(struct ksl_check){budgets, 1, NULL, false},
				      &counts, NULL));
	ksl_budget_free(budget);
	return counts.held;
}

static void report_fault(struct trial *trial, const char *metric, const struct ksl_sample *interval)
{
	const struct thinning *thinning = &trial->thinning;

	trial->faults++;
	print_error("%s without %s, CPUs %#" PRIx64 ", before %" PRId64 ", after %" PRId64
		    ", all but pid %d%s%s: %s of %s-%d, %" PRId64 " from %" PRId64 "%s\n",
		    trial->path, thinning->type ? ksl_type_name(thinning->type) : "no event",
		    thinning->cpus, thinning->before, thinning->after, thinning->pid,
		    thinning->symbols ? ", symbols" : "", thinning->flags ? ", flags" : "", metric,
		    interval->row, interval->pid, interval->duration, interval->start,
		    interval->end_event ? "" : ", open");
}

static void check_metric(struct trial *trial, struct whole_metric *whole)
{
	interval_list thinned = intervals_of(trial->thinned, whole->name);
	bool is_excused = ksl_analysis_summary(trial->thinned)->warning_count && thinned.count &&
			  !proves_budget(trial->thinned, whole->name);
	const struct ksl_sample *longest_fault = NULL;

	whole->longest = 0;
	whole->own = intervals_of(trial->whole, whole->name);
	for (size_t i = 0; i < whole->own.count; i++)
		whole->longest = KSL_MAX(whole->longest, whole->own.items[i].duration);
	for (size_t i = 0; i < thinned.count; i++) {
		const struct ksl_sample *interval = &thinned.items[i];

		/* No warning excuses an invented maximum. */
		if (!has_same_interval(&whole->own, interval) &&
		    !follows_definition(trial, whole, interval) &&
		    (!is_excused || interval->duration > whole->longest) &&
		    (!longest_fault || interval->duration > longest_fault->duration))
			longest_fault = interval;
	}
	if (longest_fault)
		report_fault(trial, whole->name, longest_fault);
	trial->checked += thinned.count;
	free(thinned.items);
	free(whole->own.items);
}

static void try_thinning(struct trial *trial, struct ksl_trace *whole, struct whole_metric *metric,
			 struct thinning thinning)
{
	trial->thinning = thinning;
	trial->thinned = analyse_trace(thinned_trace(whole, thinning), NULL);
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		metric->name = ksl_builtin_metric(i)->name;
		check_metric(trial, metric);
	}
}

static void thin(const char *path, uint64_t *seed)
{
	const char *wanted = getenv("KSL_THINNING_ROUNDS");
	struct ksl_trace *trace = open_trace(path);
	struct ksl_analysis *analysis = ksl_analyse(trace, NULL, NULL);
	const struct ksl_summary *summary = ksl_analysis_summary(analysis);
	struct trial trial = {.path = strrchr(path, '/') + 1, .whole = analysis};
	struct whole_metric metric = {.wakeups = intervals_of(analysis, "wakeup"),
				      .preemptions = intervals_of(analysis, "preempted")};
	uint64_t length = (uint64_t)(summary->end - summary->start);

	for (size_t i = 0; i < ksl_trace_type_count(trace); i++) {
		const struct ksl_event_type *type = ksl_trace_type(trace, i);

		if (ksl_analysis_event_count(analysis, type) && (wanted || !random_below(seed, 3)))
			try_thinning(&trial, trace, &metric, (struct thinning){.type = type});
	}
	try_thinning(&trial, trace, &metric, (struct thinning){.symbols = true});
	try_thinning(&trial, trace, &metric, (struct thinning){.flags = true});
	try_thinning(&trial, trace, &metric, (struct thinning){.symbols = true, .flags = true});
	for (long round = wanted ? strtol(wanted, NULL, 10) : 2; round > 0; round--) {
		int64_t time = summary->start + (int64_t)random_below(seed, length);
		uint64_t cpus = random_below(seed, UINT64_C(1) << KSL_MIN(summary->cpus, 63));

		try_thinning(&trial, trace, &metric, (struct thinning){.before = time});
		try_thinning(&trial, trace, &metric, (struct thinning){.after = time});
		try_thinning(&trial, trace, &metric, (struct thinning){.cpus = cpus});
		for (int i = 0; i < FILTERS_IN_A_ROUND && metric.wakeups.count; i++) {
			int pid =
				metric.wakeups.items[random_below(seed, metric.wakeups.count)].pid;

			try_thinning(&trial, trace, &metric, (struct thinning){.pid = pid});
		}
	}
	analyse_script("1 in 1");
	free(metric.wakeups.items);
	free(metric.preemptions.items);
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	assert_true(trial.checked > 0);
	assert_int_equal(trial.faults, 0);
}

static void thin_trace(void **path)
{
	uint64_t seed = strlen(strrchr(*path, '/'));

	if (strncmp(*path, MORE_TRACES, strlen(MORE_TRACES)) == 0 && access(MORE_TRACES, R_OK) != 0)
		skip();
	thin(*path, &seed);
}

#define THIN(folder, name)                                                                         \
	{                                                                                          \
		name, thin_trace, NULL, NULL, (char[])                                             \
		{                                                                                  \
			folder "/" name                                                            \
		}                                                                                  \
	}

int main(int argc, char **argv)
{
	const struct CMUnitTest given[] = {{"given", thin_trace, NULL, NULL, argv[1]}};
	const struct CMUnitTest tests[] = {
		THIN(EXAMPLE_TRACES, "rt-before.dat"),
		THIN(TEST_TRACES, "io-mix.dat"),
		THIN(TEST_TRACES, "perf-sched.data"),
		THIN(TEST_TRACES, "function-graph.txt"),
		THIN(MORE_TRACES, "recorded/named-syscalls.dat"),
		THIN(MORE_TRACES, "newer/7.3-all.txt"),
		THIN(TEST_TRACES, "6.12-arm64-ipi.dat"),
	};

	return argc > 1 ? cmocka_run_group_tests(given, NULL, NULL)
			: cmocka_run_group_tests(tests, NULL, NULL);
}
