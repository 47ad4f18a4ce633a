// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"
#include "setup-menu.hpp"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace ksl {

// Says why there is nothing to show, and what to do about it.
class EmptyPage : public QWidget {
public:
	EmptyPage(Host *kernelShark, Controller *source, const SetupMenu *setup, QWidget *parent);

private:
	void showState();

	Host *host;
	Controller *controller;
	QLabel *message, *command, *pairNotes;
	QPlainTextEdit *traceNotes;
	QPushButton *copy, *open, *again, *pairs, *config;
	bool analysing = false;
};

} // namespace ksl
