// SPDX-License-Identifier: LGPL-2.1-only

// What the panel asks the library about causes. The queries may take long, and touch no widget.
#pragma once

#include "plugin/panel/model/queries.hpp"

#include <QColor>

namespace ksl {

template <typename Result>
struct Answer {
	std::shared_ptr<const Result> result; // keeps its recording alive; empty on failure
	QString text;			      // for a bug report, or else why it failed
};

Answer<ksl_explanation> queryExplanation(const RecordingPtr &recording, const ksl_sample &sample);
// Without a threshold, from the p99 of these samples on.
Answer<ksl_blame> queryBlame(const Details &details, std::optional<int64_t> threshold);

// By kind, so that a cause keeps its colour from sample to sample.
QColor colorOf(const ksl_part &part);
// The longest stretch of a part.
Place placeOf(const ksl_part &part);
Place placeOf(const ksl_waker &waker);

} // namespace ksl
