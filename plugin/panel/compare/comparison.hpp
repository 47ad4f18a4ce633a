// SPDX-License-Identifier: LGPL-2.1-only

// What the comparison asks of the library. These functions may take long, and touch no widget.
#pragma once

#include "plugin/panel/model/queries.hpp"
#include "plugin/panel/model/text.hpp"
#include "plugin/panel/model/worker.hpp"

#include <array>

namespace ksl {

enum Side : size_t { Before, After };

template <typename Value>
using BothRuns = std::array<Value, 2>; // by Side

struct Comparison {
	BothRuns<Subject> runs;
	Units units;
	std::shared_ptr<const ksl_comparison> result; // empty after a refusal
	QString refusal;

	// Line 0 is all samples together, and the rows follow.
	int lineCount() const { return result ? static_cast<int>(result->row_count) + 1 : 0; }
	const ksl_change &line(int index) const;
	QString lineName(int index) const;
};

using ComparisonPtr = std::shared_ptr<const Comparison>;

// One line's samples in one run.
struct Distribution {
	ksl_stats stats{};
	ksl_histogram histogram{};
};

// Null if only the other run has the row.
const ksl_row *rowIn(const ksl_change &change, Side side);

ComparisonPtr queryComparison(const BothRuns<RecordingPtr> &recordings, const QString &metric,
			      bool realtime, Job &job);
// Without samples if memory ran out.
BothRuns<Distribution> queryDistributions(const Comparison &comparison, int line);

} // namespace ksl
