// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/setup.hpp"

#include <QDialog>

namespace ksl {

// The budgets as text, one rule on each line. It takes them only when all are right.
class BudgetsDialog : public QDialog {
public:
	BudgetsDialog(Setup *setup, QWidget *parent);
};

} // namespace ksl
