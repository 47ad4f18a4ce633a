// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/options.h"
#include "cli/pairs.h"

#include <stdlib.h>

/* A format without a header shows its event types only when it is read. */
static bool supplies(struct ksl_trace *trace, const struct ksl_pair *pair, struct ksl_error *error)
{
	return typed_pair_check(pair, trace, error) ||
	       (ksl_trace_read_types(trace, error) && typed_pair_check(pair, trace, error));
}

/* A pair that was typed must suit at least one of the traces. `unit` becomes the first one's. */
static bool add_traces(struct ksl_launch *launch, const struct request *request,
		       const struct pairs *pairs, enum ksl_unit *unit, struct ksl_error *error)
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
		if (good && i == 0)
			*unit = ksl_trace_unit(trace);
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

static bool add_selection(struct ksl_launch *launch, const struct request *request,
			  const struct pairs *pairs, enum ksl_unit unit, struct ksl_error *error)
{
	char usual[256];
	const char *const *metrics = request->metrics.count
					     ? (const char *const *)request->metrics.items
					     : (const char *const[]){usual};
	size_t count = KSL_MAX(request->metrics.count, 1);
	struct ksl_range range;

	if (!request->trace_count)
		return KSL_FAIL(error, "a selection needs a trace: kslatency view TRACE");
	request_default_metric(request, usual, sizeof(usual));
	for (size_t i = 0; i < count; i++) {
		if (!ksl_config_check_metric(pairs->config, metrics[i], error))
			return false;
	}
	if (!request_range(request, unit, &range, error))
		return false;
	ksl_selection_set_range(request->selection, range.from, range.to);
	return ksl_launch_select(launch, request->selection, metrics, count) ||
	       ksl_no_memory(error);
}

static enum status run(const struct request *request, struct ksl_error *error)
{
	struct ksl_launch *launch = ksl_launch_new();
	struct pairs pairs;
	enum ksl_unit unit = KSL_UNIT_NS;
	bool ready =
		pairs_load(&pairs, request, error) && (launch || ksl_no_memory(error)) &&
		add_traces(launch, request, &pairs, &unit, error) &&
		(!request->selects || add_selection(launch, request, &pairs, unit, error)) &&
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
	.options = OPTIONS_SAMPLES | OPTIONS_PAIRS,
	.summary = "open KernelShark with the Latency panel",
	.details =
		"Opens KernelShark with the plugin loaded, on a trace of any format; - is standard\n"
		"input. Further traces are appended to the first. With a selection, it opens on the\n"
		"worst selected sample: a wakeup, unless --metric or --pair names another. Without a\n"
		"trace, open one from the File menu. On the folder of a watch, it shows the whole\n"
		"run's statistics and its clips, and opens the worst.",
	.examples = (const char *const[]){"trace.dat", "trace.dat --task cyclictest", "perf.data",
					  "run/", "before.dat after.dat",
					  "trace.dat --config latency.json", NULL},
	.run = run,
};
