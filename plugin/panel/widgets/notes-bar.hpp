// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QToolButton;

namespace ksl {

// Below the table: the threshold, and one line for what the table leaves out, which unfolds.
class NotesBar : public QWidget {
public:
	NotesBar(Controller *source, QWidget *parent);

protected:
	void resizeEvent(QResizeEvent *event) override;

private:
	void followListing();
	void checkBudgets();
	void showNotes();
	void wrapHeadline();

	Controller *controller;
	QToolButton *headline;
	QPlainTextEdit *fullText;
	QLabel *caption = nullptr;
	QWidget *threshold = nullptr;
	Verdicts verdicts;
	std::weak_ptr<ksl_table> checkedTable;
	QStringList headlines;
	Worker worker;
};

} // namespace ksl
