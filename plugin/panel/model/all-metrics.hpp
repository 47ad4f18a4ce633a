// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "queries.hpp"
#include "worker.hpp"

namespace ksl {

// Every metric of a focus, and how its time divides.
struct AllMetrics {
	struct Line {
		const ksl_series *series;
		ksl_stats stats;
		int64_t p99;
	};

	RecordingPtr recording;		     // owns the series
	std::vector<Line> lines;	     // of the metrics with samples
	std::optional<ksl_time_split> split; // only for a task, or for tasks of one name
};

using AllMetricsPtr = std::shared_ptr<const AllMetrics>;

// False for a row that only its own metric has, such as a syscall.
bool spansMetrics(const Focus &focus);
// It may take long. Empty if memory ran out.
AllMetricsPtr queryAllMetrics(const Subject &subject, const Focus &focus, const Job &job);

} // namespace ksl
