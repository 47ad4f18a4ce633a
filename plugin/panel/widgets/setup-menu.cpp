// SPDX-License-Identifier: LGPL-2.1-only

#include "setup-menu.hpp"

#include "file-dialog.hpp"
#include "plugin/panel/budgets/budgets-dialog.hpp"
#include "plugin/panel/pairs/pairs-dialog.hpp"

namespace ksl {

SetupMenu::SetupMenu(Host *kernelShark, Controller *source, QWidget *parent)
	: QMenu(parent),
	  editPairs(add("edit-pairs", tr("Measure a pair of events…"), &SetupMenu::openPairs)),
	  loadConfig(add("load-config", tr("Load a config file…"), &SetupMenu::askToLoad)),
	  compare(new QAction(this)), host(kernelShark), controller(source)
{
	compare->setObjectName(QStringLiteral("compare"));
	compare->setCheckable(true);
	compare->setIconText(tr("Compare"));
	insertAction(loadConfig, compare);
	connect(controller, &Controller::choicesChanged, this, &SetupMenu::offerComparison);
	offerComparison();
	insertSeparator(loadConfig);
	add("save-config", tr("Save pairs, thresholds and budgets…"), &SetupMenu::askToSave);
	add("edit-budgets", tr("Edit budgets…"), &SetupMenu::openBudgets);
	addSeparator();
	add("analyse-all-again", tr("Analyse again"), &SetupMenu::analyseAgain);
}

QAction *SetupMenu::add(const char *name, const QString &text, void (SetupMenu::*act)())
{
	QAction *action = addAction(text);
	action->setObjectName(QString::fromUtf8(name));
	connect(action, &QAction::triggered, this, act);
	return action;
}

void SetupMenu::openPairs()
{
	if (!pairsDialog || !pairsDialog->isVisible()) {
		auto *dialog =
			new PairsDialog(host, controller->subject().recording, parentWidget());
		dialog->setAttribute(Qt::WA_DeleteOnClose);
		connect(dialog, &PairsDialog::pairChosen, controller, &Controller::showMetric);
		pairsDialog = dialog;
	}
	pairsDialog->show();
	pairsDialog->raise();
	pairsDialog->activateWindow();
}

void SetupMenu::openBudgets()
{
	auto *dialog = new BudgetsDialog(&controller->setup, parentWidget());
	dialog->setAttribute(Qt::WA_DeleteOnClose);
	dialog->open();
}

void SetupMenu::offerComparison()
{
	const bool possible = controller->recordings().size() > 1;
	if (!possible)
		compare->setChecked(false);
	compare->setEnabled(possible);
	compare->setText(possible ? tr("Compare two traces")
				  : tr("To compare, add a trace with File > Append Any Trace…"));
}

void SetupMenu::askToLoad()
{
	askForFile(parentWidget(), controller,
		   {tr("Load a config file"), QStringLiteral("json"), {}},
		   [this](const QString &path) { controller->setup.load(path); });
}

void SetupMenu::askToSave()
{
	const QString &last = controller->setup.path();
	askForFile(parentWidget(), controller,
		   {tr("Save pairs, thresholds and budgets"), QStringLiteral("json"),
		    last.isEmpty() ? QStringLiteral("kslatency.json") : last},
		   [this](const QString &path) { controller->setup.save(path); });
}

} // namespace ksl
