// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so planted/inversion.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>
#include <QToolButton>

namespace {

constexpr int control = 142, logger = 143, video = 144;

// The middle of the first stretch of the task's band whose tooltip has this text.
QPoint findStep(int pid, const QString &text)
{
	const QRect graph = taskGraph(pid);
	QRect found;
	for (QPoint at(graph.left(), graph.center().y()); at.x() < graph.right(); at.rx() += 8)
		if (tooltip(graphs(), at).contains(text))
			found |= QRect(at, at);
	return found.isNull() ? QPoint() : found.center();
}

QString topEventTime()
{
	return eventCell(eventList()->indexAt({5, 2}).row(), "Time Stamp");
}

// Whether a black line joins the right halves of the two graphs.
bool hasArrow(const QRect &upper, const QRect &lower)
{
	const QImage image = graphImage();
	for (int x = upper.center().x(); x < upper.right(); x++) {
		int y = upper.bottom() + 4;
		while (y < lower.top() && image.pixel(x, y) == qRgb(0, 0, 0))
			y++;
		if (y == lower.top())
			return true;
	}
	return false;
}

void chooseWorstCycle()
{
	choose("metric", "marker");
	clickRow("cycle");
	trigger("jump-worst");
	EXPECT(markerDelta() == 34185205);
	for (const int pid : {control, logger, video})
		EXPECT(isInSight(taskGraph(pid)));
}

} // namespace

SCENARIO()
{
	waitForTable();
	chooseWorstCycle();
	EXPECT_CONTAINS(text("why-headline"), "video-144 (RT 50) kept off the CPU");
	screenshot("inversion");
	EXPECT(!findStep(control, "waits for logger-143 (RT 10): 33.79 ms").isNull());
	EXPECT(!findStep(logger, "logger-143 (RT 10) running: 5.868 ms").isNull());
	EXPECT(!findStep(video, "video-144 (RT 50) holds CPU 1: 10.29 ms").isNull());
	EXPECT(hasArrow(taskGraph(control), taskGraph(logger)));
	EXPECT(!hasArrow(taskGraph(logger), taskGraph(video)));
	EXPECT_CONTAINS(eventCell(markerRow("B"), "Info"), "[34.19 ms marker cycle] ");

	// A click zooms to the step and moves the list there. The sample stays, with its path.
	const QString step = "kept off the CPU by video-144 (RT 50): 16.54 ms";
	const QString headline = text("why-headline");
	click(graphs(), findStep(logger, step));
	EXPECT(topEventTime() == "16.644620");
	EXPECT(findStep(logger, "running: 5.868 ms").x() > taskGraph(logger).width() * 4 / 5);
	EXPECT(qAbs(findStep(logger, step).x() - taskGraph(logger).center().x()) < 16);
	EXPECT(markerDelta() == 34185205);
	EXPECT(text("why-headline") == headline);
	screenshot("inversion-step");
	part<QToolButton>("why-back")->click();
	EXPECT(!findStep(logger, "running: 652.1 us").isNull());

	// In the fourth worst, logger itself ran. The graph of video was added, so it goes.
	for (int rank = 1; rank < 4; rank++)
		trigger("next-worst");
	EXPECT(markerDelta() == 13000591);
	EXPECT(taskGraph(video).isNull());
	EXPECT(isInSight(taskGraph(logger)));

	// The user's own graph stays, even after it has been on a path.
	addTaskGraph(video);
	chooseWorstCycle();
	for (int rank = 1; rank < 4; rank++)
		trigger("next-worst");
	EXPECT(!findStep(logger, "running").isNull() && findStep(video, "holds").isNull());
	EXPECT(!taskGraph(video).isNull());

	// The path follows a time offset, and goes with its sample.
	setTimeOffset(0, 250000);
	chooseWorstCycle();
	EXPECT(!findStep(logger, step).isNull());
	choose("metric", "wakeup");
	EXPECT(findStep(logger, step).isNull());

	// With no task in focus, a span is about the task under the active marker.
	choose("metric", "sleep");
	trigger("jump-worst");
	const QString sleeper = eventCell(markerRow("A"), "PID");
	EXPECT(eventCell(markerRow("B"), "PID").toInt() > 0);
	EXPECT(eventCell(markerRow("B"), "PID") != sleeper);
	for (const char *marker : {"B", "A"}) {
		const QString pid = eventCell(markerRow(marker), "PID");
		trigger("explain-span");
		EXPECT(text("why-headline").section(" (", 0, 0).endsWith("-" + pid));
		EXPECT(!findStep(pid.toInt(), ": ").isNull());
	}
}
