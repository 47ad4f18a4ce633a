// SPDX-License-Identifier: LGPL-2.1-only

/* Finds out whether KernelShark's own reader can take a trace. */
#include "libcore/event/cursor.h"
#include "plugin/handover/handover.h"
#include "readers/reader.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOST_LIBRARY "libtracecmd.so.1"
#define LOAD_NO_PLUGINS 1
#define PATIENCE_SECONDS 20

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

/* What KernelShark does to open a file. Without the library, nothing speaks against it. */
static bool open_as_host(const char *path)
{
	void *library = dlopen(HOST_LIBRARY, RTLD_NOW);
	void *(*open_head)(const char *, int);
	int (*init_data)(void *);
	int (*count_buffers)(void *);
	void *(*open_buffer)(void *, int);

	if (!library)
		return true;
	*(void **)&open_head = dlsym(library, "tracecmd_open_head");
	*(void **)&init_data = dlsym(library, "tracecmd_init_data");
	*(void **)&count_buffers = dlsym(library, "tracecmd_buffer_instances");
	*(void **)&open_buffer = dlsym(library, "tracecmd_buffer_instance_handle");

	void *input = open_head(path, LOAD_NO_PLUGINS);
	bool opened = input && init_data(input) >= 0;

	for (int i = 0; opened && i < count_buffers(input); i++)
		opened = open_buffer(input, i) != NULL;
	return opened;
}

/* In a child, since the library may crash or hang. */
static bool host_opens(const char *path)
{
	pid_t child = fork();
	int status = -1;

	if (child == 0) {
		int nowhere = open("/dev/null", O_WRONLY);

		dup2(nowhere, STDOUT_FILENO);
		dup2(nowhere, STDERR_FILENO);
		prctl(PR_SET_DUMPABLE, 0);
		alarm(PATIENCE_SECONDS);
		_exit(open_as_host(path) ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	return status == 0;
}

bool ksl_hand_over(struct ksl_trace *trace, const char *separators, struct ksl_path *name,
		   struct ksl_error *error)
{
	bool for_host = trace->source == &ksl_tracedat_reader.source && !trace->warnings.damage &&
			host_opens(trace->path);
	bool damaged = false;

	/* Damage among the events shows only to one who reads them all. */
	return ksl_survey(trace, for_host, &damaged, error) &&
	       ksl_suitable_name(trace->path, separators,
				 for_host && !damaged ? KSL_HOST_SUFFIX : NULL, name, error);
}
