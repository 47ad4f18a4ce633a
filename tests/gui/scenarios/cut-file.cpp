// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so
// kernelshark -l
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractButton>

SCENARIO()
{
	// The session of the second run must not give the file to KernelShark's reader either.
	if (run == 1) {
		writeFile("cut.dat", readFile("rt-before.dat").chopped(50000));
		chooseFile("Open Any Trace…", "cut.dat");
	}
	expectAsReported("cut.dat");
	EXPECT(exportJson().contains("\"cut.dat\""));
	EXPECT_CONTAINS(part<QAbstractButton>("notes")->text(), "damaged file");
	screenshot("cut-file");
}
