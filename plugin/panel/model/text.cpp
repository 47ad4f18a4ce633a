// SPDX-License-Identifier: LGPL-2.1-only

#include "text.hpp"

#include <QLocale>

namespace ksl {

QString Units::duration(double value) const
{
	return QString::fromUtf8(ksl_format_duration(value, unit).text);
}

QString Units::exact(int64_t value) const
{
	return QString::fromUtf8(ksl_format_exact(value, unit).text);
}

QString Units::time(int64_t time, ksl_precision precision) const
{
	return QString::fromUtf8(ksl_format_time(time + timeOffset, unit, precision).text);
}

QString countText(uint64_t count)
{
	return QLocale(QLocale::English).toString(static_cast<qulonglong>(count));
}

QString countText(uint64_t count, const char *noun)
{
	const QString pattern = count == 1 ? QStringLiteral("%1 %2") : QStringLiteral("%1 %2s");
	return pattern.arg(countText(count), QString::fromUtf8(noun));
}

QString percentText(double share)
{
	if (share > 0 && share < 0.001)
		return QStringLiteral("<0.1%");
	if (share > 0.999 && share < 1)
		return QStringLiteral(">99.9%");
	return QString::number(share * 100, 'f', 1) + QLatin1Char('%');
}

QString prioText(int prio)
{
	return QString::fromUtf8(ksl_format_prio(prio).text);
}

QString metricName(const ksl_series *series)
{
	return series ? QString::fromUtf8(ksl_series_metric(series)->name) : QString();
}

QString rowTitle(const ksl_series *series, ksl_grouping grouping)
{
	switch (grouping) {
	case KSL_BY_TASK:
		return QObject::tr("task");
	case KSL_BY_NAME:
	case KSL_BY_CLASS:
		return QObject::tr("task name");
	case KSL_BY_CPU:
		return QObject::tr("CPU");
	case KSL_BY_PRIO:
		return QObject::tr("priority");
	case KSL_BY_PATTERN:
		return QObject::tr("pattern");
	case KSL_BY_ROW:
		break;
	}
	return QString::fromUtf8(ksl_series_metric(series)->row_title);
}

bool isOfOneMetric(ksl_grouping grouping)
{
	return grouping == KSL_BY_ROW || grouping == KSL_BY_PATTERN;
}

bool rowsAre(const ksl_series *series, ksl_grouping grouping, ksl_grouping kind)
{
	return rowTitle(series, grouping) == rowTitle(series, kind);
}

QString taskLabel(const char *name, int pid)
{
	QString label = QString::fromUtf8(name);
	if (pid != KSL_NO_PID)
		label += QLatin1Char('-') + QString::number(pid);
	return label;
}

QString sampleLabel(const ksl_sample &sample)
{
	const bool rowIsTask = rowsAre(sample.series, KSL_BY_ROW, KSL_BY_TASK) &&
			       qstrcmp(sample.row, sample.task) == 0;
	return taskLabel(sample.row, rowIsTask ? sample.pid : KSL_NO_PID);
}

QString sampleTask(const ksl_sample &sample)
{
	const QString task = sample.task ? taskLabel(sample.task, sample.pid) : QString();
	return task == sampleLabel(sample) ? QString() : task;
}

QString sampleDescription(const ksl_sample &sample, const Units &units)
{
	QString label = sampleLabel(sample);
	if (const QString task = sampleTask(sample); !task.isEmpty())
		label += QStringLiteral(" (%1)").arg(task);
	return QStringLiteral("%1: %2\nfrom %3\nto %4")
		.arg(label, units.exact(sample.duration), units.time(sample.start, KSL_NANOSECONDS),
		     units.time(sample.end, KSL_NANOSECONDS));
}

std::optional<QString> textFrom(const std::function<bool(FILE *)> &write)
{
	char *bytes = nullptr;
	size_t size = 0;
	FILE *stream = open_memstream(&bytes, &size);
	const bool written = stream && write(stream);
	const bool closed = stream && fclose(stream) == 0;
	const std::unique_ptr<char, decltype(&free)> owned(bytes, free);
	if (!written || !closed)
		return {};
	return QString::fromUtf8(bytes);
}

QString capitalised(QString text)
{
	return text.replace(0, 1, text.left(1).toUpper());
}

QString plainTooltip(const QString &text)
{
	return QStringLiteral("<p style='white-space:pre'>%1</p>").arg(text.toHtmlEscaped());
}

} // namespace ksl
