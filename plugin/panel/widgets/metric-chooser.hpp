// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QComboBox>

namespace ksl {

// Lists the recording's metrics with their summaries, and last an action that makes more.
class MetricChooser : public QComboBox {
public:
	MetricChooser(Controller *source, QAction *more, QWidget *parent);

	QSize sizeHint() const override;
	QSize minimumSizeHint() const override { return sizeHint(); }
	void showPopup() override;

protected:
	void keyPressEvent(QKeyEvent *event) override;
	void wheelEvent(QWheelEvent *event) override;

private:
	void showMetrics();
	void choose(int index);

	Controller *controller;
	QAction *action;
	std::weak_ptr<const Recording> listed;
	bool stepping = false; // with keys or the wheel, which must not open a dialog
};

} // namespace ksl
