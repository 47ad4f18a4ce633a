// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/host.hpp"

namespace ksl {

// A timer's deadline depends a little on which events a trace has.
bool isSameStart(TimeRange interval, int64_t start);

// A selection whose worst sample is to be shown. Its text has a line NAME=VALUE for each option,
// as `kslatency view` puts them in $KSLATENCY_SELECTION. A clip may end before its sample does, so
// since=TIME also finds an interval that is open since then.
class WantedSample {
public:
	struct Result {
		RecordingPtr recording; // empty if no sample is selected
		ksl_sample sample{};
		QString problem;
	};

	explicit WantedSample(const QString &text) : lines(text.split(QLatin1Char('\n'))) {}
	// The text that selects this sample.
	static QString textFor(const ksl_sample &sample);

	// How many traces it is meant for.
	size_t traceCount() const { return values("traces").value(0, "1").toUInt(); }
	bool isRealtime() const { return !values("rt").isEmpty(); }
	// Where a clip's sample was. Empty for any other selection.
	std::optional<Place> place() const;
	// It may take long.
	Result find(const std::vector<RecordingPtr> &recordings) const;

private:
	QByteArrayList values(const char *name) const;
	bool fill(ksl_selection *selection) const;
	std::optional<ksl_sample> findOpen(const Recording &recording) const;
	Result findWorst(const RecordingPtr &recording) const;
	Result findIn(const RecordingPtr &recording) const;

	QStringList lines;
};

} // namespace ksl
