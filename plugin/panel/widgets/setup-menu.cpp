// SPDX-License-Identifier: LGPL-2.1-only

#include "setup-menu.hpp"

namespace ksl {

SetupMenu::SetupMenu(QWidget *parent)
	: QMenu(parent), editPairs(add("edit-pairs", tr("Measure a pair of events…")))
{
}

QAction *SetupMenu::add(const char *name, const QString &text)
{
	QAction *action = addAction(text);
	action->setObjectName(QString::fromUtf8(name));
	return action;
}

} // namespace ksl
