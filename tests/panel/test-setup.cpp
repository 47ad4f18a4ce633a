// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include <QDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
#include <QTemporaryDir>

namespace {

constexpr const char *jobPair = "job: job_begin(id) -> job_end(id)";
constexpr const char *tickPair = "tick: sched_switch(common_cpu) -> sched_switch(common_cpu)";
constexpr const char *jobs = "10 job_begin id=1; 35 job_end id=1; 40 job_other id=2";

// As the dialog does.
void addPair(Workbench &bench, const QString &text)
{
	bench.trigger("edit-pairs");
	auto *dialog = bench.panel.findChild<QDialog *>();
	QVERIFY(dialog && dialog->isVisible());
	bench.host.setPairs(bench.host.pairs() << text);
	QVERIFY(QMetaObject::invokeMethod(dialog, "pairChosen",
					  Q_ARG(QString, text.section(':', 0, 0))));
	bench.settle();
}

void useConfig(const Workbench &bench, const char *action, const QString &path)
{
	bench.find<QLabel>("config-status")->clear();
	bench.chooseFile(action, path);
	QTRY_VERIFY(!bench.text("config-status").isEmpty());
	bench.settle();
}

void saveExample(const QString &path)
{
	Workbench bench;
	bench.host.setPairs({tickPair});
	bench.settle();
	bench.type("threshold", "123456ns");
	useConfig(bench, "save-config", path);
}

} // namespace

class SetupTest : public QObject {
	Q_OBJECT

	QTemporaryDir folder;

private slots:
	void measuresAPairWithoutSchedulerEvents()
	{
		Workbench bench("");
		bench.host.appendScript(jobs);
		bench.settle();
		QVERIFY(bench.find<QPushButton>("edit-pairs-button")->isVisible());
		addPair(bench, jobPair);
		QCOMPARE(bench.find<QComboBox>("metric")->currentText(), "job");
		QCOMPARE(bench.text("detail-max"), "25 ns");

		addPair(bench, "none: job_begin(id) -> job_other(id)");
		QVERIFY(bench.find<QLabel>("table-note")->isVisible());
		QCOMPARE(bench.text("table-note"), ksl_series_note(bench.host.marking.series));
	}

	void offersPairsLastInTheChooser()
	{
		const Workbench bench;
		auto *chooser = bench.find<QComboBox>("metric");
		QTest::keyClick(chooser, Qt::Key_End);
		bench.settle();
		QVERIFY(!bench.panel.findChild<QDialog *>());
		chooser->setCurrentIndex(chooser->count() - 1);
		bench.settle();
		QVERIFY(bench.panel.findChild<QDialog *>());
		QCOMPARE(chooser->currentText(), "wakeup");
	}

	void keepsThePlaceInANewAnalysis()
	{
		Workbench bench;
		bench.host.append(ioMix);
		bench.choose("recording", "Trace 2: io-mix.dat");
		bench.choose("metric", "syscall");
		bench.clickRow("table", 2);
		const QString row = bench.selectedName(), max = bench.text("detail-max");
		const std::weak_ptr<const ksl::Recording> old = bench.host.loaded.back();
		bench.host.setPairs({tickPair});
		bench.settle();
		QTRY_VERIFY(old.expired());
		QCOMPARE(bench.find<QComboBox>("recording")->currentIndex(), 1);
		QCOMPARE(bench.selectedName(), row);
		QCOMPARE(bench.text("detail-max"), max);
	}

	void savesAndLoadsAConfig()
	{
		const QString path = folder.filePath("saved.json");
		saveExample(path);
		Workbench bench;
		bench.host.setPairs({jobPair});
		useConfig(bench, "load-config", path);
		QCOMPARE(bench.host.pairs(), (QStringList{jobPair, tickPair}));
		QCOMPARE(bench.host.marking.threshold, 123456);

		useConfig(bench, "save-config", path);
		QVERIFY(contents(path).contains(jobPair) && contents(path).contains(tickPair));
		bench.host.setPairs({jobPair});
		bench.type("threshold", "");
		useConfig(bench, "save-config", path);
		QVERIFY(contents(path).contains(jobPair));
		QVERIFY(!contents(path).contains(tickPair) && !contents(path).contains("wakeup"));
	}

	void changesNothingForABadConfig()
	{
		const QString path = folder.filePath("bad.json");
		saveExample(path);
		const QByteArray good = contents(path);
		QFile file(path);
		QVERIFY(file.open(QIODevice::WriteOnly));
		file.write(QByteArray(good).replace("->", "=>"));
		file.close();

		const Workbench bench;
		const int64_t threshold = bench.host.marking.threshold;
		useConfig(bench, "load-config", path);
		const auto line = good.left(good.indexOf("->")).count('\n') + 1;
		QVERIFY2(bench.text("config-status")
				 .contains(QRegularExpression(QString("(line |:)%1\\b").arg(line))),
			 qPrintable(bench.text("config-status")));
		QVERIFY(bench.host.pairs().isEmpty());
		QCOMPARE(bench.host.marking.threshold, threshold);
	}

	void neverSavesOverALoadedTrace()
	{
		const QString trace = folder.filePath("trace.dat");
		QVERIFY(QFile::copy(rtBefore, trace));
		Workbench bench;
		bench.host.unanalysed << trace;
		useConfig(bench, "save-config", trace);
		QVERIFY(bench.text("config-status").startsWith("Nothing was saved"));
		QVERIFY(contents(trace) == contents(rtBefore));
	}

	void startsFromTheEnvironment()
	{
		const QString path = folder.filePath("start.json");
		saveExample(path);
		const QByteArray own = "tick: sched_waking(pid) -> sched_waking(pid)";
		qputenv("KSLATENCY_CONFIG", QFile::encodeName(path));
		qputenv("KSLATENCY_PAIRS", own + "\r\n\nnonsense\n" + jobPair);
		const Workbench bench;
		qunsetenv("KSLATENCY_CONFIG");
		qunsetenv("KSLATENCY_PAIRS");
		QCOMPARE(bench.host.pairs(), (QStringList{own, jobPair}));
		QVERIFY(bench.text("config-status").contains("nonsense"));
		QCOMPARE(bench.find<QComboBox>("metric")->currentText(), "tick");
		bench.choose("metric", "wakeup");
		QCOMPARE(bench.host.marking.threshold, 123456);
	}

	void keepsTheCommandLinesSetupForOneRun()
	{
		Workbench().host.setPairs({tickPair});
		const QByteArray own = "TICK: sched_waking(pid) -> sched_waking(pid)";
		{
			qputenv("KSLATENCY_PAIRS", own);
			Workbench bench(rtBefore, Workbench::NextRun);
			qunsetenv("KSLATENCY_PAIRS");
			QCOMPARE(bench.host.pairs(), QStringList{own});
			bench.host.setPairs({own, jobPair});
		}
		QCOMPARE(Workbench(rtBefore, Workbench::NextRun).host.pairs(),
			 (QStringList{tickPair, jobPair}));
	}

	void remembersWhatEachWindowAdded()
	{
		Workbench first, second(rtBefore, Workbench::NextRun);
		first.host.setPairs({tickPair});
		second.host.setPairs({jobPair});
		QCOMPARE(Workbench(rtBefore, Workbench::NextRun).host.pairs(),
			 (QStringList{tickPair, jobPair}));
		first.host.setPairs({});
		QCOMPARE(Workbench(rtBefore, Workbench::NextRun).host.pairs(),
			 QStringList{jobPair});
	}

	void remembersChoicesButNoScopeOrFilter()
	{
		QStringList rows;
		{
			Workbench bench;
			bench.host.setPairs({tickPair});
			bench.choose("metric", "sleep");
			bench.choose("grouping", "By task name");
			bench.find<QToolButton>("realtime")->click();
			bench.find<QTableView>("table")->sortByColumn(0, Qt::AscendingOrder);
			bench.find<QTabWidget>("detail-tabs")->setCurrentIndex(1);
			bench.type("threshold", "1234567ns");
			rows = bench.column("table", "Task name");
			bench.choose("scope", "A to B");
			bench.type("filter", "cyclic");
			bench.chooseFile("export-csv", folder.filePath("rows.csv"));
		}
		const Workbench bench(rtBefore, Workbench::NextRun);
		QCOMPARE(bench.host.pairs(), QStringList{tickPair});
		QCOMPARE(bench.find<QComboBox>("metric")->currentText(), "sleep");
		QVERIFY(bench.find<QToolButton>("realtime")->isChecked());
		QVERIFY(rows.size() > 1);
		QCOMPARE(bench.column("table", "Task name"), rows);
		QCOMPARE(bench.find<QTabWidget>("detail-tabs")->currentIndex(), 1);
		QCOMPARE(bench.host.marking.threshold, 1234567);
		QCOMPARE(bench.find<QComboBox>("scope")->currentText(), "Whole trace");
		useConfig(bench, "save-config", "here.json");
		QVERIFY(QFile::exists(folder.filePath("here.json")));
	}

	void remembersTheLayout()
	{
		const auto drag = [](QWidget *widget, QPoint from, QPoint to) {
			QTest::mousePress(widget, Qt::LeftButton, {}, from);
			QMouseEvent move(QEvent::MouseMove, to, widget->mapToGlobal(to),
					 Qt::NoButton, Qt::LeftButton, {});
			QApplication::sendEvent(widget, &move);
			QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
		};
		int height = 0, width = 0;
		{
			const Workbench bench;
			const auto *table = bench.find<QTableView>("table");
			height = table->height() - 60;
			width = table->columnWidth(0) + 40;
			drag(bench.panel.findChild<QSplitter *>()->handle(1), {9, 2}, {9, -58});
			drag(table->horizontalHeader()->viewport(), {width - 41, 5},
			     {width - 1, 5});
			table->horizontalHeader()->moveSection(
				table->horizontalHeader()->visualIndex(5), 1);
		}
		const Workbench bench(rtBefore, Workbench::NextRun);
		const auto *table = bench.find<QTableView>("table");
		QVERIFY(qAbs(table->height() - height) <= 1);
		QCOMPARE(table->columnWidth(0), width);
		QCOMPARE(table->horizontalHeader()->logicalIndex(1), 5);
	}

	void saysWhenARememberedSwitchEmptiesTheTable()
	{
		Workbench().find<QToolButton>("realtime")->click();
		Workbench bench("", Workbench::NextRun);
		bench.host.appendScript("10 waking 7; 20 in 7");
		bench.settle();
		QVERIFY(bench.find<QLabel>("table-note")->isVisible());
		QVERIFY(bench.text("table-note").startsWith("RT only is on"));
		bench.find<QPushButton>("all-priorities")->click();
		bench.settle();
		QCOMPARE(bench.column("table", "Task"), QStringList{"t7-7"});
		QVERIFY(!bench.find<QToolButton>("realtime")->isChecked());
	}
};

QTEST_MAIN(SetupTest)
#include "test-setup.moc"
