// SPDX-License-Identifier: LGPL-2.1-only

// The library's numbers and names as Qt strings.
#pragma once

#include "plugin/host.hpp"

#include <functional>

namespace ksl {

// How one recording's durations and times are shown.
struct Units {
	ksl_unit unit = KSL_UNIT_NS;
	int64_t timeOffset = 0;

	QString duration(double value) const;
	QString duration(int64_t value) const { return duration(static_cast<double>(value)); }
	QString exact(int64_t value) const;
	QString time(int64_t time, ksl_precision precision = KSL_MICROSECONDS) const;
};

QString countText(uint64_t count);
// "1 sample", "2,945 samples"
QString countText(uint64_t count, const char *noun);
// Never rounds a part to nothing or to everything.
QString percentText(double share);
QString prioText(int prio);
// Empty for no series.
QString metricName(const ksl_series *series);
// What a row is under a grouping: "task", "CPU".
QString rowTitle(const ksl_series *series, ksl_grouping grouping);
// Whether the two give the same rows, as one may be the metric's own.
bool rowsAre(const ksl_series *series, ksl_grouping grouping, ksl_grouping kind);
// Whether such a row means nothing in another metric.
bool isOfOneMetric(ksl_grouping grouping);
// "cyclictest-171", or the name alone for KSL_NO_PID.
QString taskLabel(const char *name, int pid);
QString sampleLabel(const ksl_sample &sample);
// Empty where the sample has no task, or its row already is that task.
QString sampleTask(const ksl_sample &sample);
QString sampleDescription(const ksl_sample &sample, const Units &units);
// What the library writes to a stream. Empty if that fails.
std::optional<QString> textFrom(const std::function<bool(FILE *)> &write);
QString capitalised(QString text);
// Qt guesses whether a tooltip is markup. This keeps it text, whatever it holds.
QString plainTooltip(const QString &text);

} // namespace ksl
