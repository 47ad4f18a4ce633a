// SPDX-License-Identifier: LGPL-2.1-only

#include "files.hpp"

#include "plugin/panel/model/text.hpp"
#include "plugin/panel/pairs/pair-text.hpp"

#include <QFile>

#include <functional>

namespace ksl {

namespace {

QString writeWholeFile(const QString &path, const QStringList &inputs,
		       const std::function<bool(FILE *, ksl_error *)> &write)
{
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
	if (!output)
		return QString::fromUtf8(error.message);
	if (!write(ksl_output_stream(output), &error)) {
		ksl_output_discard(output);
		return QString::fromUtf8(error.message);
	}
	return ksl_output_commit(output, &error) ? QString() : QString::fromUtf8(error.message);
}

} // namespace

QString writeReport(const Subject &subject, ksl_format format, const QString &path,
		    const QStringList &inputs)
{
	const SelectionPtr selection = subject.selection();
	if (!selection)
		return QObject::tr("out of memory");
	ksl_report report{};
	report.selection = selection.get();
	// "By task" under wakeup looks like the default, so it must leave the other metrics their
	// rows.
	if (subject.series && !rowsAre(subject.series, KSL_BY_ROW, subject.grouping))
		report.grouping = subject.grouping;
	report.format = format;

	return writeWholeFile(path, inputs, [&](FILE *stream, ksl_error *error) {
		return ksl_report_write(subject.recording->analysis.get(), &report, stream, error);
	});
}

QString writeClip(const Recording &recording, const ksl_sample &sample, bool isSpan,
		  const QStringList &pairs, const QString &path, const QStringList &inputs)
{
	const std::unique_ptr<ksl_options, void (*)(ksl_options *)> options(ksl_options_new(),
									    ksl_options_free);
	if (!options)
		return QObject::tr("out of memory");
	ksl_options_keep_history(options.get(), true);

	return writeWholeFile(path, inputs, [&](FILE *stream, ksl_error *error) {
		// Other threads use the recording's own trace.
		const std::unique_ptr<ksl_trace, void (*)(ksl_trace *)> trace(
			ksl_trace_open(QFile::encodeName(recording.path).constData(), error),
			ksl_trace_close);
		ksl_range range{sample.start, sample.end};
		if (!trace || !addPairs(options.get(), pairs, error))
			return false;
		return isSpan ? ksl_clip_range(trace.get(), range, stream, error)
			      : ksl_clip_sample(trace.get(), options.get(), &sample, -1, stream,
						&range, error);
	});
}

} // namespace ksl
