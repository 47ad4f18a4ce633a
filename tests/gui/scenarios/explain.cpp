// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QTabWidget>
#include <QTextBrowser>
#include <QToolButton>

static QString firstCause(const QString &page)
{
	return part(page + "-bar")->accessibleDescription().section(' ', 0, 0);
}

SCENARIO()
{
	expectWorstWakeup();
	EXPECT_CONTAINS(text("why-headline"), "sensor-poll-167 (RT 90) ran for");
	EXPECT(firstCause("why") == "sensor-poll-167");

	EXPECT(isInSight(taskGraph(167)));
	click(part("why-bar"), {20, 5});
	EXPECT(isInSight(taskGraph(167)));
	EXPECT(markerDelta() == 12097043);
	EXPECT_CONTAINS(text("detail-title"), "cyclictest-171");
	screenshot("why-part");

	part<QToolButton>("why-back")->click();
	EXPECT(isInSight(taskGraph(171)));
	screenshot("why");
	part<QToolButton>("why-copy")->click();
	EXPECT_CONTAINS(QGuiApplication::clipboard()->text(), text("why-headline"));
	EXPECT_CONTAINS(QGuiApplication::clipboard()->text(), "Trace: rt-before.dat\n");

	part<QTabWidget>("detail-tabs")->setCurrentIndex(3);
	EXPECT(firstCause("blame") == "sensor-poll-167");
	EXPECT_CONTAINS(part<QTextBrowser>("blame-lines")->toPlainText(), " of 15");
	screenshot("blame");
}
