// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so io-mix.dat
#include "tests/gui/driver/scenario.hpp"

#include <QComboBox>
#include <QTabWidget>
#include <QTableView>

SCENARIO()
{
	waitForTable();
	choose("metric", "block");
	choose("grouping", "By task");
	EXPECT(rowNames().value(0) == "dd-166");
	EXPECT(jumpToWorst() == 11570147);
	EXPECT(markerDelta() == 11570147);

	part<QTabWidget>("detail-tabs")->setCurrentIndex(1);
	const auto *lines = part<QTableView>("all-metrics");
	EXPECT(lines->model()->index(0, 1).data() == "251");
	screenshot("all-metrics");

	click(lines->viewport(), lines->visualRect(lines->model()->index(0, 0)).center());
	EXPECT(part<QComboBox>("metric")->currentText() == "wakeup");
	EXPECT(text("detail-max").startsWith("6,0"));
}
