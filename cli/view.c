// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/host.h"
#include "cli/pairs.h"
#include "cli/spool.h"
#include "libcore/base/text.h"

#include <errno.h>
#include <stdlib.h>

static struct ksl_trace *open_trace(const char *operand, struct ksl_error *error)
{
	struct ksl_path file;

	return spool_if_needed(operand, &file, error) ? ksl_trace_open(file.text, error) : NULL;
}

/* A format without a header shows its event types only when it is read. */
static bool supplies(struct ksl_trace *trace, const struct ksl_pair *pair, struct ksl_error *error)
{
	return typed_pair_check(pair, trace, error) ||
	       (ksl_survey(trace, true, NULL, error) && typed_pair_check(pair, trace, error));
}

/* A pair that was typed must suit at least one of the traces. */
static bool name_traces(const struct request *request, const struct pairs *pairs,
			struct ksl_path *names, struct ksl_error *error)
{
	bool *supplied = ksl_array_new(request->pairs.count, sizeof(*supplied));
	bool good = supplied || ksl_no_memory(error);

	for (size_t i = 0; good && i < request->trace_count; i++) {
		struct ksl_trace *trace = open_trace(request->traces[i], error);

		good = trace && host_name_trace(trace, i, &names[i], error);
		for (size_t typed = 0; good && typed < request->pairs.count; typed++) {
			const struct ksl_pair *pair =
				ksl_config_pair(pairs->config, pairs->first_typed + typed);

			supplied[typed] = supplied[typed] || supplies(trace, pair, error);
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
	struct ksl_path *names = ksl_array_new(request->trace_count, sizeof(*names));
	struct pairs pairs;
	bool ready = pairs_load(&pairs, request, error) && (names || ksl_no_memory(error)) &&
		     name_traces(request, &pairs, names, error) &&
		     (!request->config || hand_over_config(request->config, error)) &&
		     (!request->pairs.count || hand_over_pairs(&pairs, error));

	ksl_config_free(pairs.config);
	if (ready)
		host_start(names, request->trace_count, error);
	free(names);
	return STATUS_BAD_INPUT;
}

const struct command view_command = {
	.name = "view",
	.operands = "[TRACE]...",
	.min_traces = 0,
	.max_traces = SIZE_MAX,
	.options = OPTIONS_PAIRS,
	.summary = "open KernelShark with the Latency panel",
	.details =
		"Opens KernelShark with the plugin loaded, on a trace of any format; - is standard\n"
		"input. Further traces are appended to the first. Tasks, metrics and ranges are\n"
		"then chosen in the Latency panel. Without a trace, open one from the File menu.",
	.examples = (const char *const[]){"trace.dat", "perf.data", "before.dat after.dat",
					  "trace.dat --config latency.json", NULL},
	.run = run,
};
