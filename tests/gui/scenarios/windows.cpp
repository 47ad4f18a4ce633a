// SPDX-License-Identifier: LGPL-2.1-only

// $ KSLATENCY_WINDOW=3000 kslatency view rt-before.dat
// kernelshark -l
// $ cp rt-before.dat ours; KSLATENCY_WINDOW=3000 kernelshark -p ./plugin-kslatency.so ours
// kernelshark -p ./plugin-kslatency.so rt-before.dat
// $ KSLATENCY_WINDOW=3000 kernelshark -l
// $ KSLATENCY_WINDOW=4 kslatency view rt-before.dat
// $ KSLATENCY_WINDOW=300 kslatency view instances.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>
#include <QTabWidget>

namespace {

int listedEvents()
{
	return eventList()->model()->rowCount();
}

void expectWindow()
{
	EXPECT_CONTAINS(text("window-text"), "The Latency panel covers all");
	EXPECT(part("window-text")->width() > 500);
	EXPECT(listedEvents() > 1000 && listedEvents() < 3100);
}

void expectMoveBy(const std::function<void()> &act)
{
	const QString before = text("window-text");
	act();
	EXPECT(text("window-text") != before);
	expectWindow();
}

void jumpToWorstWakeup()
{
	clickRow("cyclictest-171");
	trigger("jump-worst");
	EXPECT(markerDelta() == 12097043);
	EXPECT(isInSight(taskGraph(171)));
	EXPECT_CONTAINS(eventCell(markerRow("A"), "Info"), "pid=171 ");
	EXPECT_CONTAINS(eventCell(markerRow("B"), "Info"), "[12.10 ms wakeup] ");
}

void moveAbout(const QString &file)
{
	const QByteArray report = kslatency({"report", "--format", "json", file});

	expectWindow();
	EXPECT(exportJson() == report);
	expectMoveBy(jumpToWorstWakeup);
	EXPECT(exportJson() == report);
	expectMoveBy([] { trigger("Earlier"); });
	EXPECT(markerDelta() == -1);
	expectMoveBy([] { trigger("Later"); });

	part<QTabWidget>("detail-tabs")->setCurrentIndex(0);
	QWidget *plot = part("timeline");
	expectMoveBy([&] { click(plot, QPoint(2, 2)); });
	screenshot("windows");
	reload();
	expectWindow();
	expectMoveBy(jumpToWorstWakeup);
}

void jumpToOverlongSample()
{
	clickRow("cyclictest-171");
	trigger("jump-worst");
	EXPECT_CONTAINS(text("window-text"), " to 14.2118");
	EXPECT(listedEvents() < 10 && markerDelta() == -1);
}

void expectBuffersInOneWindow()
{
	waitForTable();
	EXPECT(exportJson() == kslatency({"report", "--format", "json", "instances.dat"}));
	for (int step = 0; step < 3; step++) {
		const QString before = text("window-text");
		trigger("Later");
		EXPECT(text("window-text") != before && listedEvents() > 200 &&
		       listedEvents() < 320);
	}
}

} // namespace

// A session brings back the rows that its markers are on, whatever the setting is by then.
SCENARIO()
{
	if (run == 1 || run == 3) {
		moveAbout(run == 1 ? "rt-before.dat" : "ours");
		return;
	}
	if (run > 5) {
		(run == 6 ? jumpToOverlongSample : expectBuffersInOneWindow)();
		return;
	}
	if (run == 4)
		expectWorstWakeup();
	waitForTable();
	EXPECT(markerDelta() == 12097043);
	if (run == 2)
		expectWindow();
	else
		EXPECT(text("window-text").isEmpty() && listedEvents() > 3100);
}
