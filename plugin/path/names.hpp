// SPDX-License-Identifier: LGPL-2.1-only

// What the drawing of a path says. Each list goes from the fullest wording to the shortest.
#pragma once

#include "plugin/path/route.hpp"

namespace ksl {

// "kept off the CPU by video-144 (RT 50)", "behind video-144 (RT 50)", "video"
QStringList namesOf(const Stretch &stretch);
// For this stretch together with its like of other tasks: "behind hackbench threads", ...
QStringList crowdNamesOf(const Stretch &stretch);
// "Main cause: video, 78.8%", "video"
QStringList mainCauseNames(const Route &route);
QString durationOf(const Stretch &stretch, const Route &route);
// For a tooltip.
QString describe(const Stretch &stretch, const Route &route);

} // namespace ksl
