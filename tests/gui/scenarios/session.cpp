// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
// kernelshark -l
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	expectWorstWakeup();
	if (run == 1)
		return;

	chooseFile("Export Session", "session.json");
	chooseFile("Open Trace File", "io-mix.dat");
	EXPECT(!rowNames().isEmpty() && !rowNames().contains("cyclictest-171"));
	chooseFile("Import Session", "session.json");
	expectWorstWakeup();
}
