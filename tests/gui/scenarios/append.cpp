// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so io-mix.dat
// kernelshark -p ./plugin-kslatency.so -i io-mix.dat -a rt-before.dat
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	if (run == 1) {
		EXPECT(!rowNames().isEmpty());
		chooseFile("Append Trace File", "rt-before.dat");
	}
	EXPECT(itemCount("recording") == 2);
	choose("recording", 1);
	expectWorstWakeup(1);
	screenshot("appended");

	// An offset moves the markers, and changes no number.
	setTimeOffset(1, 2500000);
	expectWorstWakeup(1);
	EXPECT(!findMarker(taskGraph(171, 1), "12,097,043 ns").isNull());
	EXPECT(exportJson() == kslatency({"report", "--format", "json", "rt-before.dat"}));
}
