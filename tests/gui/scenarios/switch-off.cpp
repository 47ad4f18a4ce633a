// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	expectWorstWakeup();

	setPluginOn(0, false);
	EXPECT_CONTAINS(text("notice"), "switched off");
	EXPECT(rowNames().isEmpty());
	EXPECT(eventCell(markerRow("B"), "Info").startsWith("sensor-poll:167"));
	EXPECT(findMarker(taskGraph(171), "wakeup").isNull());

	setPluginOn(0, true);
	expectWorstWakeup();
	EXPECT(text("notice").isEmpty());
}
