// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QMenu>

namespace ksl {

// What the user sets up beyond the built-in metrics.
class SetupMenu : public QMenu {
public:
	explicit SetupMenu(QWidget *parent);

	QAction *const editPairs;

private:
	QAction *add(const char *name, const QString &text);
};

} // namespace ksl
