// SPDX-License-Identifier: LGPL-2.1-only
#include "suggestions.hpp"

#include "plugin/panel/model/text.hpp"

#include <QHash>

#include <algorithm>

namespace ksl {

namespace {

constexpr QLatin1Char underscore('_');

QString nameOf(const ksl_event_type *type)
{
	return QString::fromUtf8(ksl_type_name(type));
}

QString fullNameOf(const ksl_event_type *type)
{
	const QString system = QString::fromUtf8(ksl_type_system(type));
	return system.isEmpty() ? nameOf(type) : system + QLatin1Char(':') + nameOf(type);
}

} // namespace

const ksl_event_type *PairSuggestions::find(const QString &event) const
{
	return recording_ ? ksl_trace_find_type(ksl_analysis_trace(recording_->analysis.get()),
						event.toUtf8().constData())
			  : nullptr;
}

uint64_t PairSuggestions::count(const ksl_event_type *type) const
{
	return ksl_analysis_event_count(recording_->analysis.get(), type);
}

std::vector<Completion> PairSuggestions::events() const
{
	if (!recording_)
		return {};

	const ksl_trace *trace = ksl_analysis_trace(recording_->analysis.get());
	QHash<QString, int> uses;
	for (size_t i = 0; i < ksl_trace_type_count(trace); i++)
		uses[nameOf(ksl_trace_type(trace, i))]++;

	std::vector<Completion> offers;
	for (size_t i = 0; i < ksl_trace_type_count(trace); i++) {
		const ksl_event_type *type = ksl_trace_type(trace, i);
		const QString name = uses[nameOf(type)] > 1 ? fullNameOf(type) : nameOf(type);
		offers.push_back({name, countText(count(type)), count(type) == 0});
	}
	std::sort(offers.begin(), offers.end(), [](const Completion &a, const Completion &b) {
		return std::tie(a.faded, a.word) < std::tie(b.faded, b.word);
	});
	return offers;
}

std::vector<Completion> PairSuggestions::fields(const QStringList &events) const
{
	const char *const kinds[] = {"number", "text", "array"};
	std::vector<Completion> offers;
	QStringList seen;

	for (const QString &event : events) {
		const ksl_event_type *type = find(event);
		for (size_t i = 0; type && i < ksl_type_field_count(type); i++) {
			const ksl_field *field = ksl_type_field(type, i);
			const QString name = QString::fromUtf8(ksl_field_name(field));
			if (!seen.contains(name))
				offers.push_back({name, QObject::tr(kinds[ksl_field_kind(field)])});
			seen << name;
		}
	}
	for (size_t i = 0; const char *name = ksl_pair_common_field(i); i++)
		offers.push_back({QString::fromUtf8(name), QObject::tr("any event")});
	return offers;
}

QString PairSuggestions::countLabel(const QString &event) const
{
	const ksl_event_type *type = find(event);
	return type ? countText(count(type), "event") : QString();
}

ksl_pair_guess PairSuggestions::guess(const QString &start, const ksl_event_type *end) const
{
	const ksl_event_type *type = find(start);
	return type ? ksl_guess_pair(ksl_analysis_trace(recording_->analysis.get()), type, end)
		    : ksl_pair_guess{};
}

QString PairSuggestions::likelyEnd(const QString &start) const
{
	const ksl_event_type *end = guess(start).end;
	if (!end)
		return {};
	return start.contains(QLatin1Char(':')) ? fullNameOf(end) : nameOf(end);
}

QString PairSuggestions::likelyName(const QString &start, const QStringList &otherPairs) const
{
	const QString stem = QString::fromUtf8(guess(start).name);
	QStringList taken;
	for (const QString &other : otherPairs)
		taken << pairName(other);
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++)
		taken << QString::fromUtf8(ksl_builtin_metric(i)->name);

	QString name = stem;
	for (int number = 2; taken.contains(name); number++)
		name = stem + underscore + QString::number(number);
	return name;
}

QString PairSuggestions::likelyKeys(const QString &start, const QString &end) const
{
	return find(end) ? QString::fromUtf8(guess(start, find(end)).keys) : QString();
}

std::vector<PairOffer> PairSuggestions::offers() const
{
	const std::unique_ptr<ksl_offers, decltype(&ksl_offers_free)> found(
		recording_ ? ksl_offer_pairs(recording_->analysis.get()) : nullptr,
		ksl_offers_free);
	std::vector<PairOffer> all;

	for (size_t i = 0;
	     const ksl_offer *offer = found ? ksl_offers_get(found.get(), i) : nullptr; i++)
		all.push_back({QString::fromUtf8(offer->pair), QString::fromUtf8(offer->summary)});
	return all;
}

} // namespace ksl
