// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/queries.hpp"
#include "plugin/panel/model/worker.hpp"

#include <QStringList>

#include <memory>

namespace ksl {

// What `kslatency check` would say.
struct Verdicts {
	ksl_budget_counts counts{};
	QString text;
};

// A list of budgets. It never changes, so any thread may use a copy.
class Budgets {
public:
	Budgets() = default;
	// Blank lines and repeats are skipped. So are bad rules, which are added to `problems`.
	Budgets(const QStringList &lines, QStringList &problems);

	QStringList rules() const;
	// With the config's rules, which replace those for the same metric, rows and statistic.
	// A relative limit and an absolute one do not replace each other.
	Budgets updatedFrom(const ksl_config *config) const;
	// The rules that this row breaks.
	QStringList brokenBy(const ksl_series *series, const ksl_row &row) const;
	// Checks the absolute limits. It may take long.
	Verdicts check(const Subject &subject, Job &job) const;
	// This list must outlive the query. False if memory ran out.
	bool addTo(ksl_query *query) const;
	// A config that holds only these budgets. Empty if memory ran out.
	std::shared_ptr<ksl_config> newConfig() const;

private:
	std::shared_ptr<ksl_config> held;
};

} // namespace ksl
