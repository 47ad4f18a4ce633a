// SPDX-License-Identifier: LGPL-2.1-only

// The scenario behind bench/gui/run. The run without the plugin is second, so that it can give its
// graphs the width that the panel left them.
// kernelshark -p ./plugin-kslatency.so
// kernelshark
#include "bench/gui/figures.hpp"
#include "bench/gui/watchdog.hpp"
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QHeaderView>
#include <QJsonDocument>
#include <QJsonObject>
#include <QOpenGLWidget>
#include <QTabWidget>
#include <QTableView>
#include <QtTest/QtTestWidgets>

#include <algorithm>

namespace {

constexpr int paints = 11;
constexpr int patienceMilliseconds = 300;
constexpr int zoomPixels = 40;
constexpr int visibleRange = 1, blameTab = 3;

void time(const QString &name, const std::function<void()> &act)
{
	const Watchdog::Timing timing = Watchdog().watch(act);
	print("action", name, timing.results, timing.painting, timing.stall);
}

void settle(const std::function<void()> &act)
{
	Watchdog().watch(act);
}

// From the moment that KernelShark shows its progress bar.
class LoadClock : public QObject {
public:
	double elapsed() const { return milliseconds(CLOCK_MONOTONIC) - began_; }

private:
	bool eventFilter(QObject *receiver, QEvent *event) override
	{
		if (event->type() == QEvent::Show &&
		    receiver->inherits("KsWidgetsLib::KsProgressBar"))
			began_ = milliseconds(CLOCK_MONOTONIC);
		return false;
	}

	double began_ = 0;
};

void load(const char *side, const QString &trace)
{
	LoadClock clock;
	QCoreApplication::instance()->installEventFilter(&clock);
	const double cpu = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
	chooseFile("Open Trace File", trace);
	print(side, "load, ms", clock.elapsed());
	print(side, "load, CPU ms of all threads", milliseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu);
}

// The CPU time of all threads, since a software renderer has its own.
void timePaint(const char *side, const QString &name)
{
	auto *widget = qobject_cast<QOpenGLWidget *>(graphs());
	std::vector<double> times(paints);
	for (double &taken : times) {
		const double began = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
		widget->grabFramebuffer();
		taken = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - began;
	}
	std::sort(times.begin(), times.end());
	print(side, "repaint, " + name + ", CPU ms", times[paints / 2]);
}

void zoomIn(QPoint at)
{
	drag(graphs(), at, at + QPoint(zoomPixels, 0));
}

void timePaints(bool withPlugin, const QStringList &metrics)
{
	for (const QString zoom : {"whole trace", "zoomed", "zoomed twice"}) {
		for (const QString &metric : metrics) {
			if (withPlugin)
				settle([&] { choose("metric", metric); });
			timePaint(withPlugin ? "with" : "without", metric + ", " + zoom);
		}
		settle([] { zoomIn(graphs()->rect().center()); });
	}
}

// The one that the panel opens with, and the one with the most samples.
QStringList metricsToTime(const QString &trace)
{
	const QJsonObject all =
		QJsonDocument::fromJson(kslatency({"report", "--format", "json", trace}))["metrics"]
			.toObject();
	const auto count = [&](const QString &name) {
		return all[name]["all"]["count"].toDouble();
	};
	const QStringList names = all.keys();
	QStringList metrics{part<QComboBox>("metric")->currentText(),
			    *std::max_element(names.begin(), names.end(),
					      [&](const QString &a, const QString &b) {
						      return count(a) < count(b);
					      })};
	metrics.removeDuplicates();
	return metrics;
}

void zoomOutFully()
{
	for (QAbstractButton *button : window()->findChildren<QAbstractButton *>())
		if (button->text() == "- -")
			return button->click();
	fail("KernelShark has no button to zoom out fully");
}

void timeQueries(const QString &metric)
{
	auto *table = part<QTableView>("table");
	auto *tabs = part<QTabWidget>("detail-tabs");
	const int tab = tabs->currentIndex();

	settle(zoomOutFully);
	time("change to " + metric, [&] { choose("metric", metric); });
	const QHeaderView *header = table->horizontalHeader();
	const int column = header->sortIndicatorSection();
	const Qt::SortOrder order = header->sortIndicatorOrder();
	time("sort, " + metric, [&] { table->sortByColumn(0, Qt::AscendingOrder); });
	settle([&] { table->sortByColumn(column, order); });
	time("choose a task, " + metric, [&] { table->selectRow(0); });
	time("blame, " + metric, [&] { tabs->setCurrentIndex(blameTab); });
	settle([&] {
		tabs->setCurrentIndex(tab);
		table->clearSelection();
		choose("scope", visibleRange);
	});
	time("new range, " + metric, [] {
		const QRect area = graphs()->rect();
		drag(graphs(), area.center() - QPoint(area.width() / 4, 0),
		     area.center() + QPoint(area.width() / 3, 0));
	});
	settle([] { choose("scope", 0); });
}

void timeActions(const QStringList &metrics)
{
	std::for_each(metrics.rbegin(), metrics.rend(), timeQueries);
	time("first jump and explanation", [] { trigger("jump-worst"); });
	time("second jump and explanation", [] { trigger("jump-worst"); });
	time("open the pairs dialog", [] { trigger("edit-pairs"); });
	settle([] { type("pair-text", qEnvironmentVariable("KSL_PAIR")); });
	time("add a pair", [] { press("pair-apply"); });

	settle([] { type("pair-text", "other-" + qEnvironmentVariable("KSL_PAIR")); });
	press("pair-apply");
	QTest::qWait(patienceMilliseconds);
	if (part("progress")->isVisible())
		time("cancel an analysis", [] { press("cancel"); });
	press("pair-close");
}

} // namespace

SCENARIO()
{
	const QString trace = qEnvironmentVariable("KSL_TRACE");

	if (run == 1) {
		load("with", trace);
		time("fill the table after the load", [] {});
		waitForTable();
		print("with", "peak memory, MB", peakMegabytes());
		const QStringList metrics = metricsToTime(trace);
		writeFile("metrics", metrics.join('\n').toUtf8());
		writeFile("width", QByteArray::number(graphs()->width()));
		timePaints(true, metrics);
		settle([&] { choose("metric", metrics.first()); });
		timeActions(metrics);
	} else {
		load("without", trace);
		settle([] {});
		print("without", "peak memory, MB", peakMegabytes());
		const int excess = graphs()->width() - readFile("width").toInt();
		settle([&] { window()->resize(window()->size() - QSize(excess, 0)); });
		EXPECT(graphs()->width() == readFile("width").toInt());
		timePaints(false, QString::fromUtf8(readFile("metrics")).split('\n'));
	}
}
