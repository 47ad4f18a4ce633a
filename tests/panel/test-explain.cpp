// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include "plugin/panel/budgets/budgets.hpp"
#include "plugin/panel/compare/comparison.hpp"
#include "plugin/panel/explain/causes.hpp"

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

constexpr const char *inversion = TEST_TRACES "/planted/inversion.dat";
// The worst cycle of control-142.
constexpr ksl::TimeRange worstCycle{16633524472, 16667709677};

void explainWorstCycle(const Workbench &bench)
{
	bench.choose("metric", "marker");
	bench.trigger("jump-worst");
	QTRY_VERIFY(bench.text("why-headline").contains("34.19 ms"));
}

bool comeInOrder(const QString &text, const QStringList &parts)
{
	qsizetype place = 0;
	for (const QString &part : parts)
		if (place = text.indexOf(part, static_cast<int>(place)); place < 0)
			return false;
	return true;
}

// Task 7 waits from 10 ns on, while 8 and 9 take turns of 10 ns.
QByteArray waitBehindTurns(int turns)
{
	QByteArray script = "5 in 8; 10 waking 7";
	for (int turn = 1; turn < turns; turn++)
		script += ";" + QByteArray::number(10 + 10 * turn) +
			  (turn % 2 ? " switch 8 R 9" : " switch 9 R 8");
	return script + ";" + QByteArray::number(10 + 10 * turns) +
	       (turns % 2 ? " switch 8 R 7" : " switch 9 R 7");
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

	void leadsWithTheRootCause()
	{
		const Workbench bench(inversion);
		explainWorstCycle(bench);
		QVERIFY(bench.text("why-headline").contains("video-144"));
		QVERIFY(comeInOrder(linesOf(bench, "why-lines"),
				    {"Priority inversion", "26.94 ms", "video-144", "Critical path",
				     "16.54 ms", "logger-143 waits", "As the task saw it",
				     "woken by logger-143", "Smaller causes", "local_timer"}));
		QCOMPARE(bench.host.drawn->sample.end, worstCycle.to);

		bench.find<QTabWidget>("detail-tabs")->setCurrentIndex(3);
		QTRY_VERIFY(
			comeInOrder(linesOf(bench, "blame-lines"),
				    {"video-144", "As the tasks saw it", "woken by logger-143"}));
	}

	void saysWhatAStepWasInside()
	{
		const Workbench bench(inversion);
		explainWorstCycle(bench);
		clickLink(bench, "why-lines", "List all");
		QVERIFY(linesOf(bench, "why-lines")
				.contains("control-142 (RT 80) running · in cycle"));
	}

	void pagesThroughALongPath()
	{
		Workbench bench(QString{});
		bench.host.appendScript(waitBehindTurns(250));
		bench.settle();
		bench.trigger("jump-worst");
		QTRY_VERIFY(linesOf(bench, "why-lines").contains("The longest of 250 steps"));
		QCOMPARE(linesOf(bench, "why-lines").count("t7-7 waits"), 3);
		clickLink(bench, "why-lines", "List all");
		QCOMPARE(linesOf(bench, "why-lines").count("t7-7 waits"), 100);
		clickLink(bench, "why-lines", "Later steps");
		clickLink(bench, "why-lines", "Later steps");
		QVERIFY(linesOf(bench, "why-lines").contains("Steps 201 to 250 of 250"));
		QCOMPARE(linesOf(bench, "why-lines").count("t7-7 waits"), 50);
		clickLink(bench, "why-lines", "Earlier steps");
		QVERIFY(linesOf(bench, "why-lines").contains("Steps 101 to 200 of 250"));
	}

	void findsTheLongStepsAmongAMillion()
	{
		std::vector<ksl_path_step> path(1000000);
		ksl_explanation explanation{};
		int64_t &time = explanation.sample.duration;
		for (size_t i = 0; i < path.size(); i++) {
			path[i].start = time;
			path[i].end = time += i == 7 ? 50000 : i == 999999 ? 90000 : 1;
		}
		explanation.path = path.data();
		explanation.step_count = path.size();
		QCOMPARE(ksl::longSteps(explanation), (std::vector<size_t>{7, 999999}));
	}

	void keepsTheSampleWhileTheUserReadsAStep()
	{
		Workbench bench(inversion);
		explainWorstCycle(bench);
		const ksl::TimeRange step{worstCycle.from + 1000000, worstCycle.from + 2000000};
		emit bench.host.stepClicked({step, 144, 1});
		emit bench.host.taskClicked(bench.host.loaded.front(), 144, step.from);
		bench.settle();
		QVERIFY(bench.find<QToolButton>("why-back")->isVisible());
		QVERIFY(bench.text("why-headline").contains("34.19 ms"));

		emit bench.host.taskClicked(bench.host.loaded.front(), 144, worstCycle.to + 1);
		bench.settle();
		QCOMPARE(bench.text("detail-title"), "video-144");
		QVERIFY(!bench.host.drawn);
	}

	void explainsATaskBetweenTheMarkers()
	{
		Workbench bench(inversion);
		bench.trigger("explain-span");
		QVERIFY(bench.text("status").startsWith("Set both markers"));
		bench.host.mark({{worstCycle.to, worstCycle.to}});
		bench.trigger("explain-span");
		QVERIFY(bench.text("status").contains("at the same time"));
		bench.host.mark(worstCycle);
		bench.trigger("explain-span");
		QVERIFY(bench.text("status").startsWith("Choose a task"));
		bench.host.markedPid = 99999;
		bench.trigger("explain-span");
		QVERIFY(bench.text("status").startsWith("Task 99999 cannot be explained"));

		bench.clickTask(142);
		bench.trigger("explain-span");
		QTRY_VERIFY(bench.text("why-headline").contains("video-144"));
		QVERIFY(bench.text("why-headline").startsWith("control-142"));
		QCOMPARE(bench.text("why-note"), "From 16.633524 to 16.667710");
		QCOMPARE(bench.text("status"), "");
		QVERIFY(bench.host.shown.empty()); // which would move the markers

		bench.find<QTabWidget>("detail-tabs")->setCurrentIndex(3);
		QTRY_VERIFY(bench.text("blame-headline").contains("control-142, for the 34.19 ms"));
		QVERIFY(linesOf(bench, "blame-lines").contains("26.94 ms"));
	}

	void jumpsToTheWorstOfTheFilteredRows()
	{
		const Workbench bench;
		for (const char *action : {"jump-worst", "next-worst"}) {
			bench.trigger("show-all");
			bench.find<QLineEdit>("filter")->setText("");
			bench.find<QLineEdit>("filter")->setText("cyclictest");
			bench.trigger(action);
			QCOMPARE(bench.selectedName(), "cyclictest-171");
			QCOMPARE(bench.host.shown.back().end, worstEnd);
		}
		bench.type("filter", "sensor");
		bench.trigger("jump-worst");
		QCOMPARE(bench.host.shown.back().pid, 167);
		bench.type("filter", "nobody");
		bench.trigger("jump-worst");
		QCOMPARE(bench.host.shown.size(), 3U);
		QVERIFY(bench.text("status").startsWith("No row matches the filter"));
	}

	void getsTheRoomThatTheTableDoesNotNeed()
	{
		const Workbench bench;
		const auto *table = bench.find<QTableView>("table");
		const int usual = table->height();
		bench.type("filter", "cyclictest-171");
		QTRY_VERIFY(table->viewport()->height() < 2 * table->rowHeight(0));
		QVERIFY(table->viewport()->height() >= table->rowHeight(0));
		bench.type("filter", "");
		QTRY_COMPARE(table->height(), usual);
	}

	void blamesByKernelFunction()
	{
		const Workbench bench(TEST_TRACES "/planted/reclaim.dat");
		bench.choose("metric", "blocked");
		bench.find<QTabWidget>("detail-tabs")->setCurrentIndex(3);
		QTRY_VERIFY(bench.text("blame-headline").contains(" in all"));
		QVERIFY(!linesOf(bench, "blame-lines").contains("folio_wait_bit_common"));
		bench.find<QToolButton>("blame-by-function")->click();
		QTRY_VERIFY(comeInOrder(linesOf(bench, "blame-lines"),
					{"folio_wait_bit_common", "Root causes"}));
	}

	void stopsQueriesThatAreCancelled()
	{
		Workbench bench(QString{});
		bench.host.appendScript(waitBehindTurns(50000));
		bench.settle();
		ksl::Details details;
		details.subject.recording = bench.host.loaded.front();
		details.subject.series = ksl::findSeries(*details.subject.recording, "wakeup");
		const ksl_sample sample = ksl_series_sample(details.subject.series, 0);

		std::atomic<bool> begun{false};
		QString why, blame, spanBlame, comparison;
		QStringList problems;
		const ksl::Budgets budgets({"wakeup.max < 1ns"}, problems);
		ksl::Verdicts verdicts;
		{
			ksl::Worker worker; // cancels as it ends, as when the user quits
			worker.start([&](ksl::Job &job) {
				begun = true;
				while (!job.isCancelled())
					std::this_thread::yield();
				why = ksl::queryExplanation(details.subject.recording, sample, job)
					      .text;
				blame = ksl::queryBlame(details, 0, KSL_BLAME_BY_WAKER, job).text;
				const ksl::RecordingPtr &run = details.subject.recording;
				spanBlame =
					ksl::querySpanBlame(run, sample, KSL_BLAME_BY_WAKER, job)
						.text;
				comparison = ksl::queryComparison({run, run}, "wakeup", false, job)
						     ->refusal;
				verdicts = budgets.check(details.subject, job);
			});
			QTRY_VERIFY(begun);
		}
		QCOMPARE(why, "cancelled");
		QCOMPARE(blame, "cancelled");
		QCOMPARE(spanBlame, "cancelled");
		QCOMPARE(comparison, "cancelled");
		QCOMPARE(verdicts.counts.broken, 0U);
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
