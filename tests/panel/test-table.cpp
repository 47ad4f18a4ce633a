// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include <QHeaderView>

#include <algorithm>

namespace {

QList<qint64> durations(const QStringList &cells)
{
	QList<qint64> values;
	for (const QString &cell : cells) {
		int64_t value = 0;
		ksl_unit unit = KSL_UNIT_NS;
		ksl_error error{};
		if (!ksl_parse_duration(qPrintable(cell), &value, &unit, &error))
			qFatal("%s", error.message);
		values.append(value);
	}
	return values;
}

void clickHeader(const Workbench &bench, const QString &title)
{
	auto *table = bench.find<QTableView>("table");
	QHeaderView *header = table->horizontalHeader();
	for (int section = 0; section < header->count(); section++) {
		if (table->model()->headerData(section, Qt::Horizontal) != title)
			continue;
		table->scrollTo(table->model()->index(0, section));
		const int x =
			header->sectionViewportPosition(section) + header->sectionSize(section) / 2;
		QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
				  {x, header->height() / 2});
	}
	bench.settle();
}

} // namespace

class TableTest : public QObject {
	Q_OBJECT

private slots:
	void opensOnWakeupsWorstFirst()
	{
		const Workbench bench;
		QCOMPARE(bench.find<QComboBox>("metric")->currentText(), "wakeup");
		const QList<qint64> maxima = durations(bench.column("table", "Max"));
		QVERIFY(maxima.size() > 10);
		QVERIFY(std::is_sorted(maxima.rbegin(), maxima.rend()));

		const auto row = bench.column("table", "Task").indexOf("cyclictest-171");
		QCOMPARE(bench.column("table", "Priority").value(row), "RT 80");
		QCOMPARE(bench.column("table", "Min").value(row), "9.294 us");
		QCOMPARE(bench.column("table", "Max").value(row), "12.10 ms");
	}

	void sortsBothWays_data()
	{
		QTest::addColumn<QString>("title");
		for (const char *title : {"p99", "Avg", "p50", "Min", "Total"})
			QTest::newRow(title) << title;
	}

	void sortsBothWays()
	{
		QFETCH(QString, title);
		const Workbench bench;
		clickHeader(bench, title);
		QList<qint64> values = durations(bench.column("table", title));
		QVERIFY(values.first() > values.last());
		QVERIFY(std::is_sorted(values.rbegin(), values.rend()));
		clickHeader(bench, title);
		values = durations(bench.column("table", title));
		QVERIFY(std::is_sorted(values.begin(), values.end()));
	}

	void sortingKeepsTheSelectedRow()
	{
		Workbench bench;
		bench.clickTask(171);
		clickHeader(bench, "Task");
		QCOMPARE(bench.selectedName(), "cyclictest-171");
		QCOMPARE(bench.text("detail-title"), "cyclictest-171");
	}

	void filtersByNameOrPidInAnyCase()
	{
		const Workbench bench;
		bench.type("filter", " CYCLICtest-171 ");
		QCOMPARE(bench.column("table", "Task"), QStringList{"cyclictest-171"});
		bench.type("filter", "170");
		QCOMPARE(bench.column("table", "Task"), QStringList{"cyclictest-170"});
		bench.type("filter", "no such task");
		QVERIFY(bench.column("table", "Task").isEmpty());
	}

	void keepsOnlyRealTimeTasks()
	{
		const Workbench bench;
		QVERIFY(!bench.column("table", "Priority").filter("nice").isEmpty());
		bench.find<QToolButton>("realtime")->click();
		bench.settle();
		QVERIFY(bench.column("table", "Priority").filter("nice").isEmpty());
		QVERIFY(bench.column("table", "Task").contains("cyclictest-171"));
	}

	void groups()
	{
		const Workbench bench;
		bench.choose("grouping", "By task name");
		QCOMPARE(bench.column("table", "Task name").count("cyclictest"), 1);
		bench.choose("grouping", "By CPU");
		QCOMPARE(bench.column("table", "CPU").size(), 2);
		bench.clickRow("table", 1);
		QCOMPARE(bench.column("worst", "Duration").first(),
			 bench.column("table", "Max")[1]);
		bench.choose("grouping", "By task");
		QCOMPARE(bench.text("detail-title"), "All samples");
	}

	void followsTheVisibleRange()
	{
		Workbench bench;
		bench.clickTask(171);
		bench.host.scrollTo(secondOfWorst);
		bench.choose("scope", "Visible range");
		QCOMPARE(bench.text("detail-max"), "12,097,043 ns");

		// Of many quick moves, the last one counts.
		for (int64_t end = worstEnd + 20; end >= worstEnd; end--)
			bench.host.scrollTo({worstEnd, end});
		bench.settle();
		QCOMPARE(bench.column("table", "Task"), QStringList{"cyclictest-171"});
		QCOMPARE(bench.text("detail-min"), "12,097,043 ns");
	}

	void saysHowToSetTheMarkers()
	{
		Workbench bench;
		bench.choose("scope", "A to B");
		QVERIFY(bench.text("scope-note").startsWith("Set both markers"));
		bench.host.mark({{worstEnd, worstEnd}});
		bench.settle();
		QCOMPARE(bench.text("scope-note"),
			 "Samples that end from 14.211838347 to 14.211838347");
		QCOMPARE(bench.column("table", "Count"), QStringList{"1"});
	}

	void theNewestChoiceWins()
	{
		const Workbench bench;
		const QStringList wakeups = bench.column("table", "Total");
		auto *metric = bench.find<QComboBox>("metric");
		for (const char *name : {"sleep", "running", "cpu-busy", "wakeup"})
			metric->setCurrentText(name);
		bench.settle();
		QCOMPARE(bench.column("table", "Total"), wakeups);
	}

	void holdsAHundredThousandRows()
	{
		QString script;
		for (qint64 pid = 1; pid <= 100000; pid++) {
			const qint64 woken = pid * 1000000;
			script += QString("%1 waking %3; %2 in %3; %2 out %3 S\n")
					  .arg(woken)
					  .arg(woken + pid)
					  .arg(pid);
		}
		Workbench bench("");
		bench.host.appendScript(script.toUtf8());
		bench.settle();
		QCOMPARE(bench.find<QTableView>("table")->model()->rowCount(), 100000);
		QCOMPARE(bench.find<QLineEdit>("threshold")->placeholderText(), "p99.9: 99.90 us");
		bench.clickTask(5);
		QCOMPARE(bench.selectedName(), "t5-5");
		QCOMPARE(bench.text("detail-max"), "5 ns");
	}

	void showsTheMaximumWithoutScrolling()
	{
		Workbench bench;
		bench.panel.resize(430, 600);
		bench.settle();
		QCOMPARE(bench.panel.size(), QSize(430, 600));
		const auto *table = bench.find<QTableView>("table");
		for (int column = 0; column < 3; column++)
			QVERIFY(table->columnViewportPosition(column) +
					table->columnWidth(column) <=
				table->viewport()->width());
	}
};

QTEST_MAIN(TableTest)
#include "test-table.moc"
