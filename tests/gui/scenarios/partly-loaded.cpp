// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so mixed-pages.dat
// kernelshark mixed-pages.dat
// kernelshark -p ./plugin-kslatency.so
#include "tests/gui/driver/scenario.hpp"

#include <QApplication>
#include <QPushButton>
#include <QTimer>

// With several streams KernelShark asks for which, after the file dialog.
static void addPluginToAllStreams()
{
	QTimer timer;

	QObject::connect(&timer, &QTimer::timeout, [] {
		QWidget *dialog = QApplication::activeModalWidget();
		if (!dialog || !dialog->inherits("KsWidgetsLib::KsCheckBoxDialog"))
			return;
		for (QPushButton *button : dialog->findChildren<QPushButton *>())
			if (button->text() == "Apply")
				button->click();
	});
	timer.start(50);
	chooseFile("Add plugins", "plugin-kslatency.so");
}

// KernelShark's reader loads only a part of a file whose buffers have pages of different sizes.
SCENARIO()
{
	const QString file = "mixed-pages.dat";

	if (run == 2)
		addPluginToAllStreams();
	if (run == 3) {
		chooseFile("Open Any Trace…", file);
		expectAsReported(file);
		chooseFile("Open Trace File", file);
	}

	const QByteArray report = kslatency({"report", "--format", "json", file});

	waitForTable();
	EXPECT(exportJson() == report);
	reload();
	EXPECT(exportJson() == report);
	EXPECT(jumpToWorst() > 0);
	screenshot("partly-loaded");
}
