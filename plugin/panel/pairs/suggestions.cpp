// SPDX-License-Identifier: LGPL-2.1-only
#include "suggestions.hpp"

#include "plugin/panel/model/text.hpp"

#include <QHash>

#include <algorithm>

namespace ksl {

namespace {

constexpr QLatin1Char underscore('_');

// Words in the names of events that start something, and of those that end it, likeliest first.
constexpr const char *startWords[] = {"enter", "entry", "start", "begin", "issue", "submit"};
constexpr const char *endWords[] = {"exit", "end", "done", "complete", "finish", "stop"};

// Fields that tell one object from another, wherever its two events happen.
constexpr const char *identities[] = {
	"dev, sector",
	"dev, transaction",
	"host_no, channel, id, lun, driver_tag",
	"context, seqno",
	"work",
	"hrtimer",
	"timer",
};

bool isStartWord(const QString &word)
{
	return std::any_of(std::begin(startWords), std::end(startWords),
			   [&](const char *known) { return word == QLatin1String(known); });
}

QString nameOf(const ksl_event_type *type)
{
	return QString::fromUtf8(ksl_type_name(type));
}

bool hasFields(const ksl_event_type *type, const QByteArray &list)
{
	const QList<QByteArray> names = list.split(',');
	return std::all_of(names.begin(), names.end(), [type](const QByteArray &name) {
		return ksl_type_find_field(type, name.trimmed().constData()) != nullptr;
	});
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
		QString name = nameOf(type);
		if (uses[name] > 1)
			name.prepend(QString::fromUtf8(ksl_type_system(type)) + QLatin1Char(':'));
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

QString PairSuggestions::likelyEnd(const QString &start) const
{
	if (!find(start))
		return {};

	const QStringList words = start.split(underscore);
	for (int i = 0; i < words.size(); i++) {
		if (!isStartWord(words[i]))
			continue;
		for (const char *ending : endWords) {
			QStringList changed = words;
			changed[i] = QLatin1String(ending);
			if (find(changed.join(underscore)))
				return changed.join(underscore);
		}
	}
	return {};
}

QString PairSuggestions::likelyName(const QString &start, const QStringList &otherPairs) const
{
	const ksl_event_type *type = find(start);
	if (!type)
		return {};

	QStringList words = nameOf(type).split(underscore), taken;
	if (words.size() > 1)
		words.erase(std::remove_if(words.begin(), words.end(), isStartWord), words.end());
	for (const QString &other : otherPairs)
		taken << pairName(other);
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++)
		taken << QString::fromUtf8(ksl_builtin_metric(i)->name);

	QString name = words.join(underscore);
	for (int number = 2; taken.contains(name); number++)
		name = words.join(underscore) + underscore + QString::number(number);
	return name;
}

QString PairSuggestions::likelyKeys(const QString &start, const QString &end) const
{
	const ksl_event_type *first = find(start), *last = find(end);
	if (!first || !last)
		return {};

	for (const char *keys : identities)
		if (hasFields(first, keys) && hasFields(last, keys))
			return QLatin1String(keys);
	// An interrupt belongs to its CPU: the idle tasks of all CPUs share one pid.
	const bool isInterrupt = QByteArray(ksl_type_system(first)).contains("irq");
	return isInterrupt ? QStringLiteral("common_cpu") : QStringLiteral("common_pid");
}

} // namespace ksl
