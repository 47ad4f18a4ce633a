// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/host.hpp"

#include <QWidget>

class QSplitter;

namespace ksl {

class ComparePage;
class Controller;
class FirstSample;
class SetupMenu;

// The Latency panel: a table above its details, or beside them where there is room.
class Panel : public QWidget {
	Q_OBJECT

public:
	explicit Panel(Host *host, QWidget *parent = nullptr);

	QSize sizeHint() const override;

protected:
	void resizeEvent(QResizeEvent *event) override;
	bool eventFilter(QObject *watched, QEvent *event) override;

private:
	QWidget *makeRunTabs(const QString &summary, Host *host, FirstSample *first,
			     QWidget *trace);
	QWidget *makeRecordingBar();
	QWidget *makeOverview();
	void divide();

	Controller *controller;
	SetupMenu *setup;
	QSplitter *results;
	ComparePage *comparison;
};

} // namespace ksl
