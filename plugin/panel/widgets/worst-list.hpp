// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"
#include "plugin/panel/model/sample-model.hpp"

#include <QTableView>

namespace ksl {

// The worst samples. Its selected row is the controller's chosen sample.
class WorstList : public QTableView {
public:
	WorstList(Controller *source, QWidget *parent);

	QSize sizeHint() const override;

protected:
	void resizeEvent(QResizeEvent *event) override;
	void mousePressEvent(QMouseEvent *event) override;

private:
	void showDetails();
	void fitColumns();
	void showChosen();

	Controller *controller;
	SampleModel *samples;
	bool following = false; // the selection is being changed, but not by the user
};

} // namespace ksl
