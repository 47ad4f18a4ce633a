// SPDX-License-Identifier: LGPL-2.1-only

#include "budgets-dialog.hpp"

#include "plugin/panel/widgets/banner.hpp"
#include "plugin/panel/widgets/styling.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

namespace ksl {

BudgetsDialog::BudgetsDialog(Setup *setup, QWidget *parent) : QDialog(parent)
{
	setWindowTitle(tr("Budgets"));
	QLabel *help = plainLabel(this);
	help->setWordWrap(true);
	help->setText(tr(
		"One rule on each line, such as wakeup[cyclictest].max < 5ms. The table "
		"marks the rows that are over a limit, and the line below it gives the verdicts. A relative limit is left to kslatency compare."));
	auto *rules = new QPlainTextEdit(setup->budgets().rules().join(QLatin1Char('\n')), this);
	rules->setObjectName(QStringLiteral("budget-rules"));
	rules->setAccessibleName(windowTitle());
	rules->setTabChangesFocus(true);
	auto *errors = new Banner("budget-errors", this);
	auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, this);
	buttons->button(QDialogButtonBox::Ok)->setObjectName(QStringLiteral("budget-apply"));

	auto *layout = new QVBoxLayout(this);
	layout->addWidget(help);
	layout->addWidget(rules, 1);
	layout->addWidget(errors);
	layout->addWidget(buttons);
	resize(QSize(30, 17) * fontMetrics().height());

	connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
	connect(buttons, &QDialogButtonBox::accepted, this, [this, setup, rules, errors] {
		constexpr int mostErrorsShown = 5;
		QStringList problems;
		const Budgets budgets(rules->toPlainText().split(QLatin1Char('\n')), problems);
		errors->setMessage(problems.mid(0, mostErrorsShown).join(QLatin1Char('\n')), true);
		if (problems.isEmpty()) {
			setup->setBudgets(budgets);
			accept();
		}
	});
}

} // namespace ksl
