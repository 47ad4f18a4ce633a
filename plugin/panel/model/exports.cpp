// SPDX-License-Identifier: LGPL-2.1-only

#include "exports.hpp"

#include <QFile>

#include <algorithm>

namespace ksl {

// The GUI thread cancels it or the worker commits it, whichever comes first.
struct Exports::Task {
	enum State { Writing, Cancelled, Committed };

	explicit Task(const QString &target) : path(target) {}

	bool settle(State outcome)
	{
		State expected = Writing;
		return state.compare_exchange_strong(expected, outcome);
	}

	static bool report(double done, void *task)
	{
		auto *self = static_cast<Task *>(task);
		self->shareDone = done;
		return self->state != Cancelled;
	}

	// Returns why it failed, or nothing.
	QString write(const QStringList &inputs, const Content &content);

	const QString path;
	std::atomic<State> state{Writing};
	std::atomic<double> shareDone{0};
};

QString Exports::Task::write(const QStringList &inputs, const Content &content)
{
	if (state == Cancelled)
		return {};

	QList<QByteArray> inputPaths;
	std::vector<const char *> guarded;
	for (const QString &input : inputs) {
		inputPaths.append(QFile::encodeName(input));
		guarded.push_back(inputPaths.last().constData());
	}
	guarded.push_back(nullptr);

	ksl_error error{};
	ksl_output *output =
		ksl_output_open(QFile::encodeName(path).constData(), guarded.data(), &error);
	if (!output || !content(ksl_output_stream(output), {report, this}, &error) ||
	    !settle(Committed))
		ksl_output_discard(output);
	else if (ksl_output_commit(output, &error))
		return {};
	return QString::fromUtf8(error.message);
}

void Exports::start(const QString &path, const QStringList &inputs, const Content &content)
{
	const auto task = std::make_shared<Task>(path);
	tasks.push_back(task);
	worker.run([task, inputs, content] { return task->write(inputs, content); },
		   [this, task](const QString &error) { finish(task, error); });
	emit statusChanged(tr("Writing %1…").arg(path), false);
	emit busyChanged();
}

void Exports::cancel()
{
	const auto spared = std::remove_if(tasks.begin(), tasks.end(), [](const auto &task) {
		return task->settle(Task::Cancelled);
	});
	if (spared == tasks.end())
		return;
	tasks.erase(spared, tasks.end());
	emit statusChanged(tr("The export was cancelled, and no file was changed."), false);
	emit busyChanged();
}

double Exports::progress() const
{
	return tasks.empty() ? 0 : tasks.front()->shareDone.load();
}

void Exports::finish(const std::shared_ptr<Task> &task, const QString &error)
{
	if (task->state == Task::Cancelled)
		return;
	tasks.pop_front();
	if (error.isEmpty())
		emit statusChanged(tr("Exported to %1").arg(task->path), false);
	else
		emit statusChanged(tr("Nothing was exported: %1").arg(error), true);
	emit busyChanged();
}

} // namespace ksl
