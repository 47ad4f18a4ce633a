// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so -i rt-before.dat -a rt-after.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractButton>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTableView>
#include <QtTest/QtTestWidgets>

namespace {

QModelIndex cell(const char *table, const QString &name, int column)
{
	const QAbstractItemModel *model = part<QTableView>(table)->model();
	return model->match(model->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly)
		.value(0)
		.siblingAtColumn(column);
}

} // namespace

SCENARIO()
{
	EXPECT(itemCount("recording") == 2);
	waitForTable();
	writeFile(
		"limits.json",
		R"({"schema": "kslatency-config/1", "budgets": ["wakeup[cyclictest].max < 5ms"]})");
	chooseFile("load-config", "limits.json");
	EXPECT(cell("table", "cyclictest-171", 0).data(Qt::DecorationRole).isValid());
	EXPECT(!cell("table", "ksoftirqd/1-29", 0).data(Qt::DecorationRole).isValid());
	EXPECT(part<QAbstractButton>("notes")->text().startsWith("1 budget broken"));
	part<QAbstractButton>("notes")->click();
	EXPECT_CONTAINS(part<QPlainTextEdit>("notes-text")->toPlainText(), "sensor-poll-167");
	screenshot("budget");
	part<QAbstractButton>("notes")->click();
	part("config-status")->parentWidget()->hide();

	trigger("compare");
	const auto figure = [](int column) {
		return cell("compare-table", "cyclictest (RT)", column);
	};
	EXPECT_CONTAINS(figure(1).data().toString(), "12.10 ms");
	EXPECT_CONTAINS(figure(3).data().toString(), "▼");

	auto *table = part<QTableView>("compare-table");
	table->scrollTo(figure(1));
	const QPoint before = table->visualRect(figure(1)).center();
	click(table->viewport(), before);
	QTest::mouseDClick(table->viewport(), Qt::LeftButton, {}, before);
	EXPECT(markerDelta() == 12097043);
	EXPECT(isInSight(taskGraph(171)));
	screenshot("compare");

	EXPECT(part("compare-blame")->isVisible());
	const QAbstractItemModel *blame = part<QTableView>("compare-blame")->model();
	EXPECT_CONTAINS(blame->index(0, 0).data().toString(), "sensor-poll");
	part<QTabWidget>("compare-tabs")->setCurrentIndex(1);
	screenshot("compare-histograms");

	const QSize size = window()->size();
	trigger("compare");
	waitForTable();
	EXPECT(window()->size() == size);
}
