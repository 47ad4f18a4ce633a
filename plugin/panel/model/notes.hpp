// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/budgets/budgets.hpp"
#include "queries.hpp"
#include "text.hpp"

#include <QStringList>

namespace ksl {

// How the budgets fare, and what a listing's numbers leave out: warnings, open waits, dropped
// samples and gaps.
struct Notes {
	QStringList headlines; // "2 still waiting"
	QStringList lines;
	bool serious =
		false; // a budget may be broken, or the worst case may be missing from the table
};

Notes notesOn(const Listing &listing, const Units &units, const Verdicts &verdicts);
// The notes that need no metric: the file's warnings, and how its CoreSight units were set up.
Notes notesOn(const Recording &recording);
// Why a metric has no samples in the whole trace.
QString whyNoSamples(const Recording &recording);
// Null for a trace without CoreSight data.
const ksl_coresight *coreSightOf(const Recording &recording);

} // namespace ksl
