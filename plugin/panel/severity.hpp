// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QColor>

#include <cstdint>

namespace ksl {

// Blue below the threshold, amber from it, and crimson from ten times it. The three stay apart with
// every common kind of colour blindness, on light and dark backgrounds.
QColor severityColor(int64_t duration, int64_t threshold);

} // namespace ksl
