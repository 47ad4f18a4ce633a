// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include <QClipboard>
#include <QTabWidget>
#include <QTextBrowser>

namespace {

QString linesOf(const Workbench &bench, const char *name)
{
	return bench.find<QTextBrowser>(name)->toPlainText();
}

void clickLink(const Workbench &bench, const char *name, const QString &text)
{
	auto *lines = bench.find<QTextBrowser>(name);
	QTRY_VERIFY(lines->toPlainText().contains(text));
	QTextCursor cursor = lines->document()->find(text);
	cursor.setPosition(cursor.selectionEnd() - 1);
	lines->setTextCursor(cursor);
	QTest::mouseClick(lines->viewport(), Qt::LeftButton, {}, lines->cursorRect().center());
	bench.settle();
}

void explainWorst(Workbench &bench)
{
	bench.clickTask(171);
	bench.trigger("jump-worst");
	QTRY_VERIFY(bench.text("why-headline").contains("waited 12.10 ms"));
}

} // namespace

class ExplainTest : public QObject {
	Q_OBJECT

private slots:
	void comesForwardWhileASampleIsChosen()
	{
		Workbench bench;
		explainWorst(bench);
		QVERIFY(bench.find<QLabel>("why-headline")->isVisible());
		bench.trigger("next-worst");
		QTRY_VERIFY(bench.text("why-headline").contains("waited 11.97 ms"));
		bench.clickTask(167);
		QVERIFY(bench.find<QTableView>("worst")->isVisible());
	}

	void goesToAPartAndAWakerAndBack()
	{
		Workbench bench;
		explainWorst(bench);
		const size_t chosen = bench.host.marking.chosenSample;
		clickLink(bench, "why-lines", "sensor-poll-167");
		QCOMPARE(bench.host.places.size(), 1U);
		QCOMPARE(bench.host.places.back().pid, 167);
		QCOMPARE(bench.host.marking.chosenSample, chosen);

		clickLink(bench, "why-lines", "hrtimer_wakeup");
		QCOMPARE(bench.host.places.back().cpu, 1);
		QCOMPARE(bench.host.places.back().range.from, bench.host.shown.back().start);

		QVERIFY(bench.find<QToolButton>("why-back")->isVisible());
		bench.find<QToolButton>("why-back")->click();
		QCOMPARE(bench.host.shown.size(), 2U);
		QCOMPARE(bench.host.shown.back().end, worstEnd);
	}

	void explainsAnOpenWaitAndKeepsNamesAsText()
	{
		Workbench bench(QString{});
		bench.host.appendScript(
			"10 waking 7; 20 sched_switch prev_comm=idle prev_pid=0 prev_prio=120 prev_state=0 next_comm='<b>%1' next_pid=7 next_prio=120; 30 waking 8; 930 tick n=1");
		bench.settle();
		bench.find<QTabWidget>("detail-tabs")->setCurrentIndex(2);
		bench.settle();
		clickLink(bench, "why-lines", "t8-8");
		QTRY_VERIFY(bench.text("why-headline").contains("900 ns"));
		QVERIFY(linesOf(bench, "why-lines").contains("<b>%1-7"));
	}

	void unfoldsKernelStacks()
	{
		const QString trace = MORE_TRACES "/public/dat/x86_64-5.15-v7-zstd.dat";
		if (!QFile::exists(trace))
			QSKIP("needs the public traces");
		const Workbench bench(trace);
		bench.trigger("jump-worst");
		QTRY_VERIFY(linesOf(bench, "why-lines").contains("Kernel stack"));
		const QString folded = linesOf(bench, "why-lines");
		clickLink(bench, "why-lines", "Kernel stack");
		QVERIFY(linesOf(bench, "why-lines").count('\n') > folded.count('\n') + 2);
	}

	void blamesFromP99OrTheThreshold()
	{
		Workbench bench;
		bench.clickTask(171);
		bench.find<QTabWidget>("detail-tabs")->setCurrentIndex(3);
		QTRY_VERIFY(bench.text("blame-headline").startsWith("15 samples took 113.2 us"));
		bench.type("threshold", "5ms");
		QTRY_VERIFY(linesOf(bench, "blame-lines").contains("in 4 of 4"));
		clickLink(bench, "blame-lines", "sensor-poll-167");
		QCOMPARE(bench.host.places.size(), 1U);
		QCOMPARE(bench.host.places.back().pid, 167);

		bench.find<QToolButton>("blame-copy")->click();
		QVERIFY(QGuiApplication::clipboard()->text().startsWith(
			"Trace: rt-before.dat\nSamples: wakeup, cyclictest-171\nBlame for the 4 "));
		bench.type("threshold", "1s");
		QTRY_VERIFY(bench.text("blame-headline").startsWith("No sample took"));
	}
};

QTEST_MAIN(ExplainTest)
#include "test-explain.moc"
