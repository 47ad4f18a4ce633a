// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "worker.hpp"

#include <kslatency.h>

#include <QStringList>

namespace ksl {

// Writes the panel's files in the background, one after another. Each appears whole or not at all.
class Exports : public QObject {
	Q_OBJECT

public:
	// The callback takes the context, and returns false once the export is cancelled.
	struct Progress {
		ksl_progress *callback;
		void *context;
	};
	using Content = std::function<bool(FILE *stream, Progress progress, ksl_error *error)>;

	// It refuses a `path` that is one of `inputs`.
	void start(const QString &path, const QStringList &inputs, const Content &content);
	// Without waiting. It spares only a file that has already begun to replace the old one.
	void cancel();
	bool isBusy() const { return !tasks.empty(); }
	// Of the file that is being written, from 0 to 1.
	double progress() const;

signals:
	void busyChanged();
	void statusChanged(const QString &status, bool failed);

private:
	struct Task;

	void finish(const std::shared_ptr<Task> &task, const QString &error);

	std::deque<std::shared_ptr<Task>> tasks; // neither ended nor cancelled
	Worker worker{Worker::AtEnd::Finish};	 // quitting must not lose an export
};

} // namespace ksl
