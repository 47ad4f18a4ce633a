// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QObject>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace ksl {

// Runs jobs one after another off the GUI thread, and hands their results back on it. It locks
// with the standard library, since ThreadSanitizer cannot see into Qt.
class Worker : public QObject {
	Q_OBJECT

public:
	Worker();
	// Waits for every job that was not abandoned, so that an export is never cut off.
	~Worker() override;

	template <typename Work, typename Deliver>
	void run(Work work, Deliver deliver)
	{
		add([this, work, deliver, started = epoch]() -> Delivery {
			return [this, deliver, started, result = work()] {
				if (started != epoch)
					return;
				pending--;
				deliver(result);
			};
		});
	}

	// No job that was given so far will deliver.
	void abandon();

	bool isBusy() const { return pending > 0; }

signals:
	void jobDone(QPrivateSignal);

private:
	using Delivery = std::function<void()>;
	using Job = std::function<Delivery()>;

	void add(Job job);
	Job awaitJob();
	void doJobs();
	void deliverNext();

	uint64_t epoch = 0;
	int pending = 0;
	std::thread thread; // from the first job on

	std::mutex mutex; // guards what follows
	std::condition_variable changed;
	std::deque<Job> jobs;
	std::deque<Delivery> deliveries;
	bool stopping = false;
};

} // namespace ksl
