// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	EXPECT(!text("message").isEmpty());

	chooseFile("Open Trace File", "lost-events.dat");
	EXPECT(!rowNames().isEmpty());
	EXPECT(exportJson() == kslatency({"report", "--format", "json", "lost-events.dat"}));
	trigger("jump-worst");

	chooseFile("Open Trace File", "rt-before.dat");
	expectWorstWakeup();
	EXPECT(itemCount("recording") == 1);
}
