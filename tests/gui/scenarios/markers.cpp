// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

// How many pixels of ink stand in the gap above the graph, near x.
static int inkAbove(const QRect &graph, int x, int height)
{
	const QImage image = graphImage();
	int ink = 0;
	for (int column = x - 8; column <= x + 8; column++)
		ink += image.pixelColor(column, graph.top() - height).saturation() > 100;
	return ink;
}

SCENARIO()
{
	const QString worst = "cyclictest-171: wakeup 12.10 ms (12,097,043 ns)";
	QPoint marker;

	// An outlier stands high above its CPU's graph before anything is chosen.
	EXPECT(!(marker = findMarker(cpuGraph(1), worst)).isNull());
	EXPECT(inkAbove(cpuGraph(1), marker.x(), 8) > 0);
	EXPECT(findMarker(cpuGraph(0), worst).isNull());
	EXPECT(tooltip(graphs(), cpuGraph(1).center()).isEmpty());

	click(graphs(), marker);
	EXPECT(markerDelta() == 12097043);
	EXPECT_CONTAINS(text("detail-title"), "cyclictest-171");

	// Zoomed in, it spans its interval.
	const QRect task = taskGraph(171);
	for (const int percent : {25, 50, 75})
		EXPECT_CONTAINS(
			tooltip(graphs(), task.topLeft() + QPoint(task.width() * percent / 100, 0)),
			worst);
	EXPECT(!tooltip(graphs(), task.topLeft() + QPoint(task.width() / 10, 0)).contains(worst));

	choose("metric", "running");
	EXPECT(!findMarker(cpuGraph(1), "sensor-poll-167: running").isNull());
	EXPECT(findMarker(taskGraph(171), "wakeup").isNull());

	// A sample without a task goes to its CPU.
	choose("metric", "cpu-busy");
	clickRow("CPU 0");
	const qint64 longest = text("detail-max").remove(',').remove(" ns").toLongLong();
	trigger("jump-worst");
	EXPECT(markerDelta() == longest);
	EXPECT(isInSight(cpuGraph(0)));
}
