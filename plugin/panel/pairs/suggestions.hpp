// SPDX-License-Identifier: LGPL-2.1-only

// What a recording offers for a pair: its events, their fields, and likely choices.
#pragma once

#include "pair-text.hpp"

namespace ksl {

struct Completion {
	QString word;
	QString remark;
	bool faded = false;
};

struct PairOffer {
	QString pair;
	QString summary;
};

class PairSuggestions {
public:
	explicit PairSuggestions(RecordingPtr recording = nullptr)
		: recording_(std::move(recording))
	{
	}

	const RecordingPtr &recording() const { return recording_; }
	// Events that occur in the trace come first.
	std::vector<Completion> events() const;
	// The fields of these events, then the fields that all events have.
	std::vector<Completion> fields(const QStringList &events) const;
	// "120 events"; empty if the trace has no such event.
	QString countLabel(const QString &event) const;
	// Whole pairs, ready to be added.
	std::vector<PairOffer> offers() const;

	// Each returns an empty string if it has no suggestion.
	QString likelyEnd(const QString &start) const;
	QString likelyName(const QString &start, const QStringList &otherPairs) const;
	QString likelyKeys(const QString &start, const QString &end) const;

private:
	const ksl_event_type *find(const QString &event) const;
	ksl_pair_guess guess(const QString &start, const ksl_event_type *end = nullptr) const;
	uint64_t count(const ksl_event_type *type) const;

	RecordingPtr recording_;
};

} // namespace ksl
