// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-foreign.so -p ./plugin-kslatency.so
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractButton>
#include <QProgressBar>

SCENARIO()
{
	const auto isUnderWay = [] { return part<QProgressBar>("progress")->isVisible(); };

	writeFile("quick.foreign", "rt-before.dat");
	chooseFile("Open Trace File", "quick.foreign");
	expectWorstWakeup();

	// KernelShark frees its entries, and later its stream, under a running analysis.
	writeFile("slow.foreign", "rt-before.dat\n1");
	chooseFile("Open Trace File", "slow.foreign");
	EXPECT(isUnderWay() && part<QProgressBar>("progress")->value() > 0);
	reload();
	EXPECT(isUnderWay() && rowNames().isEmpty());

	part<QAbstractButton>("cancel")->click();
	EXPECT(!isUnderWay());
	EXPECT_CONTAINS(text("notice"), "cancelled");
	part<QAbstractButton>("analyse-again")->click();
	EXPECT(isUnderWay() && part<QProgressBar>("progress")->value() > 0);

	chooseFile("Open Trace File", "rt-before.dat");
	expectWorstWakeup();
}
