// SPDX-License-Identifier: LGPL-2.1-only

/* Succeeds if the installed library can read an event of the trace. */
#include <kslatency.h>

int main(int argc, char **argv)
{
	struct ksl_error error = {.message = "no event"};
	struct ksl_trace *trace = argc == 2 ? ksl_trace_open(argv[1], &error) : NULL;
	struct ksl_cursor *cursor = trace ? ksl_cursor_open(trace, &error) : NULL;
	bool found = cursor && ksl_cursor_next(cursor);

	if (!found)
		fprintf(stderr, "%s\n", error.message);
	ksl_cursor_close(cursor);
	ksl_trace_close(trace);
	return !found;
}
