// SPDX-License-Identifier: LGPL-2.1-only

// What the panel's files hold. The results run on another thread, and keep what they need alive.
#pragma once

#include "exports.hpp"
#include "plugin/panel/budgets/budgets.hpp"
#include "queries.hpp"

namespace ksl {

// Reports every metric, as the command line does.
Exports::Content reportContent(const Subject &subject, ksl_format format);
// What `compare` writes or, without a baseline, `check`.
Exports::Content judgedContent(const Subject &subject, const RecordingPtr &baseline,
			       const Budgets &budgets, ksl_format format);
// `pairs` are those that the recording was analysed with.
Exports::Content clipContent(const RecordingPtr &recording, const ksl_sample &sample, bool isSpan,
			     const QStringList &pairs);

} // namespace ksl
