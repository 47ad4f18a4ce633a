// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include <kslatency.h>

#include <QStringList>

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

namespace ksl {

using TracePtr = std::shared_ptr<ksl_trace>;

// Null stays null.
TracePtr own(ksl_trace *trace);

// One analysis on a thread of its own. Destroying it cancels it and waits.
class Job {
public:
	using Open = std::function<TracePtr(ksl_error *)>;

	struct Result {
		TracePtr trace;
		std::shared_ptr<const ksl_analysis> analysis;
		QString error;
	};

	// `release` is called on destruction, to end a source's use of what it does not own.
	Job(const QStringList &pairs, const Open &open, std::function<void()> release = {});
	~Job();

	void cancel() { cancelled_ = true; }
	double progress() const { return progress_; }
	// Null until it has finished.
	const Result *result() const { return finished_ ? &result_ : nullptr; }

private:
	void run(const QStringList &pairs, const Open &open);
	static bool report(double done, void *context);

	std::function<void()> release_;
	Result result_;
	std::atomic<double> progress_{0};
	std::atomic<bool> cancelled_{false}, finished_{false};
	std::thread thread_;
};

} // namespace ksl
