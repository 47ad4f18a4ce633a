// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include <QToolBar>

class QLabel;
class QMainWindow;

namespace ksl {

// Says above KernelShark's graphs that they show a part of the trace, even with the panel hidden.
class ExcerptBar : public QToolBar {
	Q_OBJECT

public:
	explicit ExcerptBar(QMainWindow *main);

	// An empty text hides the bar.
	void present(const QString &text, bool hasEarlier, bool hasLater);

signals:
	void stepAsked(bool later);

private:
	QLabel *label_;
	QAction *earlier_, *later_;
};

} // namespace ksl
