// SPDX-License-Identifier: LGPL-2.1-only

#include "run.hpp"

#include "plugin/panel/model/text.hpp"

#include <QDateTime>
#include <QDir>

namespace ksl {

namespace {

// A summary may come from anywhere, so it cannot name a file that is not beside it.
void locate(Clip &clip, const QDir &folder)
{
	const QFileInfo file(folder.canonicalPath() + QLatin1Char('/') + clip.file);
	if (clip.file.contains(QLatin1Char('/')) || file.isSymLink())
		clip.problem = QObject::tr("%1 leads out of the folder").arg(clip.file);
	else if (!file.isFile())
		clip.problem = QObject::tr("%1 is missing").arg(clip.file);
	else
		clip.path = file.filePath();
}

Clip clipOf(const ksl_caught &caught, const QDir &folder)
{
	Clip clip{};
	clip.file = QString::fromUtf8(caught.file);
	clip.metric = QString::fromUtf8(caught.metric);
	clip.row = QString::fromUtf8(caught.row);
	clip.task = caught.task ? taskLabel(caught.task, caught.pid) : QString();
	clip.cause = QString::fromUtf8(caught.cause);
	clip.pid = caught.pid;
	clip.cpu = caught.cpu;
	clip.range = {caught.start, caught.end};
	clip.isOpen = caught.is_open;
	locate(clip, folder);
	return clip;
}

} // namespace

bool Clip::isOfSameSample(const Clip &other) const
{
	return metric == other.metric && pid == other.pid && (pid > 0 || row == other.row) &&
	       (range.from == other.range.from ||
		((isOpen || other.isOpen) && isSameStart(range, other.range.from)));
}

// A task may have another name in its clip, and an open interval another CPU.
WantedSample Clip::sample() const
{
	QStringList lines{QStringLiteral("metric=") + metric,
			  pid > 0 ? QStringLiteral("task=%1").arg(pid)
				  : QStringLiteral("row=") + row,
			  QStringLiteral("from=%1").arg(range.to),
			  QStringLiteral("since=%1").arg(range.from)};
	if (!isOpen)
		lines.append(QStringLiteral("to=%1").arg(range.to));
	return WantedSample(lines.join(QLatin1Char('\n')));
}

int Run::find(const Clip &clip) const
{
	for (size_t rank = 0; rank < clips.size(); rank++)
		if (clips[rank].isOfSameSample(clip))
			return static_cast<int>(rank);
	return -1;
}

QString stampOf(const QString &summaryPath)
{
	const QFileInfo file(summaryPath);
	return QStringLiteral("%1 %2")
		.arg(file.size())
		.arg(file.lastModified().toMSecsSinceEpoch());
}

RunPtr readRun(const QString &summaryPath)
{
	auto run = std::make_shared<Run>();
	run->stamp = stampOf(summaryPath);

	ksl_error error{};
	const std::shared_ptr<ksl_trace> trace(
		ksl_trace_open(QFile::encodeName(summaryPath).constData(), &error),
		ksl_trace_close);
	ksl_analysis *analysis = trace ? ksl_analyse(trace.get(), nullptr, &error) : nullptr;
	if (!analysis) {
		run->problem = QString::fromUtf8(error.message);
		return run;
	}
	run->summary = std::make_shared<const Recording>(Recording{
		summaryPath, {analysis, [trace](ksl_analysis *done) { ksl_analysis_free(done); }}});

	const ksl_caught *caught = nullptr;
	const size_t count = ksl_trace_caught(trace.get(), &caught);
	for (size_t i = 0; i < count; i++)
		run->clips.push_back(clipOf(caught[i], QFileInfo(summaryPath).dir()));
	return run;
}

} // namespace ksl
