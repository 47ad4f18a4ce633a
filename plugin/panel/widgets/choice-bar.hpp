// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"
#include "setup-menu.hpp"

#include <QWidget>

#include <functional>

class QComboBox;
class QLabel;
class QLineEdit;

namespace ksl {

// The choices above the table.
class ChoiceBar : public QWidget {
public:
	ChoiceBar(Controller *source, SetupMenu *setup, QWidget *parent);

private:
	QComboBox *makeChooser(const char *name, const QString &tooltip,
			       const std::function<void(int)> &choose);
	void makeControls();
	void showChoices();

	void showGroupings();
	void showScope();

	Controller *controller;
	QComboBox *grouping = nullptr, *scope = nullptr;
	QLineEdit *filter = nullptr;
	QLabel *summary, *scopeNote;
};

} // namespace ksl
