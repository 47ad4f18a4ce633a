// SPDX-License-Identifier: LGPL-2.1-only

#include "setup-menu.hpp"

#include "file-dialog.hpp"
#include "plugin/panel/pairs/pairs-dialog.hpp"

namespace ksl {

SetupMenu::SetupMenu(Host *kernelShark, Controller *source, QWidget *parent)
	: QMenu(parent),
	  editPairs(add("edit-pairs", tr("Measure a pair of events…"), &SetupMenu::openPairs)),
	  loadConfig(add("load-config", tr("Load a config file…"), &SetupMenu::askToLoad)),
	  host(kernelShark), controller(source)
{
	insertSeparator(loadConfig);
	add("save-config", tr("Save pairs and thresholds…"), &SetupMenu::askToSave);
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
		   {tr("Save pairs and thresholds"), QStringLiteral("json"),
		    last.isEmpty() ? QStringLiteral("kslatency.json") : last},
		   [this](const QString &path) { controller->setup.save(path); });
}

} // namespace ksl
