// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QComboBox>

namespace ksl {

// Replaces the chooser's items.
void listRecordings(QComboBox *chooser, const std::vector<RecordingPtr> &recordings);

// The recording that the table shows.
class RecordingChooser : public QComboBox {
public:
	RecordingChooser(Controller *source, QWidget *parent);

private:
	void showRecordings();

	Controller *controller;
};

} // namespace ksl
