// SPDX-License-Identifier: LGPL-2.1-only

#include "budgets.hpp"

#include <QObject>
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

QString withoutLimit(const QString &rule)
{
	return rule.section(QLatin1Char('<'), 0, -2).trimmed();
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
	const QStringList added = rulesOf(config);
	QSet<QString> replaced;
	for (const QString &rule : added)
		replaced.insert(withoutLimit(rule));
	QStringList kept, problems; // none, since the library has read these rules
	for (const QString &rule : rules())
		if (!replaced.contains(withoutLimit(rule)))
			kept.append(rule);
	return {kept + added, problems};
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

std::shared_ptr<ksl_config> Budgets::newConfig() const
{
	return {held ? ksl_config_copy_budgets(held.get()) : ksl_config_new(), ksl_config_free};
}

} // namespace ksl
