// SPDX-License-Identifier: LGPL-2.1-only
#include "bench/gui/watchdog.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QScopedValueRollback>
#include <QThread>

#include <algorithm>

namespace {

constexpr int quietTurns = 40;
constexpr int pauseMilliseconds = 2;

bool othersAreWorking()
{
	const QDir threads("/proc/self/task");
	int running = 0;
	for (const QString &thread : threads.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
		QFile status(threads.filePath(thread + "/stat"));
		running += status.open(QFile::ReadOnly) && status.readAll().contains(") R ");
	}
	return running > 1;
}

bool isInPanel(const QObject *object)
{
	while (object && !object->inherits("QDockWidget"))
		object = object->parent();
	return object != nullptr;
}

} // namespace

double milliseconds(clockid_t clock)
{
	timespec now{};
	clock_gettime(clock, &now);
	return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

// A window's update is KernelShark's painting, less the panel's widgets within it.
bool Watchdog::eventFilter(QObject *receiver, QEvent *event)
{
	delivered_ = delivered_ || event->type() == QEvent::MetaCall;

	const bool isUpdate = event->type() == QEvent::UpdateRequest && !timed_;
	const bool isOurs = event->type() == QEvent::Paint && timed_ && isInPanel(receiver);
	if (event == timed_ || !(isUpdate || isOurs))
		return false;

	const QScopedValueRollback<const QEvent *> guard(timed_, event);
	const double wall = milliseconds(CLOCK_MONOTONIC);
	const double cpu = milliseconds(CLOCK_THREAD_CPUTIME_ID);
	const double sign = isUpdate ? 1 : -1;
	QCoreApplication::instance()->notify(receiver, event);
	paintingWall_ += sign * (milliseconds(CLOCK_MONOTONIC) - wall);
	paintingCpu_ += sign * (milliseconds(CLOCK_THREAD_CPUTIME_ID) - cpu);
	return true;
}

void Watchdog::turn(const std::function<void()> &work)
{
	const double cpu = milliseconds(CLOCK_THREAD_CPUTIME_ID);

	paintingCpu_ = 0;
	work();
	timing_.stall =
		std::max(timing_.stall, milliseconds(CLOCK_THREAD_CPUTIME_ID) - cpu - paintingCpu_);
	if (delivered_) {
		timing_.results = milliseconds(CLOCK_MONOTONIC) - began_;
		timing_.painting = paintingWall_;
	}
}

Watchdog::Timing Watchdog::watch(const std::function<void()> &act)
{
	timing_ = {};
	paintingWall_ = 0;
	delivered_ = true;
	began_ = milliseconds(CLOCK_MONOTONIC);
	QCoreApplication::instance()->installEventFilter(this);
	turn(act);
	for (int quiet = 0; quiet < quietTurns; quiet++) {
		delivered_ = false;
		turn([] { QCoreApplication::processEvents(); });
		QThread::msleep(pauseMilliseconds);
		if (delivered_ || othersAreWorking())
			quiet = 0;
	}
	QCoreApplication::instance()->removeEventFilter(this);
	return timing_;
}
