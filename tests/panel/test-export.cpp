// SPDX-License-Identifier: LGPL-2.1-only

#include "workbench.hpp"

#include <QProcess>
#include <QTemporaryDir>

namespace {

QByteArray report(const QStringList &options)
{
	QProcess command;
	command.start(KSLATENCY, QStringList{"report", rtBefore} + options);
	if (!command.waitForFinished() || command.exitCode() != 0)
		qFatal("%s", command.readAllStandardError().constData());
	return command.readAllStandardOutput();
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
