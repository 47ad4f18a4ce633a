// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so io-mix.dat
// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>
#include <QRegularExpression>

static void jumpToWorstOf(const QString &metric, qint64 longest)
{
	const QString exact = QLocale(QLocale::English).toString(longest) + " ns";

	choose("metric", metric);
	EXPECT_CONTAINS(text("detail-max"), exact);
	trigger("jump-worst");

	// A timer is due between events, so A goes to the interrupt that comes for it.
	const qint64 slack = metric.startsWith("timer") ? longest / 100 : 0;
	EXPECT(std::abs(markerDelta() - longest) <= slack);
	const int end = markerRow("B");
	EXPECT(eventCell(end, "Info").contains(QRegularExpression("^\\[[^]]* " + metric + "[] ]")));

	const auto isMarkedAt = [&](int row) {
		return !findMarker(cpuGraph(eventCell(row, "CPU").toInt()), exact).isNull();
	};
	const int start = markerRow("A");
	EXPECT(isMarkedAt(end) || isMarkedAt(start));
	screenshot("worst-" + metric);
}

SCENARIO()
{
	const QString trace = run == 1 ? "io-mix.dat" : "rt-before.dat";
	const QStringList metrics =
		run == 1 ? QStringList{"wakeup",	  "preempted", "running", "blocked",
				       "sleep",		  "cpu-busy",  "irq",	  "softirq",
				       "softirq-delay",	  "syscall",   "block",	  "workqueue",
				       "workqueue-delay", "marker"}
			 : QStringList{"timer", "timer-wakeup"};
	const QJsonDocument report =
		QJsonDocument::fromJson(kslatency({"report", "--format", "json", trace}));

	waitForTable();
	for (const QString &metric : metrics)
		jumpToWorstOf(metric,
			      report["metrics"][metric]["all"]["max"].toVariant().toLongLong());
}
