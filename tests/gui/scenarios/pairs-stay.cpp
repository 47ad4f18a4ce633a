// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QFile>

static const char pair[] =
	"handler: irq_handler_entry(common_cpu) -> irq_handler_exit(common_cpu) by name";

static void expectPairOf(const QString &trace)
{
	choose("metric", "handler");
	EXPECT(exportJson().contains("\"handler\""));
	const QByteArray report = kslatency(
		{"report", "--pair", pair, "--metric", "handler", "--format", "csv", trace});
	EXPECT(report.count('\n') > 1);
	for (const QString &row : rowNames())
		EXPECT(report.contains(row.toUtf8()));
	const qint64 longest = jumpToWorst();
	EXPECT(markerDelta() == longest && report.contains(QByteArray::number(longest)));
}

SCENARIO()
{
	// With its file gone, a pair is measured in the loaded entries.
	QFile::copy("io-mix.dat", "trace.dat");
	chooseFile("Open Trace File", "trace.dat");
	waitForTable();
	EXPECT(QFile::remove("trace.dat"));
	addPair(pair);
	expectPairOf("io-mix.dat");

	chooseFile("Open Trace File", "io-mix.dat");
	waitForTable();
	expectPairOf("io-mix.dat");

	chooseFile("Open Trace File", "lost-events.dat");
	chooseFile("Append Trace File", "io-mix.dat");
	choose("recording", 1);
	waitForTable();
	expectPairOf("io-mix.dat");
}
