// SPDX-License-Identifier: LGPL-2.1-only

// Converts between a pair's text and the pieces that the form shows.
#pragma once

#include "plugin/host.hpp"

#include <array>

namespace ksl {

using PairPtr = std::unique_ptr<ksl_pair, decltype(&ksl_pair_free)>;

PairPtr parsePair(const QString &text, ksl_error *error = nullptr);

// In the order of the text.
enum PairPiece {
	PairName,
	StartEvent,
	StartKeys,
	StartFilter,
	EndEvent,
	EndKeys,
	EndFilter,
	RowField,
	PairPieces
};

struct PairFormValues {
	std::array<QString, PairPieces> pieces;
	ksl_pair_mode mode = KSL_PAIR_REPLACE;

	// Empty if the text is no pair.
	static std::optional<PairFormValues> of(const QString &text);
	QString text() const;
	// The piece that holds this character of text(), or the last one before it.
	PairPiece pieceAt(int position) const;

private:
	QString textBefore(int piece) const;
};

struct PairMistake {
	QString message;
	int position; // of a character of the text; -1 if it has no place
};

// Why the text cannot join the other pairs. Events and fields are checked if there is a recording.
std::optional<PairMistake> findMistake(const QString &text, const QStringList &others,
				       const RecordingPtr &recording);
QString pairName(const QString &text);
// Equal for pairs whose names clash. The library ignores letter case in names.
QString pairKey(const QString &text);
// "--pair '...'", for a POSIX shell.
QString pairOption(QString text);

bool addPairs(ksl_options *options, const QStringList &texts, ksl_error *error);

} // namespace ksl
