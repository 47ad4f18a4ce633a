// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark
#include "tests/gui/driver/scenario.hpp"

#include <QFile>

// The numbers are those of what KernelShark shows, whatever the file has become since.
SCENARIO()
{
	QFile::copy("rt-before.dat", "trace.dat");
	chooseFile("Open Trace File", "trace.dat");
	EXPECT(QFile::remove("trace.dat") && QFile::copy("rt-after.dat", "trace.dat"));

	chooseFile("Add plugins", "plugin-kslatency.so");
	expectWorstWakeup();
}
