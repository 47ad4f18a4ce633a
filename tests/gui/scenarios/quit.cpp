// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so
// kernelshark -p ./plugin-foreign.so -p ./plugin-kslatency.so
#include "tests/gui/driver/scenario.hpp"

#include <QProgressBar>
#include <QTimer>

// The test is that KernelShark ends, with status 0.
SCENARIO()
{
	if (run == 1) {
		QTimer poll;
		QObject::connect(&poll, &QTimer::timeout, [] {
			if (isLoading())
				window()->close();
		});
		poll.start(0);
		chooseFile("Open Trace File", "rt-before.dat");
		EXPECT(!window()->isVisible());
	} else {
		writeFile("slow.foreign", "rt-before.dat\n1");
		chooseFile("Open Trace File", "slow.foreign");
		EXPECT(part<QProgressBar>("progress")->value() > 0 && rowNames().isEmpty());
	}
}
