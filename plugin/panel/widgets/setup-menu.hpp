// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QDialog>
#include <QMenu>
#include <QPointer>

namespace ksl {

// What the user sets up beyond the built-in metrics: pairs, budgets, comparison and config files.
class SetupMenu : public QMenu {
public:
	SetupMenu(Host *kernelShark, Controller *source, QWidget *parent);

	QAction *const editPairs, *const loadConfig;
	QAction *const compare; // checked while the panel compares

private:
	QAction *add(const char *name, const QString &text, void (SetupMenu::*act)());
	void openPairs();
	void openBudgets();
	void offerComparison();
	void analyseAgain() { host->analyseAgain(); }
	void askToLoad();
	void askToSave();

	Host *host;
	Controller *controller;
	QPointer<QDialog> pairsDialog;
};

} // namespace ksl
