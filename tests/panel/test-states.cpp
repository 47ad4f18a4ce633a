// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include "plugin/panel/icon.hpp"
#include "plugin/panel/model/controller.hpp"

#include <QClipboard>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QTextDocumentFragment>

class StatesTest : public QObject {
	Q_OBJECT

private slots:
	void offersToOpenATrace()
	{
		Workbench bench("");
		QVERIFY(!bench.find<QPushButton>("analyse-again")->isVisible());
		QVERIFY(bench.find<QPushButton>("open-trace")->isVisible());
		bench.find<QPushButton>("open-trace")->click();
		QCOMPARE(bench.host.timesAsked, 1);
	}

	void quietTextFollowsTheTheme()
	{
		const Workbench bench("");
		const QPalette light = QApplication::palette();
		const auto lightness = [&] {
			return bench.find<QLabel>("pair-notes")
				->palette()
				.windowText()
				.color()
				.lightness();
		};
		QCOMPARE(lightness(), 0);
		QApplication::setPalette(QPalette(Qt::black));
		QApplication::processEvents();
		const int inTheDark = lightness();
		QApplication::setPalette(light);
		QCOMPARE(inTheDark, 255);
	}

	void showsProgressAndCancels()
	{
		Workbench bench("");
		bench.host.unanalysed << rtBefore;
		emit bench.host.progressChanged(0.4);
		QCOMPARE(bench.text("message"), "Measuring latency…");
		QCOMPARE(bench.find<QProgressBar>("progress")->value(), 40);
		bench.find<QPushButton>("cancel")->click();
		QVERIFY(!bench.find<QProgressBar>("progress")->isVisible());
		QVERIFY(bench.find<QPushButton>("analyse-again")->isVisible());
		bench.find<QPushButton>("analyse-again")->click();
		QVERIFY(bench.find<QProgressBar>("progress")->isVisible());
	}

	void saysWhatToRecord()
	{
		Workbench bench("");
		bench.host.appendScript("10 gpu_job id=1; 20 gpu_job id=2");
		QVERIFY(bench.find<QLabel>("message")->isVisible());
		QVERIFY(bench.text("message").contains("no scheduler events"));
		bench.find<QPushButton>("copy-command")->click();
		QVERIFY(QApplication::clipboard()->text().startsWith("trace-cmd record -e "));
		QVERIFY(QApplication::clipboard()->text().contains("sched"));
	}

	void showsTheHostsNotice()
	{
		Workbench bench;
		emit bench.host.noticeChanged("Markers are off");
		QVERIFY(bench.find<QLabel>("notice")->isVisible());
		QCOMPARE(bench.text("notice"), "Markers are off");
		emit bench.host.noticeChanged({});
		QVERIFY(!bench.find<QLabel>("notice")->isVisible());
	}

	void tellsOfLostEvents()
	{
		const Workbench bench(TEST_TRACES "/lost-events.dat");
		auto *notes = bench.find<QToolButton>("notes");
		QCOMPARE(notes->text().replace("\n", " · "), "2,099 dropped · 12 gaps");
		notes->click();
		QVERIFY(bench.find<QPlainTextEdit>("notes-text")->isVisible());
		QVERIFY(bench.find<QPlainTextEdit>("notes-text")->toPlainText().contains("lost"));
	}

	void tellsOfAnOpenWaitThatIsLongerThanAnySample()
	{
		Workbench bench("");
		bench.host.appendScript("10 waking 7; 20 in 7; 30 waking 8; 930 out 7 S");
		bench.settle();
		QCOMPARE(bench.find<QToolButton>("notes")->text(), "1 still open (900 ns)");
		QVERIFY(bench.find<QPlainTextEdit>("notes-text")
				->toPlainText()
				.contains("t8-8, for at least 900 ns"));
	}

	void offersRecordingsOnlyWhenThereAreSeveral()
	{
		Workbench bench;
		QVERIFY(!bench.find<QComboBox>("recording")->isVisible());
		bench.host.append(EXAMPLE_TRACES "/rt-after.dat");
		QVERIFY(bench.find<QComboBox>("recording")->isVisible());
		const QString before = bench.text("detail-max");
		bench.choose("recording", "Trace 2: rt-after.dat");
		QVERIFY(bench.text("detail-max") != before);
		bench.clickTask(171);
		QCOMPARE(bench.find<QComboBox>("recording")->currentIndex(), 0);
		QCOMPARE(bench.text("detail-max"), "12,097,043 ns");
	}

	void letsGoOfAClosedTraceInMidQuery()
	{
		Workbench bench;
		const std::weak_ptr<const ksl::Recording> recording = bench.host.loaded.front();
		bench.trigger("jump-worst");
		bench.find<QComboBox>("metric")->setCurrentText("sleep");
		bench.host.closeAll();
		QTRY_VERIFY(recording.expired());
		QVERIFY(bench.find<QLabel>("message")->isVisible());
		bench.host.append(TEST_TRACES "/io-mix.dat");
		bench.settle();
		QCOMPARE(bench.find<QComboBox>("metric")->currentText(), "sleep");
		QVERIFY(!bench.column("table", "Task").isEmpty());
	}

	void keepsNamesAsText()
	{
		const Workbench bench(TEST_TRACES "/io-mix.dat");
		bench.type("filter", "<b>");
		bench.clickRow("table", 0);
		QVERIFY(bench.text("detail-title").contains("<b>"));
		QCOMPARE(bench.find<QLabel>("detail-title")->textFormat(), Qt::PlainText);
		bench.trigger("jump-worst");
		for (const char *view : {"table", "worst"}) {
			const QString tooltip = bench.find<QTableView>(view)
							->currentIndex()
							.data(Qt::ToolTipRole)
							.toString();
			QVERIFY(QTextDocumentFragment::fromHtml(tooltip).toPlainText().startsWith(
				bench.text("detail-title")));
		}
	}

	void goesSideBySideWhenWide()
	{
		Workbench bench;
		const auto *splitter = bench.panel.findChild<QSplitter *>();
		QCOMPARE(splitter->orientation(), Qt::Vertical);
		bench.panel.resize(1366, 300);
		bench.settle();
		QCOMPARE(splitter->orientation(), Qt::Horizontal);
	}

	void wrapsNotesThatAreTooLongForALine()
	{
		Workbench bench(TEST_TRACES "/lost-events.dat");
		QStringList problems;
		bench.panel.findChild<ksl::Controller *>()->setup.setBudgets(
			{{"wakeup.max < 1ns"}, problems});
		const auto *notes = bench.find<QToolButton>("notes");
		QTRY_VERIFY(notes->text().startsWith("1 budget broken"));
		// How much fits on a line depends on the fonts.
		for (int width = bench.panel.width(); width > 0 && !notes->text().contains('\n');
		     width -= 10) {
			bench.panel.resize(width, bench.panel.height());
			bench.settle();
		}
		QVERIFY(notes->text().contains('\n'));
		QTRY_VERIFY(notes->width() >= notes->sizeHint().width());
	}

	void hasALogo() { QVERIFY(!ksl::icon("kslatency").pixmap(32).isNull()); }
};

QTEST_MAIN(StatesTest)
#include "test-states.moc"
