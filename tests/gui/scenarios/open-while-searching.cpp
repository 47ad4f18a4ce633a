// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so -i rt-before.dat -a rt-after.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QTest>
#include <QTimer>

// From 100,000 rows on, KernelShark handles events while it searches them.
SCENARIO()
{
	EXPECT(itemCount("recording") == 2);
	const QWidget *list = eventList()->parentWidget();
	auto *field = list->findChild<QLineEdit *>();
	for (QComboBox *choice : list->findChildren<QComboBox *>())
		if (choice->findText("Info") >= 0)
			choice->setCurrentText("Info");

	bool refused = false;
	QTimer timer;
	QObject::connect(&timer, &QTimer::timeout, [&] {
		if (!field->isReadOnly())
			return;
		timer.stop();
		chooseFile("Open Any Trace…", "io-mix.dat");
		EXPECT_CONTAINS(part<QMessageBox>("refusal")->text(), "searching");
		part<QMessageBox>("refusal")->close();
		refused = true;
	});
	timer.start(0);
	field->setText("no such text");
	QTest::keyClick(field, Qt::Key_Return);
	EXPECT(refused);
	expectWorstWakeup();
}
