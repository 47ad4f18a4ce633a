// SPDX-License-Identifier: LGPL-2.1-only

// What a recording offers for a pair: its events, their fields, and likely choices.
#pragma once

#include "pair-text.hpp"

namespace ksl {

struct Offer {
	QString word;
	QString remark;
	bool faded = false;
};

class Catalog {
public:
	explicit Catalog(RecordingPtr recording = nullptr) : recording_(std::move(recording)) {}

	const RecordingPtr &recording() const { return recording_; }
	// Those that occur come first.
	std::vector<Offer> events() const;
	// Of any of these events, then the common ones.
	std::vector<Offer> fields(const QStringList &events) const;
	// "120 events"; empty if the trace has no such event.
	QString tally(const QString &event) const;

	// Each is empty where there is nothing to go by.
	QString likelyEnd(const QString &start) const;
	QString likelyName(const QString &start, const QStringList &otherPairs) const;
	QString likelyKeys(const QString &start, const QString &end) const;

private:
	const ksl_event_type *find(const QString &event) const;
	uint64_t count(const ksl_event_type *type) const;

	RecordingPtr recording_;
};

} // namespace ksl
