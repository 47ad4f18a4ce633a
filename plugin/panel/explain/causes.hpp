// SPDX-License-Identifier: LGPL-2.1-only

// What the panel asks the library about causes. The queries may take long, and touch no widget.
#pragma once

#include "plugin/panel/model/queries.hpp"
#include "plugin/panel/model/worker.hpp"

#include <QColor>

namespace ksl {

template <typename Result>
struct Answer {
	std::shared_ptr<const Result> result; // keeps its recording alive; empty on failure
	QString text;			      // for a bug report, or else why it failed
};

// A smaller share of the time is listed only after all else.
constexpr double leastNotableShare = 0.01;

Answer<ksl_explanation> queryExplanation(const RecordingPtr &recording, const ksl_sample &sample,
					 Job &job);
// Without a threshold, from the p99 of these samples on.
Answer<ksl_blame> queryBlame(const Details &details, std::optional<int64_t> threshold,
			     ksl_blame_by by, Job &job);
Answer<ksl_blame> querySpanBlame(const RecordingPtr &recording, const ksl_sample &span,
				 ksl_blame_by by, Job &job);
// The places in the path of the few steps that took most of the time, in time order.
std::vector<size_t> longSteps(const ksl_explanation &explanation);

// By kind, so that a cause keeps its colour from sample to sample.
QColor colorOf(const ksl_part &part);
// The longest stretch of a part.
Place placeOf(const ksl_part &part);
Place placeOf(const ksl_path_step &step);
Place placeOf(const ksl_waker &waker);

} // namespace ksl
