// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QObject>
#include <QThreadPool>

namespace ksl {

// Runs jobs one after another off the GUI thread, and hands their results back on it.
class Worker : public QObject {
public:
	Worker() { pool.setMaxThreadCount(1); }

	template <typename Work, typename Deliver>
	void run(Work work, Deliver deliver)
	{
		pending++;
		pool.start([this, work, deliver, started = epoch] {
			QMetaObject::invokeMethod(this, [this, deliver, started, result = work()] {
				if (started != epoch)
					return;
				pending--;
				deliver(result);
			});
		});
	}

	// No job that was given so far will deliver.
	void abandon()
	{
		pool.clear();
		epoch++;
		pending = 0;
	}

	bool isBusy() const { return pending > 0; }

private:
	uint64_t epoch = 0;
	int pending = 0;
	QThreadPool pool; // waits for its jobs when it is destroyed
};

} // namespace ksl
