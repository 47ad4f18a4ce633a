// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so etm.data
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractButton>
#include <QPlainTextEdit>

SCENARIO()
{
	auto *notes = part<QAbstractButton>("notes");

	EXPECT_CONTAINS(notes->text(), "CoreSight on 2 CPUs");
	notes->click();
	for (const char *fact : {"CPU 1: ETMv4, trace ID 0x", "TRCCONFIGR=0x"})
		EXPECT_CONTAINS(part<QPlainTextEdit>("notes-text")->toPlainText(), fact);
	screenshot("coresight");
}
