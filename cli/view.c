// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/host.h"
#include "cli/pairs.h"
#include "libcore/base/text.h"

#include <errno.h>
#include <stdlib.h>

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
static struct ksl_trace *open_sound_trace(const char *path, struct ksl_error *error)
{
	struct ksl_trace *trace = ksl_trace_open(path, error);
	struct ksl_cursor *cursor = trace ? ksl_cursor_open(trace, error) : NULL;
	bool sound = cursor && check_events(cursor, path, error);

	ksl_cursor_close(cursor);
	if (sound)
		return trace;
	ksl_trace_close(trace);
	return NULL;
}

/* A pair that was typed must suit at least one of the traces. */
static bool check_traces(const struct request *request, const struct pairs *pairs,
			 struct ksl_error *error)
{
	bool *supplied = ksl_array_new(request->pairs.count, sizeof(*supplied));
	bool good = supplied || ksl_no_memory(error);

	for (size_t i = 0; good && i < request->trace_count; i++) {
		struct ksl_trace *trace = open_sound_trace(request->traces[i], error);

		good = trace != NULL;
		for (size_t typed = 0; good && typed < request->pairs.count; typed++) {
			const struct ksl_pair *pair =
				ksl_config_pair(pairs->config, pairs->first_typed + typed);

			supplied[typed] = supplied[typed] || typed_pair_check(pair, trace, error);
			good = supplied[typed] || i + 1 < request->trace_count;
		}
		ksl_trace_close(trace);
	}
	free(supplied);
	return good;
}

static bool hand_over_config(const char *path, struct ksl_error *error)
{
	char *absolute = realpath(path, NULL);
	bool set = (absolute && setenv("KSLATENCY_CONFIG", absolute, true) == 0) ||
		   KSL_FAIL(error, "cannot hand %s to KernelShark: %s", path, strerror(errno));

	free(absolute);
	return set;
}

static bool hand_over_pairs(const struct pairs *pairs, struct ksl_error *error)
{
	struct ksl_buffer lines = {0};
	const struct ksl_pair *pair;

	for (size_t i = pairs->first_typed; (pair = ksl_config_pair(pairs->config, i)); i++)
		ksl_buffer_printf(&lines, "%s%s", lines.count ? "\n" : "", ksl_pair_text(pair));

	bool set = setenv("KSLATENCY_PAIRS", ksl_buffer_string(&lines), true) == 0 && !lines.failed;

	ksl_buffer_release(&lines);
	return set || ksl_no_memory(error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct pairs pairs;
	bool ready = pairs_load(&pairs, request, error) && check_traces(request, &pairs, error) &&
		     (!request->config || hand_over_config(request->config, error)) &&
		     (!request->pairs.count || hand_over_pairs(&pairs, error));

	ksl_config_free(pairs.config);
	if (ready)
		host_start(request->traces, request->trace_count, error);
	return STATUS_BAD_INPUT;
}

const struct command view_command = {
	.name = "view",
	.operands = "TRACE...",
	.min_traces = 1,
	.max_traces = SIZE_MAX,
	.options = OPTIONS_PAIRS,
	.summary = "open KernelShark with the Latency panel",
	.details = "Opens KernelShark with the plugin loaded. Further traces are appended to the\n"
		   "first. Tasks, metrics and ranges are then chosen in the Latency panel.",
	.examples = (const char *const[]){"trace.dat", "before.dat after.dat",
					  "trace.dat --config latency.json", NULL},
	.run = run,
};
