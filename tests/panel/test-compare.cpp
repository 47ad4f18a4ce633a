// SPDX-License-Identifier: LGPL-2.1-only

#include "plugin/panel/compare/comparison.hpp"
#include "workbench.hpp"

#include <QPlainTextEdit>
#include <QPushButton>
#include <QTemporaryDir>

#include <numeric>

namespace {

constexpr const char *rtAfter = EXAMPLE_TRACES "/rt-after.dat";
constexpr const char *limit = "wakeup[cyclictest].max < 5ms";

QModelIndex changeCell(const Workbench &bench, const QString &name, int column)
{
	const auto row = static_cast<int>(bench.column("compare-table", "Name").indexOf(name));
	return bench.find<QTableView>("compare-table")->model()->index(row, column);
}

QString changeText(const Workbench &bench, const QString &name, int column)
{
	return changeCell(bench, name, column).data().toString();
}

QStringList markedRows(const Workbench &bench)
{
	const QAbstractItemModel *model = bench.find<QTableView>("table")->model();
	QStringList names;
	for (int row = 0; row < model->rowCount(); row++)
		if (const QModelIndex name = model->index(row, 0);
		    name.data(Qt::DecorationRole).isValid())
			names.append(name.data().toString());
	return names;
}

void applyRules(const Workbench &bench, const QString &rules)
{
	bench.find<QPlainTextEdit>("budget-rules")->setPlainText(rules);
	bench.find<QPushButton>("budget-apply")->click();
}

} // namespace

class CompareTest : public QObject {
	Q_OBJECT

private slots:
	void needsTwoTraces()
	{
		Workbench bench;
		const auto *compare = bench.find<QAction>("compare");
		QVERIFY(!compare->isEnabled() && compare->text().contains("Append"));
		bench.host.append(rtAfter);
		bench.trigger("compare");
		QTRY_COMPARE(bench.text("compare-title"), "All samples");
		const std::weak_ptr<const ksl::Recording> closed = bench.host.loaded.back();
		bench.host.closeAll();
		bench.host.append(rtBefore);
		QVERIFY(bench.find<QTableView>("table")->isVisible());
		QTRY_VERIFY(closed.expired());
	}

	void swapsAndJumps()
	{
		const QString name = "cyclictest (RT)";
		Workbench bench;
		bench.host.append(rtAfter);
		bench.trigger("compare");
		QTRY_COMPARE(changeText(bench, name, 1), "12.10 ms");
		QVERIFY(changeText(bench, name, 3).endsWith("▼"));
		bench.find<QToolButton>("compare-swap")->click();
		QTRY_COMPARE(changeText(bench, name, 2), "12.10 ms");
		QVERIFY(changeText(bench, name, 3).endsWith("▲"));

		auto *table = bench.find<QTableView>("compare-table");
		emit table->doubleClicked(changeCell(bench, name, 1));
		QCOMPARE(bench.find<QComboBox>("recording")->currentIndex(), 1);
		QVERIFY(bench.host.shown.at(0).duration < 5000000);
		emit table->doubleClicked(changeCell(bench, name, 0));
		QCOMPARE(bench.host.shown.at(1).end, worstEnd);

		bench.find<QToolButton>("compare-realtime")->click();
		QTRY_COMPARE(changeText(bench, name, 2), "12.10 ms");
		QVERIFY(!changeCell(bench, "cyclictest", 0).isValid());
	}

	void marksNewRowsAndFewSamples()
	{
		Workbench bench("");
		bench.host.appendScript("10 waking 7; 20 in 7; 30 waking 8; 35 in 8");
		bench.host.appendScript("10 waking 7; 40 in 7; 50 waking 9; 55 in 9");
		bench.trigger("compare");
		QTRY_COMPARE(changeText(bench, "t7", 3), "+200% ▲");
		QCOMPARE(changeText(bench, "t8", 3), "gone");
		QCOMPARE(changeText(bench, "t9", 3), "new");
		QCOMPARE(changeText(bench, "t7", 4), "~10 ns");
		QVERIFY(changeCell(bench, "t7", 4)
				.data(Qt::ToolTipRole)
				.toString()
				.contains("too few"));
	}

	void saysWhichRunLacksTheMetric()
	{
		Workbench bench;
		bench.host.appendScript("10 job_begin id=1");
		bench.trigger("compare");
		QTRY_VERIFY(bench.text("compare-notes").contains("wakeup is missing in script: "));
	}

	void aPairWithoutItsEventsIsMissing()
	{
		FakeHost host;
		host.setPairs({"job: job_begin(id) -> job_end(id)"});
		host.appendScript("10 job_begin id=1\n20 job_end id=1");
		host.append(rtBefore);
		ksl::Job job;
		const auto comparison =
			ksl::queryComparison({host.loaded[0], host.loaded[1]}, "job", false, job);
		QCOMPARE(comparison->lineCount(), 0);
		QVERIFY(comparison->refusal.startsWith("job is missing in rt-before.dat: "));
	}

	void histogramsHoldTheSamplesOfTheirLine()
	{
		FakeHost host;
		host.append(rtBefore);
		host.append(rtAfter);
		ksl::Job job;
		const auto comparison = ksl::queryComparison({host.loaded[0], host.loaded[1]},
							     "wakeup", false, job);
		QVERIFY(comparison->lineCount() > 5);
		for (int line = 0; line < comparison->lineCount(); line++) {
			for (const ksl::Distribution &run :
			     ksl::queryDistributions(*comparison, line)) {
				const auto &counts = run.histogram.counts;
				QCOMPARE(std::accumulate(std::begin(counts), std::end(counts),
							 uint64_t{}),
					 run.stats.count);
			}
		}
	}

	void marksRemembersAndSavesBudgets()
	{
		{
			const Workbench bench;
			bench.trigger("edit-budgets");
			applyRules(bench, QString(limit) + "\nnonsense");
			QVERIFY(bench.text("budget-errors").contains("nonsense"));
			QVERIFY(markedRows(bench).isEmpty());
			applyRules(bench, QString("\n") + limit + " \n");
			QCOMPARE(markedRows(bench),
				 (QStringList{"cyclictest-171", "cyclictest-166"}));
			QTRY_VERIFY(bench.find<QToolButton>("notes")->text().startsWith(
				"1 budget broken"));
		}
		const QTemporaryDir folder;
		const QString path = folder.filePath("limits.json");
		const Workbench bench(rtBefore, Workbench::NextRun);
		QCOMPARE(markedRows(bench).size(), 2);
		bench.chooseFile("save-config", path);
		QTRY_VERIFY(bench.text("config-status").startsWith("Saved"));
		QVERIFY(contents(path).contains(limit));

		bench.trigger("edit-budgets");
		applyRules(bench, "wakeup[cyclictest].max < 1ms\nwakeup[ksoftirqd/1].max < 5ms");
		bench.chooseFile("load-config", path);
		QTRY_VERIFY(bench.text("config-status").startsWith("Loaded"));
		QCOMPARE(markedRows(bench),
			 (QStringList{"ksoftirqd/1-29", "cyclictest-171", "cyclictest-166"}));
		bench.chooseFile("save-config", path);
		QTRY_VERIFY(contents(path).contains("ksoftirqd"));
		QVERIFY(!contents(path).contains("1ms"));
		bench.choose("metric", "sleep");
		QVERIFY(markedRows(bench).isEmpty());
	}

	void givesTheVerdictsOfCheck()
	{
		const Workbench bench;
		const auto *notes = bench.find<QToolButton>("notes");
		const auto *details = bench.find<QPlainTextEdit>("notes-text");
		bench.type("filter", "no such row");
		bench.trigger("edit-budgets");
		applyRules(
			bench,
			"wakeup.p99 < 100us\nwakeup[cyclictset].max < 5ms\nirq.max < 1s\nwakeup.max < +10%");
		QTRY_VERIFY(notes->text()
				    .replace("\n", " · ")
				    .startsWith("1 budget broken · 1 budget unproven"));
		QVERIFY(details->toPlainText().contains("p99 308.5 us"));
		QVERIFY(details->toPlainText().contains("did you mean cyclictest?"));
		QVERIFY(details->toPlainText().contains("3 budgets: 1 broken, 1 unproven, 1 held"));
	}

	void leavesTheWindowsHeightAlone()
	{
		Workbench bench;
		bench.host.append(ioMix);
		bench.trigger("compare");
		bench.panel.resize(bench.panel.width(), 1);
		bench.trigger("compare");
		QCOMPARE(bench.panel.height(), bench.panel.minimumSizeHint().height());
	}
};

QTEST_MAIN(CompareTest)
#include "test-compare.moc"
