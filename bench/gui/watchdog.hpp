// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include <QObject>

#include <ctime>
#include <functional>

double milliseconds(clockid_t clock);

// Runs the event loop, and tells the panel's share of the GUI thread from KernelShark's painting.
class Watchdog : public QObject {
public:
	// In milliseconds.
	struct Timing {
		double results = 0;  // until the last result arrived from another thread
		double painting = 0; // the part of that in which KernelShark painted its window
		double stall = 0;    // the most CPU time in one turn of the loop, painting apart
	};

	// Acts, and then handles events until all threads have come to rest.
	Timing watch(const std::function<void()> &act);

private:
	bool eventFilter(QObject *receiver, QEvent *event) override;
	void turn(const std::function<void()> &work);

	Timing timing_;
	double began_ = 0, paintingWall_ = 0, paintingCpu_ = 0;
	bool delivered_ = false;
	const QEvent *timed_ = nullptr;
};
