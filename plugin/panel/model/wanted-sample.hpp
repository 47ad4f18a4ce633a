// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/host.hpp"

namespace ksl {

// A selection whose worst sample is to be shown. Its text has a line NAME=VALUE for each option,
// as `kslatency view` puts them in $KSLATENCY_SELECTION. With open-since=TIME, the interval that is
// open since then goes first.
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
	// It may take long.
	Result find(const std::vector<RecordingPtr> &recordings) const;

private:
	QByteArrayList values(const char *name) const;
	bool fill(ksl_selection *selection) const;
	std::optional<ksl_sample> findOpen(const Recording &recording) const;
	Result findIn(const RecordingPtr &recording) const;

	QStringList lines;
};

} // namespace ksl
