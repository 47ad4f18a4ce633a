// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/deltas.hpp"

#include "plugin/matching.hpp"
#include "plugin/panel/model/text.hpp"

#include <cstdlib>

namespace ksl {

void Deltas::show(std::map<int, Shown> byStream)
{
	const std::lock_guard lock(mutex_);
	byStream_.swap(byStream);
}

char *Deltas::prefix(const kshark_data_stream *stream, const kshark_entry *entry, char *info) const
{
	const std::lock_guard lock(mutex_);
	const auto shown = byStream_.find(stream->stream_id);
	if (shown == byStream_.end())
		return info;

	const auto &[recording, series] = shown->second;
	const std::optional<ksl_sample> sample = sampleEndingAt(series, stream, entry);
	if (!sample)
		return info;

	const ksl_label delta =
		ksl_format_duration(static_cast<double>(sample->duration),
				    ksl_analysis_summary(recording->analysis.get())->unit);
	// The list has columns for the task and the CPU. A marker's end does not even name it.
	const char *metric = ksl_series_metric(series)->name;
	const bool namesRow = !rowsAre(series, KSL_BY_ROW, KSL_BY_TASK) &&
			      !rowsAre(series, KSL_BY_ROW, KSL_BY_CPU) &&
			      qstrcmp(sample->row, metric) != 0;
	char *text = nullptr;
	if (asprintf(&text, "[%s %s%s%s] %s", delta.text, metric, namesRow ? " " : "",
		     namesRow ? sample->row : "", info ? info : "") < 0)
		return info;
	std::free(info);
	return text;
}

} // namespace ksl
