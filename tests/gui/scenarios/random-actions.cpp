// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QTabWidget>
#include <QTableView>
#include <QTest>
#include <QTimer>

#include <random>

namespace {

constexpr int hostActions = 20;
constexpr int leastPanelActions = 300;

// One for each kind of action, so that their interleaving does not change either sequence.
struct Dice {
	std::mt19937 generator{7U + unsigned(qEnvironmentVariableIntValue("KSL_SEED"))};

	int below(int limit)
	{
		return limit > 0 ? static_cast<int>(generator() % unsigned(limit)) : 0;
	}
};

void chooseAny(Dice &dice, const char *name, int leftOut = 0)
{
	auto *box = qobject_cast<QComboBox *>(findPart(name));
	if (!box || box->count() <= leftOut)
		return;
	box->setCurrentIndex(dice.below(box->count() - leftOut));
	emit box->activated(box->currentIndex());
}

void selectAnyRow(Dice &dice, const char *name)
{
	auto *view = qobject_cast<QAbstractItemView *>(findPart(name));
	if (view && view->model())
		view->setCurrentIndex(
			view->model()->index(dice.below(view->model()->rowCount()), 0));
}

// Nothing here waits, since it also runs while KernelShark loads.
void actOnPanel(Dice &dice)
{
	const char *const steps[] = {"jump-worst", "next-worst", "previous-worst"};
	const char *const filters[] = {"", "", "k", "<b>"};
	auto *table = qobject_cast<QTableView *>(findPart("table"));

	switch (dice.below(11)) {
	case 0:
		return chooseAny(dice, "metric", 2); // the last entries open the pairs dialog
	case 1:
		return chooseAny(dice, "scope");
	case 2:
		return chooseAny(dice, "recording");
	case 3:
		return selectAnyRow(dice, "table");
	case 4:
		return selectAnyRow(dice, "worst");
	case 5:
		return qobject_cast<QAction *>(findPart(steps[dice.below(3)]))->trigger();
	case 6:
		return qobject_cast<QLineEdit *>(findPart("filter"))
			->setText(filters[dice.below(4)]);
	case 7:
		return qobject_cast<QAbstractButton *>(findPart("realtime"))
			->setChecked(!dice.below(4));
	case 8:
		return table->sortByColumn(dice.below(table->horizontalHeader()->count()),
					   Qt::SortOrder(dice.below(2)));
	case 9:
		return qobject_cast<QAction *>(findPart("compare"))
			->setChecked(itemCount("recording") > 1 && !dice.below(3));
	default:
		for (QTabWidget *tabs : window()->findChildren<QTabWidget *>())
			tabs->setCurrentIndex(dice.below(tabs->count()));
	}
}

void actOnHost(Dice &dice)
{
	const char *const files[] = {"rt-before.dat",	"io-mix.dat",	   "instances.dat",
				     "lost-events.dat", "perf-sched.data", "sched.txt"};
	const auto anywhere = [&] {
		return QPoint(dice.below(graphs()->width()), dice.below(graphs()->height()));
	};

	for (int i = 0; i < 20; i++)
		hover(graphs(), anywhere());
	switch (dice.below(9)) {
	case 0:
		return chooseFile("Open Any Trace…", files[dice.below(6)]);
	case 1:
		return chooseFile("Append Any Trace…", files[dice.below(6)]);
	case 2:
		return reload();
	case 3:
		setPluginOn(0, false);
		return setPluginOn(0, true);
	case 4:
		return showOnlyCpu(0, dice.below(2));
	case 5:
		return drag(graphs(), anywhere(), anywhere());
	default:
		return click(graphs(), anywhere());
	}
}

} // namespace

SCENARIO()
{
	Dice panelDice, hostDice;
	int panelActions = 0;
	QTimer timer;

	dismissErrors();
	waitForTable();
	writeFile("limits.json",
		  R"({"schema": "kslatency-config/1", "budgets": ["wakeup.p99 < 1us"]})");
	chooseFile("load-config", "limits.json");
	// A timer keeps firing while KernelShark shows its progress dialog.
	QObject::connect(&timer, &QTimer::timeout, [&] {
		actOnPanel(panelDice);
		panelActions++;
	});
	timer.start(10);
	for (int i = 0; i < hostActions; i++) {
		actOnHost(hostDice);
		const int done = panelActions;
		EXPECT(!isLoading() && panelActions >= done + leastPanelActions / hostActions);
	}
	timer.stop();

	chooseFile("Open Trace File", "rt-before.dat");
	part<QLineEdit>("filter")->clear();
	part<QAbstractButton>("realtime")->setChecked(false);
	waitForTable();
	choose("scope", 0);
	choose("metric", "wakeup");
	expectWorstWakeup();
}
