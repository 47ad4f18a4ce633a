// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include "plugin/panel/severity.hpp"

namespace {

// The pixel of a colour that lies furthest in a direction.
QPoint outermost(QWidget *plot, const QColor &color, const QPoint &direction)
{
	const QImage image = plot->grab().toImage();
	std::optional<QPoint> best;
	for (int y = 0; y < image.height(); y++)
		for (int x = 0; x < image.width(); x++)
			if (image.pixelColor(x, y) == color &&
			    (!best || QPoint::dotProduct(QPoint(x, y) - *best, direction) > 0))
				best = QPoint(x, y);
	return best.value_or(QPoint());
}

} // namespace

class DetailsTest : public QObject {
	Q_OBJECT

private slots:
	void showsAClickedTask()
	{
		Workbench bench;
		QCOMPARE(bench.text("detail-title"), "All samples");
		bench.clickTask(171);
		QCOMPARE(bench.text("detail-title"), "cyclictest-171");
		QCOMPARE(bench.text("detail-min"), "9,294 ns");
		QCOMPARE(bench.text("detail-max"), "12,097,043 ns");
		QCOMPARE(bench.selectedName(), "cyclictest-171");
		bench.trigger("show-all");
		QCOMPARE(bench.text("detail-title"), "All samples");
		QCOMPARE(bench.selectedName(), "");
	}

	void showsAClickedRowUnderEachMetric()
	{
		const Workbench bench;
		bench.clickRow(
			"table",
			static_cast<int>(bench.column("table", "Task").indexOf("cyclictest-171")));
		QCOMPARE(bench.text("detail-max"), "12,097,043 ns");
		bench.choose("metric", "running");
		QCOMPARE(bench.selectedName(), "cyclictest-171");
		QCOMPARE(bench.text("detail-title"), "cyclictest-171");
		QVERIFY(bench.text("detail-max") != "12,097,043 ns");
	}

	void showsATaskWhereRowsAreNotTasks()
	{
		Workbench bench;
		bench.choose("grouping", "By CPU");
		bench.clickTask(171);
		QCOMPARE(bench.text("detail-max"), "12,097,043 ns");
	}

	void revealsAFilteredTask()
	{
		Workbench bench;
		bench.type("filter", "sensor");
		bench.clickTask(171);
		QCOMPARE(bench.find<QLineEdit>("filter")->text(), "");
		QCOMPARE(bench.selectedName(), "cyclictest-171");
	}

	void saysWhenATaskHasNoSamples()
	{
		Workbench bench;
		bench.host.scrollTo({0, 1});
		bench.choose("scope", "Visible range");
		bench.clickTask(171);
		QCOMPARE(bench.text("detail-title"), "cyclictest-171");
		QCOMPARE(bench.text("detail-subtitle"), "No wakeup samples in this range");
		QVERIFY(!bench.find<QAction>("jump-worst")->isEnabled());
	}

	void jumpsToTheWorstOfATaskThatWasJustClicked()
	{
		Workbench bench;
		emit bench.host.taskClicked(bench.host.loaded.front(), 171, worstEnd);
		bench.trigger("jump-worst");
		QCOMPARE(bench.host.shown.size(), 1U);
		QCOMPARE(bench.host.shown.back().end, worstEnd);
		QCOMPARE(bench.host.marking.chosenSample, bench.host.shown.back().index);
	}

	void stepsThroughAListThatHoldsStill_data()
	{
		QTest::addColumn<QString>("scope");
		for (const char *scope : {"Whole trace", "Visible range", "A to B"})
			QTest::newRow(scope) << scope;
	}

	void stepsThroughAListThatHoldsStill()
	{
		QFETCH(QString, scope);
		Workbench bench;
		bench.host.scrollTo(secondOfWorst);
		bench.host.mark(secondOfWorst);
		bench.choose("scope", scope);
		bench.clickTask(171);
		const QStringList ends = bench.column("worst", "Ended at");

		for (const char *step :
		     {"next-worst", "next-worst", "next-worst", "previous-worst"})
			bench.trigger(step);
		bench.clickRow("worst", 0);
		bench.clickRow("worst", 0);
		QStringList visited;
		for (const ksl_sample &sample : bench.host.shown)
			visited.append(
				ksl_format_time(sample.end, KSL_UNIT_NS, KSL_MICROSECONDS).text);
		QCOMPARE(visited,
			 (QStringList{ends[0], ends[1], ends[2], ends[1], ends[0], ends[0]}));
		QCOMPARE(bench.column("worst", "Ended at"), ends);
		QVERIFY(!bench.find<QAction>("previous-worst")->isEnabled());
	}

	void followsTheViewAgainOnceTheUserLeaves()
	{
		Workbench bench;
		bench.host.scrollTo(secondOfWorst);
		bench.choose("scope", "Visible range");
		bench.trigger("jump-worst");
		bench.host.scrollTo({13000000000, 16000000000});
		bench.settle();
		QCOMPARE(bench.text("scope-note"),
			 "Samples that end from 13.000000000 to 16.000000000");
	}

	void choosesTheWorstSampleInEitherPlot()
	{
		Workbench bench;
		bench.clickTask(171);
		bench.type("threshold", "1ms");
		const QColor severe = ksl::severityColor(10, 1);
		for (const auto &[name, direction] :
		     {std::pair("timeline", QPoint(0, -1)), std::pair("histogram", QPoint(1, 0))}) {
			auto *plot = bench.find<QWidget>(name);
			bench.host.shown.clear();
			QTest::mouseClick(plot, Qt::LeftButton, {},
					  outermost(plot, severe, direction) - direction);
			QCOMPARE(bench.host.shown.size(), 1U);
			QCOMPARE(bench.host.shown.back().end, worstEnd);
		}
	}

	void choosesAClickedMarker()
	{
		Workbench bench;
		const ksl_series *wakeups = bench.host.marking.series;
		const ksl_sample sample =
			ksl_series_sample(wakeups, ksl_series_seek(wakeups, worstEnd));
		emit bench.host.sampleClicked(bench.host.loaded.front(), sample);
		bench.settle();
		QCOMPARE(bench.text("detail-title"), "cyclictest-171");
		QCOMPARE(bench.host.shown.size(), 1U);
		QCOMPARE(bench.find<QTableView>("worst")->currentIndex().row(), 0);
	}

	void marksFromTheP99UntilToldOtherwise()
	{
		Workbench bench;
		ksl_table *table = ksl_table_new(bench.host.marking.series, nullptr, KSL_BY_ROW);
		const int64_t p99 = ksl_table_all(table)->percentiles.p99;
		ksl_table_free(table);
		QCOMPARE(bench.host.marking.threshold, p99);

		bench.host.scrollTo(secondOfWorst);
		bench.choose("scope", "Visible range");
		bench.choose("metric", "sleep");
		QCOMPARE(ksl_series_metric(bench.host.marking.series)->name, "sleep");
		bench.choose("metric", "wakeup");
		QCOMPARE(bench.host.marking.threshold, p99);

		bench.type("threshold", "200us");
		QCOMPARE(bench.host.marking.threshold, 200000);
		for (const char *bad : {"soon", "5 ticks"}) {
			bench.type("threshold", bad);
			QCOMPARE(bench.host.marking.threshold, 200000);
			QVERIFY(bench.text("status").startsWith("The threshold stays"));
		}
		bench.type("threshold", "");
		QCOMPARE(bench.host.marking.threshold, p99);
	}

	void showsTimesWithTheHostsOffset()
	{
		Workbench bench;
		bench.clickTask(171);
		QCOMPARE(bench.column("worst", "Ended at").first(), "14.211838");
		bench.host.offset = 2000000000;
		bench.host.scrollTo(secondOfWorst);
		bench.settle();
		QCOMPARE(bench.column("worst", "Ended at").first(), "16.211838");
	}

	void endsOnTheLastOfOverlappingJumps()
	{
		Workbench bench;
		bench.host.duringJump = [&] { bench.find<QAction>("next-worst")->trigger(); };
		bench.trigger("jump-worst");
		QCOMPARE(bench.host.shown.size(), 2U);
		QCOMPARE(bench.host.shown.back().index, bench.host.marking.chosenSample);
		QVERIFY(bench.host.shown.back().duration < bench.host.shown.front().duration);
	}

	void takesAThresholdOfZero()
	{
		const Workbench bench;
		bench.type("threshold", "0");
		QCOMPARE(bench.find<QLineEdit>("threshold")->text(), "0 ns");
		QCOMPARE(bench.host.marking.threshold, 1);
	}

	void clearsAnotherTracesOutdatedMarkers()
	{
		Workbench bench;
		bench.host.append(ioMix);
		bench.choose("recording", "Trace 2: io-mix.dat");
		QVERIFY(bench.host.isMarked[rtBefore]);
		bench.choose("metric", "sleep");
		QVERIFY(!bench.host.isMarked[rtBefore]);
		QVERIFY(bench.host.isMarked[ioMix]);
	}
};

QTEST_MAIN(DetailsTest)
#include "test-details.moc"
