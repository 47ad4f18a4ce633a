// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so
// kernelshark -l
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>

// KernelShark's own entries give these names to the input plugin.
SCENARIO()
{
	if (run == 1) {
		writeFile("buffers", readFile("instances.dat"));
		writeFile("before", readFile("rt-before.dat"));
		chooseFile("Open Trace File", "buffers");
		expectAsReported("buffers");
		screenshot("input-buffers");
		chooseFile("Append Trace File", "before");
		setTimeOffset(1, 2500000);
		reload();
	}
	EXPECT(itemCount("recording") == 2);
	choose("recording", 1);
	expectAsReported("before");
	EXPECT(isInSight(taskGraph(29, 1)));
	EXPECT(eventCell(markerRow("B"), "Event") == "sched/sched_switch");
	EXPECT(eventCell(markerRow("B"), "Latency").contains("d"));
	screenshot("input-streams");

	if (run == 2) {
		const int all = eventList()->model()->rowCount();
		showOnlyCpu(1, 0);
		EXPECT(eventList()->model()->rowCount() < all);
	}
}
