// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/analysis/analysis-job.hpp"

#include "plugin/panel/pairs/pair-text.hpp"

namespace ksl {

TracePtr own(ksl_trace *trace)
{
	return {trace, ksl_trace_close};
}

AnalysisJob::AnalysisJob(const QStringList &pairs, const Open &open, std::function<void()> release)
	: release_(std::move(release)),
	  job_(worker_.start([this, pairs, open](Job &job) { analyse(pairs, open, job); }))
{
}

AnalysisJob::~AnalysisJob()
{
	cancel();
	if (release_)
		release_();
}

void AnalysisJob::analyse(const QStringList &pairs, const Open &open, Job &job)
{
	ksl_error error{"out of memory", 0};
	ksl_options *options = ksl_options_new();
	ksl_analysis *analysis = nullptr;

	result_.trace = open(&error);
	if (options && result_.trace && addPairs(options, pairs, &error)) {
		ksl_options_keep_history(options, true);
		ksl_options_set_progress(options, Job::reportProgress, &job);
		analysis = ksl_analyse(result_.trace.get(), options, &error);
	}
	ksl_options_free(options);
	if (analysis)
		result_.analysis.reset(analysis, [trace = result_.trace](ksl_analysis *finished) {
			ksl_analysis_free(finished);
		});
	else
		result_.error = QString::fromUtf8(error.message);
}

} // namespace ksl
