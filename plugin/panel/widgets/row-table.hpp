// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "column-state.hpp"
#include "plugin/panel/model/controller.hpp"
#include "plugin/panel/model/row-model.hpp"

#include <QTableView>

class QLabel;
class QPushButton;

namespace ksl {

// The table of statistics. Its selected row is the controller's focus.
class RowTable : public QTableView {
public:
	RowTable(Controller *source, QWidget *parent);

	// As high as its rows, or very high if they are many.
	QSize sizeHint() const override;
	QSize minimumSizeHint() const override;

protected:
	void resizeEvent(QResizeEvent *event) override;

	void keyPressEvent(QKeyEvent *event) override;

private:
	void showListing();
	void showFocus();
	void takeSelection();
	void fitColumns();
	int heightOf(int rowCount) const;
	void makeEmptyNote();
	void showWhyEmpty();

	Controller *controller;
	RowModel *rows;
	ColumnState *columns;
	QLabel *emptyNote = nullptr;
	QPushButton *allPriorities = nullptr;
	bool following = false; // the selection is being changed, but not by the user
};

} // namespace ksl
