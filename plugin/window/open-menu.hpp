// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/panel/model/worker.hpp"

class QWidget;

namespace ksl {

class Window;

// The File menu's entries that open or append a trace of any format.
class OpenMenu : public QObject {
public:
	OpenMenu(Window &window, QWidget *parent);

	void askForFile();
	bool openIfIdle(const QString &path);

private:
	void add(const QString &text, bool append, bool folder);
	void ask(const QString &title, bool append, bool folder);
	void askForMember(const QString &archive, const QStringList &members, bool append);
	void check(const QString &path, bool append);
	void refuse(const QString &why);

	Window &window_;
	QWidget *parent_;
	QString folder_;
	Worker checker_;
};

} // namespace ksl
