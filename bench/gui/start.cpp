// SPDX-License-Identifier: LGPL-2.1-only

// From the command to the first answer, for bench/gui/run. KernelShark alone is not given a trace
// that needs a window.
// $ KSL_STARTED=$EPOCHREALTIME kslatency view "$KSL_TRACE"
// $ [[ -e windowed ]] || set -- "$KSL_TRACE"; KSL_STARTED=$EPOCHREALTIME kernelshark "$@"
#include "bench/gui/figures.hpp"
#include "bench/gui/watchdog.hpp"
#include "tests/gui/driver/scenario.hpp"

#include <QAction>
#include <QFile>
#include <QProcess>
#include <QTest>

namespace {

double sinceStart()
{
	return milliseconds(CLOCK_REALTIME) -
	       qEnvironmentVariable("KSL_STARTED").replace(',', '.').toDouble() * 1e3;
}

double timeOf(const std::function<void()> &act)
{
	const double began = milliseconds(CLOCK_MONOTONIC);
	act();
	QCoreApplication::processEvents();
	return milliseconds(CLOCK_MONOTONIC) - began;
}

void awaitTable()
{
	while (rowNames().isEmpty())
		QTest::qWait(5);
}

void timeWhole(const char *side, const QString &trace)
{
	QCoreApplication::processEvents(); // paints
	print(side, "command to graphs and table, ms", sinceStart());
	print(side, "the same, CPU ms of all threads", milliseconds(CLOCK_PROCESS_CPUTIME_ID));
	print(side, "peak memory then, MB", peakMegabytes());
	chooseFile("Open Trace File", trace);
	if (findPart("table"))
		waitForTable();
	print(side, "peak memory after a second open, MB", peakMegabytes());
}

void stepWindow()
{
	const bool hasEarlier = part("window-bar")->actions().first()->isEnabled();
	trigger(hasEarlier ? "Earlier" : "Later");
}

void timeWindows(const QString &trace)
{
	const double jump = timeOf([] {
		trigger("jump-worst");
		EXPECT(markerDelta() >= 0);
	});
	print("window", "command to the worst sample, ms", sinceStart());
	print("window", "of that, the jump with its graphs, ms", jump);
	Watchdog().watch([] {});
	print("window", "move the window, ms", timeOf(stepWindow));
	print("window", "peak memory, MB", peakMegabytes());
	screenshot("window");

	QProcess explain;
	explain.setStandardOutputFile(QProcess::nullDevice());
	print("window", "kslatency explain, ms", timeOf([&] {
		      explain.start("./kslatency", {"explain", trace});
		      explain.waitForFinished(-1);
	      }));
	EXPECT(explain.exitCode() == 0);
}

} // namespace

SCENARIO()
{
	const QString trace = qEnvironmentVariable("KSL_TRACE");

	if (run == 1)
		awaitTable();
	if (run == 1 && !text("window-text").isEmpty()) {
		writeFile("windowed", {});
		timeWindows(trace);
	} else if (!QFile::exists("windowed")) {
		timeWhole(run == 1 ? "with" : "without", trace);
	}
}
