// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	const int &errors = dismissErrors();
	expectWorstWakeup();

	writeFile("garbage.dat", "This is no trace.\n");
	chooseFile("Open Trace File", "garbage.dat");
	EXPECT(errors == 1);
	EXPECT(rowNames().isEmpty());
	EXPECT(!text("message").isEmpty());

	chooseFile("Open Trace File", "rt-before.dat");
	expectWorstWakeup();
}
