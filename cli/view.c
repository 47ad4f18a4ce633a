// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/pairs.h"

#include <stdlib.h>

/* A format without a header shows its event types only when it is read. */
static bool supplies(struct ksl_trace *trace, const struct ksl_pair *pair, struct ksl_error *error)
{
	return typed_pair_check(pair, trace, error) ||
	       (ksl_trace_read_types(trace, error) && typed_pair_check(pair, trace, error));
}

/* A pair that was typed must suit at least one of the traces. */
static bool add_traces(struct ksl_launch *launch, const struct request *request,
		       const struct pairs *pairs, struct ksl_error *error)
{
	bool *supplied = ksl_array_new(request->pairs.count, sizeof(*supplied));
	bool good = supplied || ksl_no_memory(error);

	for (size_t i = 0; good && i < request->trace_count; i++) {
		struct ksl_trace *trace = ksl_launch_add_trace(launch, request->traces[i], error);

		good = trace && (!request->kallsyms ||
				 ksl_trace_load_kallsyms(trace, request->kallsyms, error));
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

static bool add_typed_pairs(struct ksl_launch *launch, const struct pairs *pairs,
			    struct ksl_error *error)
{
	const struct ksl_pair *pair;

	for (size_t i = pairs->first_typed; (pair = ksl_config_pair(pairs->config, i)); i++) {
		if (!ksl_launch_add_pair(launch, pair))
			return ksl_no_memory(error);
	}
	return true;
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct ksl_launch *launch = ksl_launch_new();
	struct pairs pairs;
	bool ready =
		pairs_load(&pairs, request, error) && (launch || ksl_no_memory(error)) &&
		add_traces(launch, request, &pairs, error) &&
		(!request->config || ksl_launch_set_config(launch, request->config, error)) &&
		(!request->kallsyms || ksl_launch_set_kallsyms(launch, request->kallsyms, error)) &&
		add_typed_pairs(launch, &pairs, error);

	ksl_config_free(pairs.config);
	if (ready)
		ksl_launch_exec(launch, error);
	ksl_launch_free(launch);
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
