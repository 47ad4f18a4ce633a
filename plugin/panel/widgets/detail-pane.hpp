// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QTabWidget;
class QToolButton;

namespace ksl {

// The statistics, plots, worst samples and causes of the controller's focus.
class DetailPane : public QWidget {
public:
	DetailPane(Controller *source, QWidget *parent);

protected:
	void resizeEvent(QResizeEvent *event) override;

private:
	QLayout *makeHeading();
	QLayout *makeFigures();
	QWidget *makeSamplesPage();
	QWidget *makeSpanButton();
	QToolButton *makeButton(const char *name, const QString &text, const QKeySequence &key);
	void showDetails();
	void showUsualTab();
	void followChoice();
	void enableSteps();

	Controller *controller;
	QTabWidget *tabs = nullptr;
	QWidget *why = nullptr;
	QLabel *title = nullptr, *subtitle = nullptr;
	QLabel *min = nullptr, *avg = nullptr, *max = nullptr;
	QToolButton *showAll = nullptr, *worst = nullptr, *next = nullptr, *previous = nullptr;
	QBoxLayout *body, *plots;
};

} // namespace ksl
