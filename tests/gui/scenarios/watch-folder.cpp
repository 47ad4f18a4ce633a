// SPDX-License-Identifier: LGPL-2.1-only

// clang-format off
// $ fill() { mkdir "$1" && (cd "$1" && ../make-run ../rt-before.dat "${@:2}"); }; fill run wakeup 4 0 && fill live wakeup 0 0 && fill hang 'nap: sched_switch(prev_pid) -> sched_waking(pid)' 0 1 && cp -r run two && kslatency view run/
// $ kslatency view live/summary.json
// $ kslatency view hang
// clang-format on
#include "tests/gui/driver/scenario.hpp"

#include <QComboBox>
#include <QFile>
#include <QRegularExpression>
#include <QTabWidget>
#include <QTableView>
#include <QTest>

namespace {

QString cellOf(const char *view, int row, int column)
{
	return part<QTableView>(view)->model()->index(row, column).data().toString();
}

void clickClip(int rank)
{
	auto *clips = part<QTableView>("clips");
	click(clips->viewport(), clips->visualRect(clips->model()->index(rank, 1)).center());
}

QString clipTab()
{
	return part<QTabWidget>("run-tabs")->tabText(1);
}

void expectSpikeOfClip(int rank)
{
	EXPECT_CONTAINS(clipTab(), QString("Clip %1 only").arg(rank + 1));
	EXPECT(qAbs(static_cast<double>(markerDelta()) / 1e6 -
		    cellOf("clips", rank, 1).section(' ', 0, 0).toDouble()) < 0.006);
	EXPECT_CONTAINS(text("clip-cause"), cellOf("clips", rank, 1));
	EXPECT(cellOf("clips", rank, 3).startsWith("sensor-poll-167"));
}

void browseFinishedRun()
{
	EXPECT_CONTAINS(text("clips-title"), "4 clips");
	expectSpikeOfClip(0);
	QString totals = text("run-totals");
	EXPECT_CONTAINS(totals, "6,077 samples");
	EXPECT(part<QComboBox>("run-metric")->currentText() == "wakeup");
	EXPECT(cellOf("run-table", 0, 0) == "ksoftirqd/1" &&
	       cellOf("run-table", 0, 2) == "15.30 ms");
	EXPECT(cellOf("clips", 0, 1) == "15.30 ms" && cellOf("clips", 0, 2) == "ksoftirqd/1-29");
	screenshot("whole-run");

	clickClip(2);
	expectSpikeOfClip(2);
	EXPECT(text("run-totals") == totals);
	part<QTabWidget>("run-tabs")->setCurrentIndex(1);
	EXPECT_CONTAINS(text("detail-title"), cellOf("clips", 2, 2));
	screenshot("clip");
	part<QTabWidget>("run-tabs")->setCurrentIndex(0);

	QFile::remove("run/worst-2.dat");
	clickClip(1);
	EXPECT_CONTAINS(text("clip-problem"), "worst-2.dat is missing");
	QFile::link("../two/worst-2.dat", "run/worst-2.dat");
	clickClip(1);
	EXPECT_CONTAINS(text("clip-problem"), "worst-2.dat leads out of the folder");
	writeFile("run/summary.json",
		  readFile("run/summary.json").replace("worst-4.dat", "../two/worst-4.dat"));
	clickClip(3);
	EXPECT_CONTAINS(text("clip-problem"), "../two/worst-4.dat leads out of the folder");
	expectSpikeOfClip(2);
	screenshot("missing-clips");
}

void publish(const QString &from, const QString &file, const QString &as)
{
	writeFile("live/new", readFile(from + '/' + file));
	QFile::remove("live/" + as);
	QFile::rename("live/new", "live/" + as);
}

void followLiveRun()
{
	EXPECT_CONTAINS(text("clips-title"), "no clips");
	EXPECT_CONTAINS(text("run-totals"), "6,077 samples");
	screenshot("no-clips");

	// At first the second worst is the worst so far.
	publish("two", "worst-2.dat", "worst-1.dat");
	writeFile("live/summary.json", readFile("two/summary.json")
					       .replace("worst-1.dat", "later.dat")
					       .replace("worst-2.dat", "worst-1.dat"));
	expectSpikeOfClip(1);

	for (const char *file : {"worst-1.dat", "worst-2.dat", "summary.json"})
		publish("two", file, file);
	clickClip(0);
	expectSpikeOfClip(0);

	QFile::remove("live/summary.json");
	EXPECT_CONTAINS(text("run-problem"), "summary.json");
	EXPECT_CONTAINS(text("run-totals"), "6,077 samples");
}

void changeClip(const QString &key, const QString &value)
{
	QString summary = QString::fromUtf8(readFile("hang/summary.json"));
	const auto clips = summary.lastIndexOf("\"clips\"");
	const QRegularExpressionMatch old =
		QRegularExpression('"' + key + "\": *([^,\n]*)").match(summary, clips);
	writeFile("hang/summary.json",
		  summary.replace(old.capturedStart(1), old.capturedLength(1), value).toUtf8());
}

void followHang()
{
	EXPECT_CONTAINS(cellOf("clips", 0, 1), "≥ 3.236 s");
	EXPECT(markerDelta() == 3235536432);
	EXPECT(part<QComboBox>("metric")->currentText() == "nap");

	// It ends long after its clip does.
	changeClip("open", "false");
	changeClip("end", "\"22.953744\"");
	EXPECT(cellOf("clips", 0, 1) == "10.00 s");
	clickClip(0);
	QTest::qWait(500); // it is loaded again, which takes the markers away
	EXPECT(markerDelta() == 3235536432 && text("status").isEmpty());

	changeClip("start", "\"2.953744\"");
	EXPECT(cellOf("clips", 0, 1) == "20.00 s");
	clickClip(0);
	EXPECT_CONTAINS(text("status"), "lacks the start");
	EXPECT(isInSight(taskGraph(168)));
	screenshot("later-part");
}

} // namespace

SCENARIO()
{
	if (run == 1) {
		browseFinishedRun();
	} else if (run == 2) {
		followLiveRun();
	} else {
		followHang();
	}
}
