// SPDX-License-Identifier: LGPL-2.1-only

// Works the Latency panel.
#include "tests/gui/driver/scenario.hpp"

#include <QComboBox>
#include <QCoreApplication>
#include <QFile>
#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>
#include <QtTest/QtTestWidgets>

namespace gui {

QObject *findPart(const QString &name)
{
	return window()->findChild<QObject *>(name);
}

QString text(const QString &name)
{
	const auto *label = part<QLabel>(name);
	return label->isVisible() ? label->text() : QString();
}

int itemCount(const QString &comboBox)
{
	return part<QComboBox>(comboBox)->count();
}

void choose(const QString &comboBox, int index)
{
	EXPECT(index < itemCount(comboBox));
	part<QComboBox>(comboBox)->setCurrentIndex(index);
}

void choose(const QString &comboBox, const QString &item)
{
	const auto *box = part<QComboBox>(comboBox);
	EXPECT(box->findText(item) >= 0);
	choose(comboBox, box->findText(item));
}

QStringList rowNames()
{
	const auto *table = part<QTableView>("table");
	QStringList names;
	for (int row = 0; table->isVisible() && row < table->model()->rowCount(); row++)
		names << table->model()->index(row, 0).data().toString();
	return names;
}

void waitForTable()
{
	// News of a load takes a queued call and then a timer.
	for (int pass = 0; pass < 3; pass++)
		QCoreApplication::processEvents();
	EXPECT(!part("progress")->isVisible() && !rowNames().isEmpty());
}

void clickRow(const QString &name)
{
	auto *table = part<QTableView>("table");
	EXPECT(rowNames().contains(name));
	const QModelIndex index =
		table->model()->index(static_cast<int>(rowNames().indexOf(name)), 0);
	table->scrollTo(index);
	click(table->viewport(), table->visualRect(index).center());
	EXPECT_CONTAINS(text("detail-title"), name);
}

QByteArray exportJson()
{
	const QString path = "export.json";
	waitForTable();
	QFile::remove(path);
	chooseFile("export-json", path);
	EXPECT(QFile::exists(path));
	return readFile(path);
}

void type(const QString &field, const QString &keys)
{
	auto *edit = part<QLineEdit>(field);
	edit->setFocus();
	edit->selectAll();
	QTest::keyClicks(edit, keys);
}

void press(const QString &button)
{
	EXPECT(part<QPushButton>(button)->isEnabled());
	part<QPushButton>(button)->click();
}

void addPair(const QString &pair)
{
	trigger("edit-pairs");
	type("pair-text", pair);
	press("pair-apply");
	press("pair-close");
	EXPECT(part<QComboBox>("metric")->currentText() == pair.section(':', 0, 0));
	waitForTable();
}

qint64 jumpToWorst()
{
	clickRow(rowNames().first());
	const qint64 longest = text("detail-max").remove(',').section(' ', 0, 0).toLongLong();
	trigger("jump-worst");
	return longest;
}

void expectAsReported(const QString &file)
{
	EXPECT_CONTAINS(part<QComboBox>("recording")->currentText(), file);
	const QByteArray report = kslatency({"report", "--format", "json", file});
	EXPECT(exportJson() == report);

	const QJsonValue metric = QJsonDocument::fromJson(
		report)["metrics"][part<QComboBox>("metric")->currentText()];
	const qint64 longest = jumpToWorst();
	EXPECT(longest > 0 && longest == metric["rows"][0]["max"].toVariant().toLongLong());
	EXPECT(markerDelta() == longest);
}

void expectWorstWakeup(int streamId)
{
	waitForTable();
	clickRow("cyclictest-171");
	EXPECT_CONTAINS(text("detail-min"), "9,294 ns");
	EXPECT_CONTAINS(text("detail-max"), "12,097,043 ns");

	trigger("jump-worst");
	EXPECT(markerDelta() == 12097043);
	EXPECT(isInSight(taskGraph(171, streamId)));

	const int wake = markerRow("A"), switchIn = markerRow("B");
	EXPECT_CONTAINS(eventCell(wake, "Event"), "sched/sched_waking");
	EXPECT_CONTAINS(eventCell(wake, "Info"), "pid=171 ");
	EXPECT_CONTAINS(eventCell(switchIn, "Event"), "sched/sched_switch");
	EXPECT_CONTAINS(eventCell(switchIn, "Info"), "==> cyclictest:171 ");
	EXPECT_CONTAINS(eventCell(switchIn, "Info"), "[12.10 ms wakeup] ");
}

} // namespace gui
