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

Worker::Worker()
{
	connect(this, &Worker::jobDone, this, &Worker::deliverNext, Qt::QueuedConnection);
}

Worker::~Worker()
{
	std::unique_lock lock(mutex);
	stopping = true;
	lock.unlock();
	changed.notify_one();
	if (thread.joinable())
		thread.join();
}

void Worker::abandon()
{
	const std::lock_guard lock(mutex);
	jobs.clear();
	epoch++;
	pending = 0;
}

void Worker::add(Job job)
{
	const std::lock_guard lock(mutex);
	jobs.push_back(std::move(job));
	pending++;
	changed.notify_one();
	if (!thread.joinable())
		thread = std::thread(&Worker::doJobs, this);
}

// Empty once it is time to stop.
Worker::Job Worker::awaitJob()
{
	std::unique_lock lock(mutex);
	changed.wait(lock, [this] { return stopping || !jobs.empty(); });
	return jobs.empty() ? Job() : takeFirst(jobs);
}

void Worker::doJobs()
{
	while (Job job = awaitJob()) {
		Delivery delivery = job();
		job = nullptr; // here, so that it shares nothing with the GUI thread any longer
		const std::lock_guard lock(mutex);
		deliveries.push_back(std::move(delivery));
		emit jobDone(QPrivateSignal());
	}
}

void Worker::deliverNext()
{
	std::unique_lock lock(mutex);
	const Delivery delivery = takeFirst(deliveries);
	lock.unlock();
	delivery();
}

} // namespace ksl
