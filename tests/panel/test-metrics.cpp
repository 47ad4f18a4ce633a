// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include "plugin/panel/widgets/segment-bar.hpp"

#include <QTabWidget>

namespace {

// Task 7 waits 10 ns for a CPU, runs 40, is blocked for 20 and asleep for 30.
constexpr const char *oneOfEach = "100 waking 7; 104 in 7; 114 out 7 D; 134 waking 7; 137 in 7;"
				  "147 out 7 S; 177 waking 7; 180 in 7; 200 out 7 S";

void showAllMetrics(const Workbench &bench)
{
	bench.find<QTabWidget>("detail-tabs")->setCurrentIndex(1);
	bench.settle();
}

bool showsColumn(const Workbench &bench, const char *view, const QString &title)
{
	const auto *table = bench.find<QTableView>(view);
	for (int column = 0; column < table->model()->columnCount(); column++)
		if (table->model()->headerData(column, Qt::Horizontal) == title)
			return !table->isColumnHidden(column) &&
			       table->columnViewportPosition(column) + table->columnWidth(column) <=
				       table->viewport()->width();
	return false;
}

} // namespace

class MetricsTest : public QObject {
	Q_OBJECT

private slots:
	void offersEveryMetricWithItsSummary()
	{
		const Workbench bench(ioMix);
		const ksl_analysis *analysis = bench.host.loaded.front()->analysis.get();
		const auto *chooser = bench.find<QComboBox>("metric");
		QVERIFY(chooser->count() > 10);
		for (int i = 0; i < chooser->count() - 1; i++) {
			const ksl_metric *metric = ksl_series_metric(
				ksl_analysis_series(analysis, static_cast<size_t>(i)));
			QVERIFY(chooser->itemData(i).toString().endsWith(metric->summary));
			bench.choose("metric", metric->name);
			QCOMPARE(bench.text("metric-summary"), metric->summary);
			QCOMPARE(bench.panel.width(), 450);
		}
	}

	void showsRowsThatAreNotTasks()
	{
		const Workbench bench(ioMix);
		bench.choose("metric", "syscall");
		QVERIFY(bench.column("table", "Syscall").contains("write"));
		QVERIFY(!showsColumn(bench, "table", "Priority"));
		QVERIFY(showsColumn(bench, "worst", "Syscall"));
		QVERIFY(showsColumn(bench, "worst", "Task"));
		const QString worstTask = bench.column("worst", "Task").first();

		bench.choose("grouping", "By task");
		QCOMPARE(bench.column("table", "Task").first(), worstTask);
		for (const char *title : {"task name", "CPU", "priority", "syscall"}) {
			bench.choose("grouping", QString("By ") + title);
			QCOMPARE(bench.column("table", "Max").first(),
				 bench.column("worst", "Duration").first());
		}
	}

	void givesAClickedTasksSamplesOfAnyMetric()
	{
		Workbench bench(ioMix);
		bench.choose("metric", "syscall");
		bench.type("filter", "write");
		bench.clickRow("table", 0);
		QCOMPARE(bench.selectedName(), "write");
		bench.trigger("jump-worst");
		const ksl_sample call = bench.host.shown.back();
		emit bench.host.taskClicked(bench.host.loaded.front(), call.pid, call.end);
		bench.settle();
		QStringList tasks = bench.column("worst", "Task");
		tasks.removeDuplicates();
		QCOMPARE(tasks, QStringList{QString("%1-%2").arg(call.task).arg(call.pid)});
		QCOMPARE(bench.find<QLineEdit>("filter")->text(), "write");
	}

	void showsAllMetricsOfATaskOnlyWhenInSight()
	{
		Workbench bench;
		bench.clickTask(171);
		QVERIFY(bench.column("all-metrics", "Metric").isEmpty());
		showAllMetrics(bench);
		QTRY_VERIFY(bench.column("all-metrics", "Metric").contains("timer-wakeup"));
		const auto row = bench.column("all-metrics", "Metric").indexOf("timer-wakeup");
		QCOMPARE(bench.column("all-metrics", "Count")[row], "1,445");
		QCOMPARE(bench.column("all-metrics", "Max")[row], "12.17 ms");

		bench.clickRow("all-metrics", static_cast<int>(row));
		QCOMPARE(bench.find<QComboBox>("metric")->currentText(), "timer-wakeup");
		QCOMPARE(bench.text("detail-title"), "cyclictest-171");
		QCOMPARE(bench.text("detail-max"), "12,174,611 ns");

		bench.clickTask(170);
		const auto *metrics = bench.find<QTableView>("all-metrics");
		QTRY_COMPARE(metrics->selectionModel()->selectedRows(1).value(0).data().toString(),
			     "1,500");
	}

	void showsMissedDeadlines()
	{
		Workbench bench;
		QVERIFY(!showsColumn(bench, "table", "Missed"));
		bench.choose("metric", "response");
		QVERIFY(showsColumn(bench, "table", "Missed"));
		QCOMPARE(bench.column("table", "Period").value(0), "2.000 ms");
		QCOMPARE(bench.column("table", "Missed").value(0), "36");
		QCOMPARE(bench.host.marking.thresholdOf(2000000), 2000001);
	}

	void dividesATasksTime()
	{
		Workbench bench("");
		bench.host.appendScript(oneOfEach);
		showAllMetrics(bench);
		bench.clickTask(7);
		auto *bar = bench.find<ksl::SegmentBar>("time-split");
		QTRY_COMPARE(bar->accessibleDescription(),
			     "running 40.0% (40 ns), waiting for a CPU 10.0% (10 ns), "
			     "blocked 20.0% (20 ns), asleep 30.0% (30 ns)");
		bench.settle();
		QTest::mouseClick(bar, Qt::LeftButton, {}, {bar->width() * 6 / 10, 5});
		QCOMPARE(bench.find<QComboBox>("metric")->currentText(), "blocked");

		bench.host.mark({{100, 114}});
		bench.choose("scope", "A to B");
		QTRY_VERIFY(bar->accessibleDescription().startsWith("running 71.4% (10 ns)"));
	}

	void asksForATaskWhereARowHasOneMetric()
	{
		const Workbench bench(ioMix);
		bench.choose("metric", "syscall");
		showAllMetrics(bench);
		QTRY_VERIFY(bench.column("all-metrics", "Metric").contains("block"));
		bench.clickRow("table", 0);
		QVERIFY(bench.column("all-metrics", "Metric").isEmpty());
		QVERIFY(bench.text("all-metrics-note").contains("Click a task"));
	}
};

QTEST_MAIN(MetricsTest)
#include "test-metrics.moc"
