// SPDX-License-Identifier: LGPL-2.1-only

#include "wanted-sample.hpp"

#include "queries.hpp"
#include "text.hpp"

#include <cmath>

namespace ksl {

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

// A timer's deadline depends a little on which events the trace has, so the nearest start counts.
std::optional<ksl_sample> WantedSample::findOpen(const Recording &recording) const
{
	const QByteArrayList since = values("open-since");
	const ksl_series *series =
		findSeries(recording, QString::fromUtf8(values("metric").value(0)));
	const SelectionPtr selection(ksl_selection_new(), ksl_selection_free);
	if (since.isEmpty() || !series || !selection || !fill(selection.get()))
		return {};
	ksl_selection_set_range(selection.get(), INT64_MIN, INT64_MAX);

	const std::shared_ptr<ksl_table> table = newTable(series, selection, KSL_BY_CPU);
	const ksl_open_wait *waits = nullptr;
	const size_t count = table ? ksl_table_open_waits(table.get(), &waits) : 0;
	const double start = since.first().toDouble();
	double least = (values("from").value(0).toDouble() - start) / 2;
	std::optional<ksl_sample> nearest;
	for (size_t i = 0; i < count; i++) {
		const double distance = std::abs(static_cast<double>(waits[i].since) - start);
		if (distance <= least) {
			least = distance;
			nearest = waits[i].sample;
		}
	}
	return nearest;
}

WantedSample::Result WantedSample::findIn(const RecordingPtr &recording) const
{
	if (const std::optional<ksl_sample> open = findOpen(*recording))
		return {recording, *open, {}};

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
