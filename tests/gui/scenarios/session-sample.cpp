// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
// kernelshark -s session.json
// $ KSLATENCY_WINDOW=3000 kslatency view rt-before.dat
// $ KSLATENCY_WINDOW=3000 kernelshark -s session.json
#include "tests/gui/driver/scenario.hpp"

#include <QComboBox>
#include <QFile>

SCENARIO()
{
	const auto isBack = [] {
		return part<QComboBox>("metric")->currentText() == "timer-wakeup" &&
		       text("why-headline").toUtf8() == readFile("story");
	};
	if (run % 2 == 0) {
		EXPECT(isBack());
		screenshot("restored-session");
		choose("metric", "wakeup");
		chooseFile("Import Session", "session.json");
		EXPECT(isBack());
		return;
	}
	QFile::remove("session.json");
	choose("metric", "timer-wakeup");
	waitForTable();
	clickRow("cyclictest-171");
	trigger("jump-worst");
	EXPECT_CONTAINS(text("why-headline"), "cyclictest-171");
	const QString worst = text("why-headline");
	trigger("next-worst");
	EXPECT(text("why-headline") != worst && text("why-headline").contains("cyclictest-171"));
	writeFile("story", text("why-headline").toUtf8());
	chooseFile("Export Session", "session.json");

	// Later choices do not change where the session leads.
	choose("metric", "wakeup");
	expectWorstWakeup();
}
