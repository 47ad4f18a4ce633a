// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QWidget>

class QPlainTextEdit;
class QToolButton;

namespace ksl {

// Below the table: the threshold, and one line for what the table leaves out, which unfolds.
class NotesBar : public QWidget {
public:
	NotesBar(Controller *source, QWidget *parent);

private:
	void followListing();
	void checkBudgets();
	void showNotes();

	Controller *controller;
	QToolButton *headline;
	QPlainTextEdit *fullText;
	Verdicts verdicts;
	std::weak_ptr<ksl_table> checkedTable;
	Worker worker;
};

} // namespace ksl
