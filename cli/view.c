// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/command.h"
#include "cli/host.h"

static bool check_events(struct ksl_cursor *cursor, const char *path, struct ksl_error *error)
{
	bool has_events = false;

	while (ksl_cursor_next(cursor))
		has_events = true;
	const char *damage = ksl_cursor_damage(cursor);

	if (damage)
		return KSL_FAIL(error,
				"%s is damaged, and KernelShark may crash on it: %s\n"
				"'kslatency report' measures the part that can be read.",
				path, damage);
	return has_events || KSL_FAIL(error, "%s holds no events", path);
}

/* KernelShark's own reader crashes on damaged files, so ours goes through each one first. */
static bool check_trace(const char *path, struct ksl_error *error)
{
	struct ksl_trace *trace = ksl_trace_open(path, error);
	struct ksl_cursor *cursor = trace ? ksl_cursor_open(trace, error) : NULL;
	bool sound = cursor && check_events(cursor, path, error);

	ksl_cursor_close(cursor);
	ksl_trace_close(trace);
	return sound;
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	for (size_t i = 0; i < request->trace_count; i++) {
		if (!check_trace(request->traces[i], error))
			return STATUS_BAD_INPUT;
	}
	host_start(request->traces, request->trace_count, error);
	return STATUS_BAD_INPUT;
}

const struct command view_command = {
	.name = "view",
	.operands = "TRACE...",
	.min_traces = 1,
	.max_traces = SIZE_MAX,
	.summary = "open KernelShark with the Latency panel",
	.details = "Opens KernelShark with the plugin loaded. Further traces are appended to the\n"
		   "first. Tasks, metrics and ranges are then chosen in the Latency panel.",
	.examples = (const char *const[]){"trace.dat", "before.dat after.dat", NULL},
	.run = run,
};
