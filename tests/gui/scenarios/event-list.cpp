// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>

SCENARIO()
{
	expectWorstWakeup();
	const int wake = markerRow("A"), switchIn = markerRow("B");
	const auto tip = [](int row) { return tooltip(eventList()->viewport(), eventPoint(row)); };

	EXPECT(eventCell(switchIn, "Info").startsWith("[12.10 ms wakeup] "));
	EXPECT(eventCell(wake, "Info").startsWith("comm=cyclictest"));
	EXPECT_CONTAINS(tip(switchIn), "cyclictest-171: wakeup 12.10 ms (12,097,043 ns)");
	EXPECT_CONTAINS(tip(switchIn), "sensor-poll-167: running ");
	EXPECT_CONTAINS(tip(wake), "cyclictest-171: sleep ");
	EXPECT_CONTAINS(tip(wake), "in a hard interrupt");

	choose("metric", "sleep");
	EXPECT_CONTAINS(eventCell(wake, "Info"), " sleep] comm=cyclictest");
	EXPECT(eventCell(switchIn, "Info").startsWith("sensor-poll:167"));
}
