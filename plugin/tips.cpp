// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/tips.hpp"

#include "plugin/matching.hpp"
#include "plugin/panel/model/text.hpp"

namespace ksl {

QString describe(const ksl_sample &sample, ksl_unit unit)
{
	const Units units{unit, 0};
	const QString task = sampleTask(sample), row = sampleLabel(sample);
	return QStringLiteral("%1: %2 %3 (%4)")
		.arg(task.isEmpty() ? row : task + QStringLiteral(", ") + row,
		     metricName(sample.series), units.duration(sample.duration),
		     units.exact(sample.duration));
}

QString describe(const kshark_entry *entry, const ksl_analysis *analysis)
{
	kshark_data_stream *stream = streamById(entry->stream_id);
	QStringList lines;

	for (size_t i = 0; i < ksl_analysis_series_count(analysis); i++)
		if (const auto sample =
			    sampleEndingAt(ksl_analysis_series(analysis, i), stream, entry))
			lines << describe(*sample, ksl_analysis_summary(analysis)->unit);

	const ksl_flags flags = ksl_entry_flags(stream, entry);
	if (flags.bits & KSL_FLAGS_KNOWN)
		lines << QStringLiteral("%1: %2").arg(
			QString::fromUtf8(ksl_format_flags(entry->cpu, flags).text),
			QString::fromUtf8(ksl_describe_flags(flags).text));
	return lines.join(QLatin1Char('\n'));
}

} // namespace ksl
