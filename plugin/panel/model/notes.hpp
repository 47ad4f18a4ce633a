// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/budgets/budgets.hpp"
#include "queries.hpp"
#include "text.hpp"

#include <QStringList>

namespace ksl {

// Broken budgets, and what a listing's numbers leave out: warnings, open waits, dropped samples and
// gaps.
struct Notes {
	QStringList headlines; // "2 still waiting"
	QStringList lines;
	bool serious = false; // a budget is broken, or the worst case may be missing from the table
};

Notes notesOn(const Listing &listing, const Units &units, const Budgets &budgets);

} // namespace ksl
