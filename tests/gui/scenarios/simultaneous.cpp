// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so
#include "tests/gui/driver/scenario.hpp"

// Two wakes at one instant on one CPU each end a sleep of their own.
SCENARIO()
{
	chooseFile("Open Any Trace…", "cases/simultaneous.txt");
	waitForTable();
	choose("metric", "sleep");
	EXPECT_CONTAINS(eventCell(2, "Info"), "[5.900 ms sleep] comm=a");
	EXPECT_CONTAINS(eventCell(3, "Info"), "[1.000 ms sleep] comm=b");

	clickRow("b-12");
	EXPECT_CONTAINS(text("detail-title"), "b-12");
	trigger("jump-worst");
	EXPECT(markerRow("A") == 1 && markerRow("B") == 3);
	screenshot("simultaneous");
}
