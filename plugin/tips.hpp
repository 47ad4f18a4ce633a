// SPDX-License-Identifier: LGPL-2.1-only

// The tooltips of markers and of the event list, as plain text.
#pragma once

#include "plugin/rows.hpp"

#include <QString>

namespace ksl {

// "cyclictest-171: wakeup 12.10 ms (12,097,043 ns)"
QString describe(const ksl_sample &sample, ksl_unit unit);
// The samples of every metric that end at the entry, then its latency flags, a line each.
QString describe(const kshark_entry *entry, const ksl_analysis *analysis);

} // namespace ksl
