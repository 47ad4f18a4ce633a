// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
// kernelshark spike.dat
// $ . <(kslatency clip perf-sched.data -o spike.txt | tail -1)
// $ . <(kslatency clip io-mix.dat -p 'c: jbd2_start_commit -> jbd2_end_commit' -o c | tail -1)
// $ . <(kslatency clip cases/stuck-syscall.txt -m syscall --from 11 -o open.txt | tail -1)
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>
#include <QComboBox>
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
	} else if (run == 4) {
		EXPECT(part<QComboBox>("metric")->currentText() == "c" && markerDelta() > 0);
	} else if (run == 5) {
		EXPECT_CONTAINS(text("why-headline"), "ctl-100");
		EXPECT(markerDelta() > 4000000000);
	} else {
		const QJsonValue worst = json({"explain", "perf-sched.data"})["samples"][0];
		EXPECT(markerDelta() == worst["duration"].toVariant().toLongLong());
	}
}
