// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QComboBox>

namespace ksl {

// Shows itself only while several recordings are loaded.
class RecordingChooser : public QComboBox {
public:
	RecordingChooser(Controller *source, QWidget *parent);

private:
	void showRecordings();

	Controller *controller;
};

} // namespace ksl
