// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/all-metrics.hpp"
#include "plugin/panel/model/controller.hpp"

#include <QWidget>

class QLabel;
class QStandardItemModel;
class QTableView;

namespace ksl {

class SegmentBar;

// All metrics of the controller's focus, and how its time divides. It asks only while in sight.
class AllMetricsPage : public QWidget {
public:
	AllMetricsPage(Controller *source, QWidget *parent);

protected:
	void showEvent(QShowEvent *event) override;

private:
	void refresh();
	void showAllMetrics(const AllMetricsPtr &result, const QString &remark);
	void showLines();
	void showSplit();
	void showMetric();
	void chooseActivity(int segment);

	Controller *controller;
	SegmentBar *split;
	QLabel *note;
	QTableView *view;
	QStandardItemModel *lines;

	Subject askedSubject;
	Focus askedFocus;
	AllMetricsPtr metrics;
	std::vector<ksl_activity> activities; // of the segments
	bool following = false;		      // the selection is being changed, but not by the user
	Worker worker;
};

} // namespace ksl
