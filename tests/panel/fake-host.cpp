// SPDX-License-Identifier: LGPL-2.1-only

#include "fake-host.hpp"

#include <QFile>

extern "C" {
#include "tests/support/script.h"
}

void FakeHost::append(const QString &path)
{
	analyse(open_trace(QFile::encodeName(path).constData()), path);
}

void FakeHost::appendScript(const QByteArray &script)
{
	analyse(script_trace(script.constData()), "script");
}

void FakeHost::analyse(ksl_trace *trace, const QString &path)
{
	ksl_error error{};
	ksl_analysis *analysis = ksl_analyse(trace, nullptr, &error);
	if (!analysis)
		qFatal("%s", error.message);
	const auto release = [trace](ksl_analysis *finished) {
		ksl_analysis_free(finished);
		ksl_trace_close(trace);
	};
	loaded.push_back(
		std::make_shared<ksl::Recording>(ksl::Recording{path, {analysis, release}}));
	emit recordingsChanged();
}

void FakeHost::closeAll()
{
	loaded.clear();
	emit recordingsChanged();
}

void FakeHost::scrollTo(ksl::TimeRange range)
{
	visible = range;
	emit visibleRangeChanged();
}

void FakeHost::mark(Range range)
{
	marked = range;
	emit markedRangeChanged();
}

// KernelShark tells of the new view only when it next paints.
void FakeHost::showSample(const ksl::RecordingPtr &, const ksl_sample &sample)
{
	shown.push_back(sample);
	visible = {sample.start - sample.duration, sample.end + sample.duration};
	marked = {sample.start, sample.end};
	QMetaObject::invokeMethod(this, &Host::visibleRangeChanged, Qt::QueuedConnection);
	QMetaObject::invokeMethod(this, &Host::markedRangeChanged, Qt::QueuedConnection);
}

void FakeHost::setMarking(const ksl::RecordingPtr &, const ksl::Marking &wanted)
{
	marking = wanted;
}
