// SPDX-License-Identifier: LGPL-2.1-only

#include "worker.hpp"

namespace ksl {

namespace {

template <typename Item>
Item takeFirst(std::deque<Item> &items)
{
	Item first = std::move(items.front());
	items.pop_front();
	return first;
}

} // namespace

bool Job::reportProgress(double done, void *job)
{
	auto *self = static_cast<Job *>(job);
	self->shareDone = done;
	return !self->cancelled;
}

Worker::~Worker()
{
	if (atEnd == AtEnd::Cancel)
		cancel();
	std::unique_lock lock(mutex);
	stopping = true;
	lock.unlock();
	changed.notify_one();
	if (thread.joinable())
		thread.join();
}

void Worker::cancel()
{
	cancellations++;
	undelivered = 0;
	const std::lock_guard lock(mutex);
	if (running)
		running->cancelled = true;
	for (const Task &task : tasks) {
		task.job->cancelled = true;
		task.job->finished = true;
	}
	tasks.clear();
}

JobPtr Worker::start(std::function<void(Job &)> work)
{
	JobPtr job = std::make_shared<Job>();
	const std::lock_guard lock(mutex);
	tasks.push_back({job, std::move(work)});
	changed.notify_one();
	if (!thread.joinable())
		thread = std::thread(&Worker::doTasks, this);
	return job;
}

void Worker::runAndDeliver(std::function<Delivery(Job &)> work)
{
	if (!signal) {
		signal = std::make_unique<WorkerSignal>();
		QObject::connect(
			signal.get(), &WorkerSignal::resultReady, signal.get(),
			[this] { deliverNext(); }, Qt::QueuedConnection);
	}
	undelivered++;
	start([this, work = std::move(work), before = cancellations](Job &job) mutable {
		Result result{work(job), before};
		work = nullptr; // so that the GUI thread is the last to hold what the two share
		const std::lock_guard lock(mutex);
		results.push_back(std::move(result));
		emit signal->resultReady();
	});
}

// Without a job once it is time to stop.
Worker::Task Worker::awaitTask()
{
	std::unique_lock lock(mutex);
	changed.wait(lock, [this] { return stopping || !tasks.empty(); });
	Task task = tasks.empty() ? Task() : takeFirst(tasks);
	running = task.job;
	return task;
}

void Worker::doTasks()
{
	for (Task task = awaitTask(); task.job; task = awaitTask()) {
		task.work(*task.job);
		task.work = nullptr; // frees what it holds before anyone sees that it has finished
		task.job->finished = true;
	}
}

void Worker::deliverNext()
{
	std::unique_lock lock(mutex);
	const Result result = takeFirst(results);
	lock.unlock();
	if (result.cancellationsBefore != cancellations)
		return;
	undelivered--;
	result.delivery();
}

} // namespace ksl
