// SPDX-License-Identifier: LGPL-2.1-only

// $ kslatency view rt-after.dat rt-before.dat --task 'cyclic*' --rt
// $ export KSLATENCY_WINDOW=3000; . ./copied-command
// $ kslatency view rt-before.dat --task cyclictst
#include "tests/gui/driver/scenario.hpp"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>

SCENARIO()
{
	if (run == 3) {
		EXPECT_CONTAINS(
			text("status"),
			"no task that matches 'cyclictst' has samples; did you mean cyclictest?");
		EXPECT(markerDelta() == -1);
		screenshot("no-sample");
		return;
	}
	if (run == 2) {
		EXPECT(markerDelta() == readFile("duration").toLongLong());
		EXPECT(part<QComboBox>("metric")->currentText() == "timer-wakeup");
		return;
	}
	EXPECT(markerDelta() == 12097043);
	EXPECT_CONTAINS(part<QComboBox>("recording")->currentText(), "rt-before.dat");
	EXPECT_CONTAINS(text("detail-title"), "cyclictest-171");
	EXPECT(isInSight(taskGraph(171, 1)));

	choose("metric", "timer-wakeup");
	waitForTable();
	jumpToWorst();
	EXPECT(markerDelta() != 12097043);
	const qint64 worst = markerDelta();
	trigger("next-worst");
	EXPECT(markerDelta() != worst);
	trigger("copy-command");
	EXPECT_CONTAINS(text("status"),
			"kslatency view rt-before.dat --metric timer-wakeup --task ");
	writeFile("copied-command", QGuiApplication::clipboard()->text().toUtf8());
	writeFile("duration", QByteArray::number(markerDelta()));
	screenshot("copied-command");
	choose("metric", "wakeup");
}
