// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include "plugin/panel/model/controller.hpp"
#include "plugin/panel/model/files.hpp"

#include <QDir>
#include <QPlainTextEdit>
#include <QProcess>
#include <QProgressBar>
#include <QPushButton>
#include <QSemaphore>
#include <QTemporaryDir>

namespace {

QByteArray outputOf(const QStringList &arguments, int status)
{
	QProcess command;
	command.start(KSLATENCY, arguments);
	if (!command.waitForFinished() || command.exitCode() != status)
		qFatal("%s", command.readAllStandardError().constData());
	return command.readAllStandardOutput();
}

QByteArray report(const QStringList &options)
{
	return outputOf(QStringList{"report", rtBefore} + options, 0);
}

void exportTo(const Workbench &bench, const QString &format, const QString &path)
{
	bench.chooseFile(qPrintable("export-" + format), path);
	QTRY_VERIFY(!bench.text("status").startsWith("Writing"));
}

} // namespace

class ExportTest : public QObject {
	Q_OBJECT

private slots:
	void equalsTheCommandLine_data()
	{
		QTest::addColumn<QString>("format");
		QTest::newRow("json") << "json";
		QTest::newRow("csv") << "csv";
		QTest::newRow("html") << "html";
	}

	void equalsTheCommandLine()
	{
		QFETCH(QString, format);
		const QTemporaryDir folder;
		Workbench bench;
		bench.clickTask(171);
		exportTo(bench, format, folder.filePath("whole"));
		QCOMPARE(contents(folder.filePath("whole." + format)),
			 report({"--format", format}));

		bench.host.mark(secondOfWorst);
		bench.choose("scope", "A to B");
		bench.choose("grouping", "By task name");
		bench.find<QToolButton>("realtime")->click();
		exportTo(bench, format, folder.filePath("part"));
		QCOMPARE(contents(folder.filePath("part." + format)),
			 report({"--format", format, "--from", "14", "--to", "15", "--rt", "--by",
				 "name"}));
	}

	void judgesAndComparesAsTheCommandLine()
	{
		const QString rtAfter = EXAMPLE_TRACES "/rt-after.dat";
		const QString rule = "wakeup[cyclictest].max < 1ms";
		const QTemporaryDir folder;
		Workbench bench;
		QVERIFY(!bench.find<QAction>("export-xml")->isEnabled());
		bench.trigger("edit-budgets");
		bench.find<QPlainTextEdit>("budget-rules")->setPlainText(rule);
		bench.find<QPushButton>("budget-apply")->click();
		exportTo(bench, "xml", folder.filePath("check.xml"));
		QCOMPARE(contents(folder.filePath("check.xml")),
			 outputOf({"check", rtBefore, "-b", rule, "-f", "junit"}, 1));

		bench.host.append(rtAfter);
		bench.trigger("compare");
		for (const QString suffix : {"html", "xml"}) {
			const QString path = folder.filePath("panel." + suffix);
			const QString expected = folder.filePath("command." + suffix);
			bench.chooseFile(qPrintable("compare-export-" + suffix), path);
			QTRY_VERIFY(QFile::exists(path));
			outputOf({"compare", rtBefore, rtAfter, "-b", rule, "-o", expected}, 1);
			QCOMPARE(contents(path), contents(expected));
		}
	}

	void followsTheGroupingThatIsShown()
	{
		const QTemporaryDir folder;
		const Workbench bench;
		bench.choose("metric", "irq");
		bench.choose("grouping", "By task");
		bench.choose("metric", "wakeup");
		exportTo(bench, "csv", folder.filePath("rows.csv"));
		QCOMPARE(contents(folder.filePath("rows.csv")), report({"--format", "csv"}));
	}

	void savesTheClipThatTheCommandWrites()
	{
		const QTemporaryDir folder;
		Workbench bench;
		QVERIFY(!bench.find<QAction>("export-clip")->isEnabled());
		bench.clickTask(171);
		bench.trigger("jump-worst");
		exportTo(bench, "clip", folder.filePath("panel.dat"));
		QCOMPARE(QProcess::execute(KSLATENCY, {"clip", rtBefore, "-t", "171", "-o",
						       folder.filePath("command.dat")}),
			 0);
		QVERIFY(contents(folder.filePath("panel.dat")) ==
			contents(folder.filePath("command.dat")));
	}

	void showsProgressAndCancels()
	{
		const QTemporaryDir folder;
		const QString path = folder.filePath("old.csv");
		QSemaphore mayGoOn; // outlives the panel's worker
		const Workbench bench;
		exportTo(bench, "csv", path);
		const QByteArray old = contents(path);

		// This one does not look at the callback's answer, like work that is about to end.
		ksl::Exports &exports = bench.panel.findChild<ksl::Controller *>()->exports;
		exports.start(path, {}, [&](FILE *stream, auto progress, ksl_error *) {
			fputs("half", stream);
			progress.callback(0.5, progress.context);
			return mayGoOn.tryAcquire(1, 10000);
		});
		bench.chooseFile("export-json", folder.filePath("queued.json"));
		const auto *bar = bench.find<QProgressBar>("export-progress");
		QTRY_VERIFY(bar->isVisible() && bar->value() == 50);

		bench.find<QPushButton>("export-cancel")->click();
		QVERIFY(!bar->isVisible());
		QVERIFY(bench.text("status").contains("cancelled"));
		mayGoOn.release();
		exportTo(bench, "json", folder.filePath("later.json"));
		QCOMPARE(contents(path), old);
		QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden),
			 (QStringList{"later.json", "old.csv"}));
	}

	void aCancelledReportStops()
	{
		const Workbench bench;
		const auto write = ksl::reportContent(
			bench.panel.findChild<ksl::Controller *>()->subject(), KSL_FORMAT_JSON);
		const std::unique_ptr<FILE, int (*)(FILE *)> file(tmpfile(), fclose);
		ksl_error error{};
		QVERIFY(!write(file.get(),
			       {[](double done, void *) { return done < 0.7; }, nullptr}, &error));
		QCOMPARE(error.message, "cancelled");
	}

	void neverWritesOverALoadedTrace()
	{
		const QTemporaryDir folder;
		const QString other = folder.filePath("other.dat");
		QVERIFY(QFile::copy(rtBefore, other));
		Workbench bench;
		bench.host.append(other);
		exportTo(bench, "json", other);
		QVERIFY(bench.text("status").startsWith("Nothing was exported"));
		QVERIFY(contents(other) == contents(rtBefore));
	}
};

QTEST_MAIN(ExportTest)
#include "test-export.moc"
