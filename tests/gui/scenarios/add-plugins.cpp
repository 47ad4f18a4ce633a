// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark rt-before.dat
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	EXPECT(!findPart("kslatency"));
	chooseFile("Add plugins", "plugin-kslatency.so");
	expectWorstWakeup();

	chooseFile("Add plugins", "plugin-kslatency.so");
	expectWorstWakeup();
	EXPECT(window()->findChildren<QObject *>("kslatency").size() == 1);
}
