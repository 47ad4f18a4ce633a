// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Prints how long each task, and each CPU, ran at a time: an example of the delta engine.
 *
 *	cc on-cpu.c $(pkg-config --cflags --libs kslatency) -o on-cpu && ./on-cpu trace.dat
 */
#include <kslatency.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

struct tally {
	const struct ksl_event_type *sched_switch;
	const struct ksl_field *prev_comm, *prev_pid, *next_pid;
	struct ksl_deltas *cpus;  /* by CPU */
	struct ksl_deltas *tasks; /* by name and pid */
};

static bool find_fields(struct tally *tally, const struct ksl_trace *trace)
{
	tally->sched_switch = ksl_trace_find_type(trace, "sched_switch");
	if (!tally->sched_switch)
		return false;
	tally->prev_comm = ksl_type_find_field(tally->sched_switch, "prev_comm");
	tally->prev_pid = ksl_type_find_field(tally->sched_switch, "prev_pid");
	tally->next_pid = ksl_type_find_field(tally->sched_switch, "next_pid");
	return tally->prev_comm && tally->prev_pid && tally->next_pid;
}

/* A task may rename itself as it runs, so its key is known only once it leaves the CPU. */
static bool count_for_task(struct tally *tally, const struct ksl_event *event, int64_t ran)
{
	struct ksl_text comm = ksl_event_text(event, tally->prev_comm);
	char name[16] = "";
	struct ksl_key task[] = {{.string = name},
				 {.number = ksl_event_number(event, tally->prev_pid)}};

	for (size_t i = 0; i < comm.length && i < sizeof(name) - 1; i++)
		name[i] = (char)(isprint((unsigned char)comm.bytes[i]) ? comm.bytes[i] : '?');
	return ksl_deltas_start(tally->tasks, task, event->time - ran) &&
	       ksl_deltas_stop(tally->tasks, task, event->time) != KSL_STOP_NO_MEMORY;
}

static bool count_event(struct tally *tally, const struct ksl_event *event)
{
	struct ksl_key cpu = {.number = event->cpu};

	/* After lost events we cannot tell who ran. A stop before the start counts nothing. */
	if (event->lost)
		ksl_deltas_stop(tally->cpus, &cpu, INT64_MIN);
	if (event->type != tally->sched_switch)
		return true;
	int64_t ran = ksl_deltas_stop(tally->cpus, &cpu, event->time);

	if (ran == KSL_STOP_NO_MEMORY || (ran >= 0 && !count_for_task(tally, event, ran)))
		return false;
	bool goes_idle = ksl_event_number(event, tally->next_pid) == 0;

	return goes_idle || ksl_deltas_start(tally->cpus, &cpu, event->time);
}

static void print_stats(const struct ksl_delta *delta, enum ksl_unit unit)
{
	struct ksl_stats stats = ksl_delta_stats(delta);

	if (!stats.count) {
		puts("count 0");
		return;
	}
	printf("max %s at %s, min %s at %s, total %s, count %" PRIu64 ", average %s\n",
	       ksl_format_exact(stats.max, unit).text,
	       ksl_format_time(stats.max_at, unit, KSL_NANOSECONDS).text,
	       ksl_format_exact(stats.min, unit).text,
	       ksl_format_time(stats.min_at, unit, KSL_NANOSECONDS).text,
	       ksl_format_exact((int64_t)stats.total.low, unit).text, stats.count,
	       ksl_format_duration(stats.mean, unit).text);
}

static bool print_tally(struct tally *tally, enum ksl_unit unit)
{
	if (!ksl_deltas_sort(tally->tasks, NULL, NULL) || !ksl_deltas_sort(tally->cpus, NULL, NULL))
		return false;
	for (size_t i = 0; i < ksl_deltas_count(tally->tasks); i++) {
		const struct ksl_delta *task = ksl_deltas_at(tally->tasks, i);

		printf("%s-%" PRId64 ": ", ksl_delta_key(task, 0).string,
		       ksl_delta_key(task, 1).number);
		print_stats(task, unit);
	}
	for (size_t i = 0; i < ksl_deltas_count(tally->cpus); i++) {
		const struct ksl_delta *cpu = ksl_deltas_at(tally->cpus, i);

		printf("CPU %" PRId64 ": ", ksl_delta_key(cpu, 0).number);
		print_stats(cpu, unit);
	}
	return true;
}

/* Returns what went wrong, or NULL. */
static const char *measure(const struct ksl_trace *trace, struct ksl_cursor *cursor)
{
	struct tally tally;
	const struct ksl_event *event;

	if (!find_fields(&tally, trace))
		return "the trace has no sched_switch events";
	tally.cpus = ksl_deltas_new(1, 0);
	tally.tasks = ksl_deltas_new(2, 0);
	bool good = tally.cpus && tally.tasks;

	while (good && (event = ksl_cursor_next(cursor)))
		good = count_event(&tally, event);
	good = good && print_tally(&tally, ksl_trace_unit(trace));
	ksl_deltas_free(tally.tasks);
	ksl_deltas_free(tally.cpus);
	return good ? ksl_cursor_damage(cursor) : "out of memory";
}

int main(int argc, char **argv)
{
	struct ksl_error error = {.message = "usage: on-cpu TRACE"};
	struct ksl_trace *trace = argc == 2 ? ksl_trace_open(argv[1], &error) : NULL;
	struct ksl_cursor *cursor = trace ? ksl_cursor_open(trace, &error) : NULL;
	const char *problem = cursor ? measure(trace, cursor) : error.message;

	if (problem)
		fprintf(stderr, "%s\n", problem);
	ksl_cursor_close(cursor);
	ksl_trace_close(trace);
	return problem ? EXIT_FAILURE : EXIT_SUCCESS;
}
