// SPDX-License-Identifier: LGPL-2.1-only
#include "pair-text.hpp"

namespace ksl {

namespace {

// The text before and after each piece. It is left out along with an empty optional piece.
constexpr struct {
	const char *before, *after;
	bool optional;
} frames[PairPieces] = {
	{"", ": ", false},   {"", "", false},	{"(", ")", false},  {" if ", "", true},
	{" -> ", "", false}, {"(", ")", false}, {" if ", "", true}, {" by ", "", true},
};

} // namespace

PairPtr parsePair(const QString &text, ksl_error *error)
{
	return {ksl_pair_parse(text.toUtf8().constData(), error), ksl_pair_free};
}

std::optional<PairFormValues> PairFormValues::of(const QString &text)
{
	const PairPtr pair = parsePair(text);
	if (!pair)
		return std::nullopt;

	const auto &parts = *ksl_pair_get_parts(pair.get());
	PairFormValues values;
	size_t next = 0;
	for (const char *piece :
	     {parts.name, parts.start.event, parts.start.keys, parts.start.filter, parts.end.event,
	      parts.end.keys, parts.end.filter, parts.by})
		values.pieces[next++] = QString::fromUtf8(piece);
	values.mode = parts.mode;
	return values;
}

QString PairFormValues::textBefore(int piece) const
{
	QString text;
	for (size_t i = 0; i < static_cast<size_t>(piece); i++)
		if (!frames[i].optional || !pieces[i].isEmpty())
			text += QLatin1String(frames[i].before) + pieces[i] +
				QLatin1String(frames[i].after);
	return text;
}

QString PairFormValues::text() const
{
	const char *const modes[] = {"", " first", " nested"};
	return textBefore(PairPieces) + QLatin1String(modes[mode]);
}

PairPiece PairFormValues::pieceAt(int position) const
{
	// The parser reports an incomplete piece at the position of the next word.
	int found = PairName;
	for (int piece = StartEvent; piece < PairPieces; piece++)
		if ((!frames[piece].optional || !pieces[static_cast<size_t>(piece)].isEmpty()) &&
		    textBefore(piece).size() + QLatin1String(frames[piece].before).size() <=
			    position)
			found = piece;
	return static_cast<PairPiece>(found);
}

std::optional<PairMistake> findMistake(const QString &text, const QStringList &others,
				       const RecordingPtr &recording)
{
	ksl_error error{};
	const PairPtr pair = parsePair(text, &error);

	if (!pair ||
	    (recording &&
	     !ksl_pair_check(pair.get(), ksl_analysis_trace(recording->analysis.get()), &error))) {
		const int bytes = static_cast<int>(error.position) - 1;
		const auto before = QString::fromUtf8(text.toUtf8().left(bytes)).size();
		// The message's other lines point at the mistake, which the form highlights itself.
		return PairMistake{
			QString::fromUtf8(error.message).section(QLatin1Char('\n'), 0, 0),
			bytes < 0 ? -1 : static_cast<int>(before)};
	}

	const QString name = pairName(text);
	for (const QString &other : others)
		if (pairKey(other) == pairKey(text))
			return PairMistake{
				QObject::tr("there is already a pair called '%1'").arg(name),
				static_cast<int>(text.indexOf(name))};
	return std::nullopt;
}

QString pairName(const QString &text)
{
	return PairFormValues::of(text).value_or(PairFormValues()).pieces[PairName];
}

QString pairKey(const QString &text)
{
	return pairName(text).toLower();
}

QString pairOption(QString text)
{
	return QStringLiteral("--pair '%1'")
		.arg(text.replace(QLatin1Char('\''), QStringLiteral("'\\''")));
}

bool addPairs(ksl_options *options, const QStringList &texts, ksl_error *error)
{
	for (const QString &text : texts) {
		const PairPtr pair = parsePair(text, error);
		if (!pair || !ksl_options_add_pair(options, pair.get(), error))
			return false;
	}
	return true;
}

} // namespace ksl
