// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/row-model.hpp"
#include "run-follower.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableView;

namespace ksl {

class Banner;

// A watch's clips, and the statistics of its whole run. No number here comes from the loaded trace.
class RunPage : public QWidget {
public:
	RunPage(RunFollower *source, QWidget *parent);

private:
	void makeTable();
	void showRun();
	void showCause();
	void requestListing();
	void showListing(const ListingPtr &listing);

	RunFollower *follower;
	Banner *unreadable;
	QLabel *clipsTitle, *cause, *title, *totals, *notes;
	QComboBox *metrics;
	QStringList metricNames;
	QTableView *table;
	RowModel *rows;
	Worker worker;
};

} // namespace ksl
