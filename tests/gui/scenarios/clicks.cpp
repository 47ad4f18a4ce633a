// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>

SCENARIO()
{
	expectWorstWakeup();
	// Asking again for a graph that is shown must leave the mouse working.
	trigger("jump-worst");

	click(graphs(), cpuGraph(1).center());
	EXPECT_CONTAINS(text("detail-title"), "sensor-poll-167");

	click(graphs(), taskGraph(171).center());
	EXPECT_CONTAINS(text("detail-title"), "cyclictest-171");

	// The switch belongs to the task that the list names, which is the one switched out.
	click(eventList()->viewport(), eventPoint(markerRow("B")));
	EXPECT_CONTAINS(text("detail-title"), "sensor-poll-167");

	// A drag zooms, which KernelShark would not do if it were still busy, and chooses no task.
	const QRect task = taskGraph(171);
	EXPECT(!findMarker(task, "12,097,043 ns").isNull());
	drag(graphs(), task.bottomLeft() + QPoint(10, -2), task.bottomLeft() + QPoint(40, -2));
	EXPECT(findMarker(taskGraph(171), "12,097,043 ns").isNull());
	EXPECT_CONTAINS(text("detail-title"), "sensor-poll-167");
}
