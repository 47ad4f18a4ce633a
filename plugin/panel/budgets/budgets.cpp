// SPDX-License-Identifier: LGPL-2.1-only

#include "budgets.hpp"

#include "plugin/panel/model/text.hpp"

#include <QObject>
#include <QRegularExpression>
#include <QSet>

namespace ksl {

namespace {

QStringList rulesOf(const ksl_config *config)
{
	QStringList texts;
	for (size_t i = 0; const ksl_budget *budget = ksl_config_budget(config, i); i++)
		texts.append(QString::fromUtf8(ksl_budget_text(budget)));
	return texts;
}

bool replaces(const ksl_config *config, const ksl_budget *old)
{
	for (size_t i = 0; const ksl_budget *budget = ksl_config_budget(config, i); i++)
		if (ksl_budget_same_subject(budget, old))
			return true;
	return false;
}

} // namespace

Budgets::Budgets(const QStringList &lines, QStringList &problems)
	: held(ksl_config_new(), ksl_config_free)
{
	QSet<QString> seen{QString()};
	for (const QString &line : lines) {
		const QString rule = line.trimmed();
		if (seen.contains(rule))
			continue;
		seen.insert(rule);
		ksl_error error{"out of memory", 0};
		const std::unique_ptr<ksl_budget, decltype(&ksl_budget_free)> budget(
			ksl_budget_parse(rule.toUtf8().constData(), &error), ksl_budget_free);
		if (!budget || !held || !ksl_config_add_budget(held.get(), budget.get()))
			problems.append(QObject::tr("\"%1\" is no budget: %2")
						.arg(rule, QString::fromUtf8(error.message)));
	}
}

QStringList Budgets::rules() const
{
	return held ? rulesOf(held.get()) : QStringList();
}

Budgets Budgets::updatedFrom(const ksl_config *config) const
{
	QStringList kept, problems; // no problems, since the library has read these rules
	for (size_t i = 0;
	     const ksl_budget *budget = held ? ksl_config_budget(held.get(), i) : nullptr; i++)
		if (!replaces(config, budget))
			kept.append(QString::fromUtf8(ksl_budget_text(budget)));
	return {kept + rulesOf(config), problems};
}

QStringList Budgets::brokenBy(const ksl_series *series, const ksl_row &row) const
{
	QStringList broken;
	if (!held)
		return broken;
	for (size_t i = 0; const ksl_budget *budget = ksl_config_budget(held.get(), i); i++)
		if (ksl_budget_broken_by(budget, series, &row))
			broken.append(QString::fromUtf8(ksl_budget_text(budget)));
	return broken;
}

Verdicts Budgets::check(const Subject &subject, Job &job) const
{
	std::vector<const ksl_budget *> absolute;
	for (size_t i = 0;
	     const ksl_budget *budget = held ? ksl_config_budget(held.get(), i) : nullptr; i++)
		if (!ksl_budget_is_relative(budget))
			absolute.push_back(budget);
	if (absolute.empty())
		return {};

	const SelectionPtr selection = subject.selection();
	// Gaps are allowed, since the panel's notes report them separately.
	const ksl_check check{absolute.data(), absolute.size(), selection.get(), true};
	ksl_budget_counts counts{};
	const std::optional<QString> text = textFrom([&](FILE *stream) {
		return selection &&
		       ksl_budgets_check_with_progress(subject.recording->analysis.get(), &check,
						       Job::reportProgress, &job, &counts, stream);
	});
	if (!text)
		return {{0, absolute.size(), 0}, QObject::tr("out of memory")};
	// The panel is narrower than a terminal.
	static const QRegularExpression indent(QStringLiteral(" {3,}"));
	return {counts, text->trimmed().replace(indent, QStringLiteral("  "))};
}

bool Budgets::addTo(ksl_query *query) const
{
	for (size_t i = 0;
	     const ksl_budget *budget = held ? ksl_config_budget(held.get(), i) : nullptr; i++)
		if (!ksl_query_add_budget(query, budget))
			return false;
	return true;
}

std::shared_ptr<ksl_config> Budgets::newConfig() const
{
	return {held ? ksl_config_copy_budgets(held.get()) : ksl_config_new(), ksl_config_free};
}

} // namespace ksl
