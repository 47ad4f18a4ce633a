// SPDX-License-Identifier: LGPL-2.1-only

/* Times short ranges all over a trace, before and after a whole walk, beside that walk. */
#include "bench/stopwatch.h"
#include "libcore/base/array.h"

#include <kslatency.h>

#define PLACES 20
#define LENGTH 1000000 /* 1 ms */

/* Closes the cursor. Returns the times of its first and last event. */
static struct ksl_range read_all(struct ksl_cursor *cursor)
{
	struct ksl_range span = {INT64_MAX, INT64_MIN};

	for (const struct ksl_event *event; cursor && (event = ksl_cursor_next(cursor));)
		span = (struct ksl_range){KSL_MIN(span.from, event->time),
					  KSL_MAX(span.to, event->time)};
	ksl_cursor_close(cursor);
	return span;
}

static void time_ranges(const char *title, struct ksl_trace *trace, struct ksl_range span)
{
	double first = 0, slowest = 0;

	for (int place = PLACES; place-- > 0;) {
		int64_t from = span.from + (span.to - span.from) / PLACES * place;
		double start = milliseconds();

		read_all(ksl_cursor_open_range(trace, from, from + LENGTH, NULL));

		double taken = milliseconds() - start;

		if (place == PLACES - 1)
			first = taken;
		else
			slowest = KSL_MAX(slowest, taken);
	}
	printf("  %s: the first in %.1f ms, the slowest other in %.1f ms\n", title, first, slowest);
}

int main(int argc, char **argv)
{
	struct ksl_error error = {.message = "usage: bench-range TRACE"};
	struct ksl_trace *walked = argc == 2 ? ksl_trace_open(argv[1], &error) : NULL;
	struct ksl_trace *fresh = walked ? ksl_trace_open(argv[1], &error) : NULL;

	if (fresh) {
		double start = milliseconds();
		struct ksl_range span = read_all(ksl_cursor_open(walked, NULL));

		printf("a whole walk takes %.0f ms; ranges of 1 ms\n", milliseconds() - start);
		if (span.from <= span.to) {
			time_ranges("after it", walked, span);
			time_ranges("without it", fresh, span);
		}
	} else {
		fprintf(stderr, "%s\n", error.message);
	}
	ksl_trace_close(walked);
	ksl_trace_close(fresh);
	return fresh ? 0 : 2;
}
