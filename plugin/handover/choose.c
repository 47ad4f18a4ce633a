// SPDX-License-Identifier: LGPL-2.1-only

/* Finds out whether KernelShark's own reader can take a trace. */
#include "libcore/event/cursor.h"
#include "plugin/handover/handover.h"
#include "readers/program.h"
#include "readers/tracedat/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool wants_no_fields(const struct ksl_event_type *type, void *context)
{
	(void)type;
	(void)context;
	return false;
}

bool ksl_survey(struct ksl_trace *trace, bool whole, bool *damaged, struct ksl_error *error)
{
	struct ksl_cursor *cursor = ksl_cursor_open_for(trace, wants_no_fields, NULL, error);

	if (!cursor)
		return false;

	/* The panel can still show how a CoreSight capture was set up. */
	bool shows = ksl_cursor_next(cursor) || ksl_trace_coresight(trace);

	while (shows && whole && ksl_cursor_next(cursor))
		continue;

	const char *damage = ksl_cursor_damage(cursor);

	if (damaged)
		*damaged = damage != NULL;
	if (!shows)
		ksl_error_set(error, "%s holds no events%s%s", trace->path, damage ? ": " : "",
			      damage ? damage : "");
	ksl_cursor_close(cursor);
	return shows;
}

static bool host_opens(char *path)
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

bool ksl_hand_over(struct ksl_trace *trace, const char *separators, struct ksl_path *name,
		   struct ksl_error *error)
{
	bool for_host = ksl_dat_suits_libtracecmd(trace) && !trace->warnings.damage &&
			host_opens(trace->path);
	bool damaged = false;

	/* Damage among the events shows only to one who reads them all. */
	return ksl_survey(trace, for_host, &damaged, error) &&
	       ksl_suitable_name(trace->path, separators,
				 for_host && !damaged ? KSL_HOST_SUFFIX : NULL, name, error);
}
