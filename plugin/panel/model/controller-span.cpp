// SPDX-License-Identifier: LGPL-2.1-only

// How the controller makes a sample of a task's time between markers A and B.
#include "controller.hpp"

namespace ksl {

// Returns what is missing, or nothing.
QString Controller::findSpan(ksl_sample &span) const
{
	if (!current.recording)
		return tr("Open a trace first.");
	const std::optional<TimeRange> range = host->markedRange(current.recording);
	if (!range)
		return tr("Set both markers first: click Marker A and double-click the graph, then "
			  "the same for Marker B.");
	if (range->from == range->to)
		return tr("Markers A and B are at the same time. Move one of them.");
	int pid = currentFocus.pid;
	if (pid <= 0)
		pid = host->markedTask(current.recording).value_or(KSL_NO_PID);
	if (pid <= 0)
		return tr(
			"Choose a task first: click it in the table, on its graph or in the event "
			"list.");
	ksl_error error{};
	if (!ksl_analysis_span(current.recording->analysis.get(),
			       QByteArray::number(pid).constData(), range->from, range->to, &span,
			       &error))
		return tr("Task %1 cannot be explained between A and B: %2")
			.arg(QString::number(pid), QString::fromUtf8(error.message));
	return {};
}

void Controller::chooseSpan()
{
	ksl_sample span{};
	const QString problem = findSpan(span);
	emit statusChanged(problem, true);
	if (problem.isEmpty())
		choose(span);
}

} // namespace ksl
