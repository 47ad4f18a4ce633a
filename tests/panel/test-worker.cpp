// SPDX-License-Identifier: LGPL-2.1-only

#include "plugin/panel/model/worker.hpp"

#include <kslatency.h>

#include <QTest>

using ksl::Job;
using ksl::Worker;

namespace {

// Work that ends only when it is cancelled, as the library would notice that.
struct EndlessWork {
	std::atomic<bool> begun{false}, stopped{false};

	int operator()(Job &job)
	{
		ksl_progress *progress = Job::reportProgress;
		while (progress(0.5, &job)) {
			begun = true;
			std::this_thread::yield();
		}
		stopped = true;
		return 0;
	}
};

} // namespace

class WorkerTest : public QObject {
	Q_OBJECT

private slots:
	void cancellingStopsTheWorkAndDeliversOnlyLaterResults()
	{
		EndlessWork endless;
		QList<int> delivered;
		const auto deliver = [&](int result) { delivered.append(result); };
		Worker worker;

		worker.run([] { return 1; }, deliver);
		worker.run(std::ref(endless), deliver);
		worker.run([] { return 2; }, deliver);
		while (!endless.begun) // without handling events, so that 1 is not delivered yet
			std::this_thread::yield();
		worker.cancel();
		QVERIFY(!worker.isBusy());
		worker.run([] { return 3; }, deliver);
		worker.run([] { return 4; }, deliver);
		QTRY_VERIFY(!worker.isBusy());
		QVERIFY(endless.stopped);
		QCOMPARE(delivered, QList<int>({3, 4}));
	}

	void destroyingCancels()
	{
		EndlessWork endless;
		ksl::JobPtr running, waiting;
		{
			Worker worker;
			running = worker.start(std::ref(endless));
			waiting = worker.start([](Job &) { qFatal("a cancelled job began"); });
			QTRY_COMPARE(running->progress(), 0.5);
			QVERIFY(!running->isFinished());
		}
		QVERIFY(running->isCancelled() && running->isFinished());
		QVERIFY(waiting->isCancelled() && waiting->isFinished());
	}

	void aWorkerThatSavesFinishesItsJobs()
	{
		int saved = 0;
		{
			Worker worker(Worker::AtEnd::Finish);
			for (int i = 0; i < 100; i++)
				worker.start([&](Job &job) { saved += !job.isCancelled(); });
		}
		QCOMPARE(saved, 100);
	}
};

QTEST_GUILESS_MAIN(WorkerTest)
#include "test-worker.moc"
