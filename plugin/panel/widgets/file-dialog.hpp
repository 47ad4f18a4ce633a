// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <functional>

class QWidget;

namespace ksl {

struct FileQuestion {
	QString title;
	QString suffix;
	// A name or a path to save under. Without one, the question is which file to open.
	QString proposal;
};

// Starts in the folder that was last used, or the trace's. It returns at once.
void askForFile(QWidget *parent, Controller *controller, const FileQuestion &question,
		const std::function<void(const QString &path)> &use);

} // namespace ksl
