// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "change-model.hpp"
#include "plugin/panel/model/controller.hpp"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLayout;
class QSplitter;
class QTableView;
class QToolButton;

namespace ksl {

class Banner;
class OverlayPlot;

// Two recordings side by side, under the controller's metric and real-time switch. It asks for
// nothing while it is hidden.
class ComparePage : public QWidget {
public:
	ComparePage(Controller *source, QAction *editPairs, QWidget *parent);

	// Whether the details go below the table or beside it.
	void setOrientation(Qt::Orientation orientation);

protected:
	void showEvent(QShowEvent *event) override;
	void hideEvent(QHideEvent *event) override;

private:
	struct Question {
		BothRuns<RecordingPtr> recordings;
		QString metric;
		bool realtime = false;
	};

	QLayout *makeRunChoosers();
	QLayout *makeChoices(QAction *editPairs);
	QWidget *makeDetails();
	void showRecordings();
	void ask();
	void take(const ComparisonPtr &comparison);
	void showStatistic();
	void showLine();
	void jumpToWorst(const QModelIndex &index);

	Controller *controller;
	ChangeModel *changes;
	BlameChangeModel *blame;
	BothRuns<QComboBox *> choosers{};
	QComboBox *statistic = nullptr;
	QSplitter *results;
	QTableView *table;
	Banner *notes;
	QLabel *title = nullptr;
	QGridLayout *figures = nullptr;
	OverlayPlot *plot = nullptr;

	std::vector<RecordingPtr> offered;
	Question asked;
	QString selectedName;
	bool jumping = false;
	Worker comparisonWorker, histogramWorker;
};

} // namespace ksl
