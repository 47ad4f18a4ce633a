// SPDX-License-Identifier: LGPL-2.1-only

#include "wanted-sample.hpp"

#include "queries.hpp"
#include "text.hpp"

#include <cmath>

namespace ksl {

bool isSameStart(TimeRange interval, int64_t start)
{
	const auto from = static_cast<double>(interval.from);
	return std::abs(static_cast<double>(start) - from) <=
	       (static_cast<double>(interval.to) - from) / 16;
}

QString WantedSample::textFor(const ksl_sample &sample)
{
	QString text = QStringLiteral("from=%1\nto=%1\nmetric=").arg(sample.end) +
		       metricName(sample.series) + QStringLiteral("\nrow=") +
		       QString::fromUtf8(sample.row);
	if (sample.pid > 0)
		text += QStringLiteral("\ntask=%1").arg(sample.pid);
	if (sample.cpu != KSL_NO_CPU)
		text += QStringLiteral("\ncpu=%1").arg(sample.cpu);
	return text;
}

QByteArrayList WantedSample::values(const char *name) const
{
	const QString label = QString::fromUtf8(name) + QLatin1Char('=');
	QByteArrayList found;
	for (const QString &line : lines)
		if (line.startsWith(label))
			found.append(line.mid(label.size()).toUtf8());
	return found;
}

bool WantedSample::fill(ksl_selection *selection) const
{
	bool filled = true;
	for (const QByteArray &task : values("task"))
		filled = filled && ksl_selection_add_task(selection, task.constData());
	for (const QByteArray &row : values("row"))
		filled = filled && ksl_selection_add_row(selection, row.constData());
	for (const QByteArray &cpu : values("cpu"))
		filled = filled && ksl_selection_add_cpu(selection, cpu.toInt());
	ksl_selection_set_realtime(selection, isRealtime());

	const QByteArrayList from = values("from"), to = values("to");
	ksl_selection_set_range(selection, from.isEmpty() ? INT64_MIN : from.first().toLongLong(),
				to.isEmpty() ? INT64_MAX : to.first().toLongLong());
	return filled;
}

std::optional<Place> WantedSample::place() const
{
	if (values("since").isEmpty())
		return {};
	return Place{{values("since").first().toLongLong(), values("from").value(0).toLongLong()},
		     values("task").isEmpty() ? KSL_NO_PID : values("task").first().toInt(),
		     KSL_NO_CPU};
}

std::optional<ksl_sample> WantedSample::findOpen(const Recording &recording) const
{
	const std::optional<Place> wanted = place();
	const ksl_series *series =
		findSeries(recording, QString::fromUtf8(values("metric").value(0)));
	const SelectionPtr selection(ksl_selection_new(), ksl_selection_free);
	if (!wanted || !series || !selection || !fill(selection.get()))
		return {};
	ksl_selection_set_range(selection.get(), INT64_MIN, INT64_MAX);

	const std::shared_ptr<ksl_table> table = newTable(series, selection, KSL_BY_CPU);
	const ksl_open_wait *waits = nullptr;
	const size_t count = table ? ksl_table_open_waits(table.get(), &waits) : 0;
	std::optional<ksl_sample> found;
	for (size_t i = 0; i < count; i++)
		if (waits[i].since == wanted->range.from ||
		    (!found && isSameStart(wanted->range, waits[i].since)))
			found = waits[i].sample;
	return found;
}

WantedSample::Result WantedSample::findIn(const RecordingPtr &recording) const
{
	Result worst = findWorst(recording);
	const std::optional<Place> wanted = place();
	if (!wanted || (worst.recording && (worst.sample.end == wanted->range.to ||
					    isSameStart(wanted->range, worst.sample.start))))
		return worst;
	const std::optional<ksl_sample> open = findOpen(*recording);
	return open ? Result{recording, *open, {}} : Result{};
}

WantedSample::Result WantedSample::findWorst(const RecordingPtr &recording) const
{
	const SelectionPtr selection(ksl_selection_new(), ksl_selection_free);
	const std::unique_ptr<ksl_query, void (*)(ksl_query *)> query(
		selection && fill(selection.get()) ? ksl_query_new(selection.get()) : nullptr,
		ksl_query_free);
	if (!query)
		return {{}, {}, QObject::tr("out of memory")};

	ksl_error error{};
	ksl_sample worst{};
	bool good = true;
	for (const QByteArray &metric : values("metric"))
		good = good && ksl_query_add_metric(query.get(), metric.constData(), &error);
	if (good && ksl_query_add_run(query.get(), recording->analysis.get(), &error) &&
	    ksl_query_find_worst(query.get(), &worst, &error))
		return {recording, worst, {}};
	return {{}, {}, QString::fromUtf8(error.message)};
}

WantedSample::Result WantedSample::find(const std::vector<RecordingPtr> &recordings) const
{
	Result worst;
	for (const RecordingPtr &recording : recordings) {
		const Result own = findIn(recording);
		if (worst.recording ? own.recording && own.sample.duration > worst.sample.duration
				    : own.recording || worst.problem.isEmpty())
			worst = own;
	}
	return worst;
}

} // namespace ksl
