// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so
#include "tests/gui/driver/scenario.hpp"

#include <QInputDialog>
#include <QMessageBox>
#include <QProcess>

SCENARIO()
{
	const int &errors = dismissErrors();

	// A sound trace.dat gets KernelShark's reader, whose wording expectWorstWakeup() knows.
	writeFile("trace.bin", readFile("rt-before.dat"));
	screenshot("empty");
	chooseFile("open-trace", "trace.bin");
	expectWorstWakeup();
	expectAsReported("trace.bin");

	// A bad file says why, and what was loaded stays.
	writeFile("garbage", "\x01\x02 no trace");
	chooseFile("Open Any Trace…", "garbage");
	EXPECT_CONTAINS(part<QMessageBox>("refusal")->text(), "not a trace in a known format");
	part<QMessageBox>("refusal")->close();
	expectWorstWakeup();
	EXPECT(errors == 0);

	chooseFile("Open Trace File", "garbage");
	EXPECT_CONTAINS(text("notice"), "not a trace in a known format");

	chooseFile("Open Trace Folder…", "lttng-scsi");
	expectAsReported("lttng-scsi");
	EXPECT(text("notice").isEmpty());

	writeFile("perf.dat", readFile("perf-sched.data"));
	chooseFile("Append Any Trace…", "perf.dat");
	EXPECT(itemCount("recording") == 2);
	choose("recording", 1);
	expectAsReported("perf.dat");

	EXPECT(QProcess::execute("bsdtar", {"czhf", "one.tgz", "trace.bin"}) == 0);
	chooseFile("Open Any Trace…", "one.tgz");
	expectAsReported("one.tgz");

	EXPECT(QProcess::execute("bsdtar", {"czhf", "two.tgz", "trace.bin", "perf.dat"}) == 0);
	chooseFile("Open Any Trace…", "two.tgz");
	auto *members = part<QInputDialog>("members");
	EXPECT(members->comboBoxItems() == QStringList({"perf.dat", "trace.bin"}));
	members->setTextValue("perf.dat");
	members->accept();
	expectAsReported("perf.dat");
}
