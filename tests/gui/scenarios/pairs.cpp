// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so io-mix.dat
#include "tests/gui/driver/scenario.hpp"

#include <QSignalSpy>
#include <QtTest/QtTestWidgets>
#include <QtWidgets>

static QString field(const QString &name)
{
	return part<QLineEdit>(name)->text();
}

static QString listed()
{
	const QListWidgetItem *item = part<QListWidget>("pair-list")->item(0);
	return item ? item->text() : QString();
}

static void addByCompletion()
{
	trigger("edit-pairs");
	screenshot("pairs-empty");
	type("pair-start", "sync_f");
	const auto *offers = qobject_cast<QAbstractItemView *>(QApplication::activePopupWidget());
	EXPECT(offers && offers->model()->index(0, 0).data() == "ext4_sync_file_enter");
	EXPECT(offers->model()->index(0, 1).data() == "120");
	screenshot("pairs-completion");
	QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
	EXPECT(field("pair-name") == "ext4_sync_file");

	type("pair-name", "fsync");
	EXPECT(field("pair-option") == "--pair 'fsync: ext4_sync_file_enter(common_pid) -> "
				       "ext4_sync_file_exit(common_pid)'");
	press("pair-apply");
	EXPECT(listed() == "fsync\n120 samples");
	screenshot("pairs-added");
	press("pair-close");
}

static void editAndRemove()
{
	trigger("edit-pairs");
	part<QListWidget>("pair-list")->setCurrentRow(0);
	EXPECT(field("pair-end") == "ext4_sync_file_exit");

	type("pair-start-filter", "datasink == 7");
	EXPECT_CONTAINS(text("pair-message"), "datasync");
	EXPECT_CONTAINS(text("pair-place"), "<b>datasink</b>");
	EXPECT(!part("pair-start-filter")->styleSheet().isEmpty());
	EXPECT(!part("pair-apply")->isEnabled());
	screenshot("pairs-mistake");

	type("pair-start-filter", "datasync == 7");
	press("pair-apply");
	EXPECT(listed() == "fsync\n0 samples");
	EXPECT_CONTAINS(text("pair-note"), "120");
	screenshot("pairs-no-match");

	press("pair-remove");
	EXPECT(listed().isEmpty());
	EXPECT(part<QComboBox>("metric")->findText("fsync") < 0);
	press("pair-close");
	waitForTable();
}

static void addAnOffer()
{
	trigger("edit-pairs");
	EXPECT(part("pair-offers")->isVisible());
	auto *offers = part<QListWidget>("pair-offers");
	EXPECT(offers->count() == 4 && offers->item(3)->text() == "scsi\na SCSI command");
	offers->setCurrentRow(3);
	EXPECT(field("pair-end") == "scsi_dispatch_cmd_done");
	screenshot("pairs-offer");
	press("pair-apply");
	EXPECT(listed() == "scsi\n400 samples");
	EXPECT(offers->count() == 3);
	press("pair-close");
	EXPECT(part<QComboBox>("metric")->currentText() == "scsi");
}

SCENARIO()
{
	waitForTable();
	const auto *events = qobject_cast<QAbstractProxyModel *>(eventList()->model());
	const QSignalSpy reloads(events->sourceModel(), &QAbstractItemModel::modelReset);

	addByCompletion();
	EXPECT(part<QComboBox>("metric")->currentText() == "fsync");
	waitForTable();
	const qint64 longest = jumpToWorst();
	EXPECT(markerDelta() == longest);
	EXPECT_CONTAINS(eventCell(markerRow("A"), "Event"), "ext4_sync_file_enter");
	EXPECT_CONTAINS(eventCell(markerRow("B"), "Event"), "ext4_sync_file_exit");
	EXPECT_CONTAINS(eventCell(markerRow("B"), "Info"), " fsync] ");
	screenshot("pairs-worst");
	const auto *list = qobject_cast<QTableView *>(eventList());
	EXPECT(list->columnWidth(0) >= eventList()->sizeHintForColumn(0));

	editAndRemove();
	addAnOffer();
	EXPECT(reloads.isEmpty());
}
