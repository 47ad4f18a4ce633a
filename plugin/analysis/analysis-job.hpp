// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/panel/model/worker.hpp"

#include <kslatency.h>

#include <QStringList>

#include <functional>
#include <memory>

namespace ksl {

using TracePtr = std::shared_ptr<ksl_trace>;

// Closes the trace with its last user. Empty for a null trace.
TracePtr own(ksl_trace *trace);

// One analysis, on a worker of its own. Destroying it cancels it and waits.
class AnalysisJob {
public:
	using Open = std::function<TracePtr(ksl_error *)>;

	struct Result {
		TracePtr trace;
		std::shared_ptr<const ksl_analysis> analysis;
		QString error;
	};

	// `release` is called on destruction, to make the trace stop using memory that it borrows.
	AnalysisJob(const QStringList &pairs, const Open &open, std::function<void()> release = {});
	~AnalysisJob();

	void cancel() { worker_.cancel(); }
	double progress() const { return job_->progress(); }
	// Null until it has finished.
	const Result *result() const { return job_->isFinished() ? &result_ : nullptr; }

private:
	void analyse(const QStringList &pairs, const Open &open, Job &job);

	std::function<void()> release_;
	Result result_;
	Worker worker_; // after result_, which it writes until it is destroyed
	JobPtr job_;
};

} // namespace ksl
