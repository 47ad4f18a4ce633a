// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
// kernelshark spike.dat
// $ $(kslatency clip perf-sched.data -o spike.txt | tail -n 1)
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>
#include <QJsonDocument>

SCENARIO()
{
	const auto json = [](const QStringList &arguments) {
		return QJsonDocument::fromJson(kslatency(arguments + QStringList{"-f", "json"}));
	};
	if (run == 1) {
		expectWorstWakeup();
		chooseFile("export-clip", "spike.dat");
		EXPECT_CONTAINS(text("status"), "Exported to");
		const QString story = text("why-headline");
		chooseFile("Open Trace File", "spike.dat");
		EXPECT_CONTAINS(window()->windowTitle(), "spike.dat");
		clickRow("cyclictest-171");
		trigger("jump-worst");
		EXPECT(markerDelta() == 12097043);
		EXPECT(!story.isEmpty() && text("why-headline") == story);
	} else if (run == 2) {
		const int events = json({"info", "spike.dat"})["trace"]["events"].toInt();
		EXPECT(!findPart("kslatency"));
		EXPECT(events > 0 && eventList()->model()->rowCount() == events);
		screenshot("stock-clip");
	} else {
		const QJsonValue worst = json({"explain", "perf-sched.data"})["samples"][0];
		EXPECT(markerDelta() == worst["duration"].toVariant().toLongLong());
	}
}
