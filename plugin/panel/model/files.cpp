// SPDX-License-Identifier: LGPL-2.1-only

#include "files.hpp"

#include "plugin/panel/model/text.hpp"
#include "plugin/panel/pairs/pair-text.hpp"

namespace ksl {

namespace {

bool failForMemory(ksl_error *error)
{
	qstrncpy(error->message, "out of memory", sizeof(error->message));
	return false;
}

bool passOnProgress(ksl_stage, double done, void *context)
{
	const auto *progress = static_cast<const Exports::Progress *>(context);
	return progress->callback(done, progress->context);
}

} // namespace

Exports::Content reportContent(const Subject &subject, ksl_format format)
{
	return [subject, format](FILE *stream, Exports::Progress progress, ksl_error *error) {
		const SelectionPtr selection = subject.selection();
		if (!selection)
			return failForMemory(error);
		ksl_report report{};
		report.selection = selection.get();
		// "By task" under wakeup looks like the default, so it must leave the other metrics
		// their rows.
		if (subject.series && !rowsAre(subject.series, KSL_BY_ROW, subject.grouping))
			report.grouping = subject.grouping;
		report.format = format;
		report.top = format == KSL_FORMAT_HTML ? KSL_HTML_ROWS : 0;
		return ksl_report_write_with_progress(subject.recording->analysis.get(), &report,
						      progress.callback, progress.context, stream,
						      error);
	};
}

Exports::Content judgedContent(const Subject &subject, const RecordingPtr &baseline,
			       const Budgets &budgets, ksl_format format)
{
	return [=](FILE *stream, Exports::Progress progress, ksl_error *error) {
		const SelectionPtr selection = subject.selection();
		const std::unique_ptr<ksl_query, void (*)(ksl_query *)> query(
			ksl_query_new(selection.get()), ksl_query_free);
		const std::unique_ptr<ksl_writer, void (*)(ksl_writer *)> writer(
			ksl_writer_new(stream, "the export", format), ksl_writer_free);
		if (!selection || !query || !writer || !budgets.addTo(query.get()))
			return failForMemory(error);
		if (!ksl_query_add_run(query.get(), subject.recording->analysis.get(), error) ||
		    (baseline &&
		     !ksl_query_add_baseline(query.get(), baseline->analysis.get(), error)))
			return false;
		ksl_writer_set_progress(writer.get(), passOnProgress, &progress);

		const std::unique_ptr<ksl_verdicts, void (*)(ksl_verdicts *)> verdicts(
			ksl_verdicts_new(query.get(), error), ksl_verdicts_free);
		const auto write = baseline ? ksl_write_compare : ksl_write_check;
		return verdicts && write(writer.get(), query.get(), verdicts.get(), error);
	};
}

Exports::Content clipContent(const RecordingPtr &recording, const ksl_sample &sample, bool isSpan,
			     const QStringList &pairs)
{
	return [=](FILE *stream, Exports::Progress progress, ksl_error *error) {
		const std::unique_ptr<ksl_options, void (*)(ksl_options *)> options(
			ksl_options_new(), ksl_options_free);
		if (!options)
			return failForMemory(error);
		ksl_options_keep_history(options.get(), true);
		ksl_options_set_progress(options.get(), progress.callback, progress.context);

		// Other threads use the recording's own trace.
		const std::unique_ptr<ksl_trace, void (*)(ksl_trace *)> trace(
			ksl_trace_reopen(ksl_analysis_trace(recording->analysis.get()), error),
			ksl_trace_close);
		ksl_range range{sample.start, sample.end};
		if (!trace || !addPairs(options.get(), pairs, error))
			return false;
		return isSpan ? ksl_clip_range(trace.get(), options.get(), range, stream, error)
			      : ksl_clip_sample(trace.get(), options.get(), &sample, -1, stream,
						&range, error);
	};
}

} // namespace ksl
