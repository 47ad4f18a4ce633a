// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	EXPECT(rowNames().contains("cyclictest-171"));
	screenshot("whole-trace");
	expectWorstWakeup();
	screenshot("worst-wakeup");
	EXPECT(exportJson() == kslatency({"report", "--format", "json", "rt-before.dat"}));
}
