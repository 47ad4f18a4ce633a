// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QObject>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace ksl {

// The state of one piece of work. Any thread may use it.
class Job {
public:
	bool isCancelled() const { return cancelled; }
	// From 0 to 1.
	double progress() const { return shareDone; }
	// Once this is true, what the work wrote may be read.
	bool isFinished() const { return finished; }

	// A ksl_progress whose context is a Job. It stops the library once the job is cancelled.
	static bool reportProgress(double done, void *job);

private:
	friend class Worker;

	std::atomic<double> shareDone{0};
	std::atomic<bool> cancelled{false}, finished{false};
};

using JobPtr = std::shared_ptr<Job>;

// The Qt part of a Worker. Its signal carries no data, since ThreadSanitizer cannot see Qt's locks.
class WorkerSignal : public QObject {
	Q_OBJECT

signals:
	void resultReady();
};

// A thread that does jobs one after another. All of the plugin's background work runs on these.
class Worker {
public:
	// What the destructor does with jobs that have not finished. It waits for the thread.
	enum class AtEnd { Cancel, Finish };

	explicit Worker(AtEnd policy = AtEnd::Cancel) : atEnd(policy) {}
	~Worker();

	// For a caller that polls the job, and so needs no event loop. It may be on any thread,
	// but calls of one Worker must not overlap.
	JobPtr start(std::function<void(Job &)> work);

	// For the GUI thread, on which `deliver` gets the result unless the job is cancelled first.
	// `work` takes a Job & or nothing.
	template <typename Work, typename Deliver>
	void run(Work work, Deliver deliver)
	{
		runAndDeliver([work, deliver](Job &job) -> Delivery {
			if constexpr (std::is_invocable_v<Work, Job &>)
				return [deliver, result = work(job)] { deliver(result); };
			else
				return [deliver, result = work()] { deliver(result); };
		});
	}

	// Cancels every job so far, without waiting. Those that have not begun count as finished.
	void cancel();
	// Whether a result of run() is still to be delivered.
	bool isBusy() const { return undelivered > 0; }

private:
	using Delivery = std::function<void()>;

	struct Task {
		JobPtr job;
		std::function<void(Job &)> work;
	};

	struct Result {
		Delivery delivery;
		uint64_t cancellationsBefore; // a later one discards the result
	};

	void runAndDeliver(std::function<Delivery(Job &)> work);
	Task awaitTask();
	void doTasks();
	void deliverNext();

	const AtEnd atEnd;
	std::unique_ptr<WorkerSignal> signal; // made by the first run(), so on the GUI thread
	int undelivered = 0;
	uint64_t cancellations = 0;
	std::thread thread; // started by the first job

	std::mutex mutex; // guards what follows
	std::condition_variable changed;
	std::deque<Task> tasks;
	JobPtr running;
	std::deque<Result> results;
	bool stopping = false;
};

} // namespace ksl
