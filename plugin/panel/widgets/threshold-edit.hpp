// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QLineEdit>

namespace ksl {

// The duration from which samples count as outliers. Empty means automatic.
class ThresholdEdit : public QLineEdit {
public:
	ThresholdEdit(Controller *source, QWidget *parent);

private:
	void showThreshold();
	void takeText();

	Controller *controller;
	QString shownText;
};

} // namespace ksl
