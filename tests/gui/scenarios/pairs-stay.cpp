// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QListWidget>

static const char pair[] =
	"handler: irq_handler_entry(common_cpu) -> irq_handler_exit(common_cpu) by name";

static QJsonValue measured()
{
	choose("metric", "handler");
	EXPECT(rowNames().contains("virtio0-requests"));
	const QJsonDocument report = QJsonDocument::fromJson(exportJson());
	QJsonValue result = report["metrics"]["handler"];
	EXPECT(result["all"]["count"].toInt() > 0);
	return result;
}

SCENARIO()
{
	// With its file gone, a pair is measured in the loaded entries.
	QFile::copy("io-mix.dat", "trace.dat");
	chooseFile("Open Trace File", "trace.dat");
	waitForTable();
	EXPECT(QFile::remove("trace.dat"));
	addPair(pair);
	const QJsonValue fromEntries = measured();

	chooseFile("Open Trace File", "io-mix.dat");
	waitForTable();
	EXPECT(measured() == fromEntries);

	chooseFile("Open Trace File", "lost-events.dat");
	chooseFile("Append Trace File", "io-mix.dat");
	choose("recording", 1);
	waitForTable();
	EXPECT(measured() == fromEntries);

	// After a cancel, the numbers of a pair's old text must not pass for the new one's.
	trigger("edit-pairs");
	part<QListWidget>("pair-list")->setCurrentRow(0);
	type("pair-start-filter", "irq == 0");
	press("pair-apply");
	press("cancel");
	press("pair-close");
	EXPECT_CONTAINS(text("message"), "not analysed");
	press("analyse-again");
	EXPECT(itemCount("recording") == 2);
}
