// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
// kernelshark -p ./plugin-kslatency.so rt-before.dat
// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAction>
#include <QDockWidget>
#include <QMainWindow>

SCENARIO()
{
	auto *main = qobject_cast<QMainWindow *>(window());
	auto *dock = part<QDockWidget>("kslatency");

	EXPECT(dock->isVisible() && rowNames().contains("cyclictest-171"));
	if (run == 1) {
		EXPECT(main->dockWidgetArea(dock) == Qt::RightDockWidgetArea);
		EXPECT(main->width() <= 1366 && main->height() <= 768 && graphs()->width() > 800);
		trigger("Latency");
		EXPECT(!dock->isVisible());
		trigger("Latency");
		EXPECT(dock->isVisible());
		main->addDockWidget(Qt::BottomDockWidgetArea, dock);
		screenshot("dock-below");
	} else if (run == 2) {
		EXPECT(main->dockWidgetArea(dock) == Qt::BottomDockWidgetArea);
		dock->setFloating(true);
	} else {
		EXPECT(dock->isFloating());
		expectWorstWakeup();
	}
}
