// SPDX-License-Identifier: LGPL-2.1-only

/* Finds out whether KernelShark's own reader can take a trace. */
#include "launch/names.h"
#include "libcore/event/has-events.h"
#include "readers/program.h"
#include "readers/tracedat/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define EVENTS_TO_CHECK 500000

static bool kernelshark_opens(char *path)
{
	struct ksl_buffer program = {0};
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC), status = -1;
	pid_t child;

	if (ksl_find_program("kslatency-probe", &program) &&
	    ksl_start_program(&child, (char *[]){program.items, path, NULL}, nothing) == 0) {
		while (waitpid(child, &status, 0) < 0 && errno == EINTR)
			continue;
	}
	close(nothing);
	ksl_buffer_release(&program);
	return status == 0;
}

/* Damage further on is found as the entries load, and is then kept from KernelShark's printer. */
static bool begins_sound(struct ksl_trace *trace)
{
	struct ksl_error error;
	struct ksl_cursor *cursor = ksl_cursor_open(trace, &error);

	for (int seen = 0; cursor && seen < EVENTS_TO_CHECK && ksl_cursor_next(cursor); seen++)
		continue;

	bool sound = cursor && !ksl_cursor_damage(cursor);

	ksl_cursor_close(cursor);
	return sound;
}

bool ksl_name_for_kernelshark(struct ksl_trace *trace, const char *separators,
			      struct ksl_path *name, struct ksl_error *error)
{
	bool for_its_reader = !trace->unpacked && ksl_dat_suits_libtracecmd(trace) &&
			      begins_sound(trace) && kernelshark_opens(trace->path);

	return ksl_trace_has_events(trace, false, NULL, error) &&
	       ksl_suitable_name(trace->path, separators, for_its_reader ? KSL_DAT_SUFFIX : NULL,
				 name, error);
}
