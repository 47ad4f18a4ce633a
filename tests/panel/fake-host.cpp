// SPDX-License-Identifier: LGPL-2.1-only

#include "fake-host.hpp"

#include <QFile>

extern "C" {
#include "tests/support/script.h"
}

void FakeHost::append(const QString &path)
{
	add({path, {}});
}

void FakeHost::appendScript(const QByteArray &script)
{
	add({"script", script});
}

void FakeHost::add(const Source &source)
{
	sources.push_back(source);
	loaded.push_back(analyse(source));
	emit recordingsChanged();
}

// As in KernelShark, the new recordings come later.
void FakeHost::setPairs(const QStringList &texts)
{
	pairTexts = texts;
	emit pairsChanged();
	const auto analyseAll = [this] {
		for (size_t i = 0; i < sources.size(); i++)
			loaded[i] = analyse(sources[i]);
		emit recordingsChanged();
	};
	QMetaObject::invokeMethod(this, analyseAll, Qt::QueuedConnection);
}

ksl::RecordingPtr FakeHost::analyse(const Source &source) const
{
	ksl_error error{};
	ksl_options *options = ksl_options_new();
	ksl_options_keep_history(options, true);
	for (const QString &text : pairTexts) {
		ksl_pair *pair = ksl_pair_parse(qUtf8Printable(text), &error);
		if (!pair || !ksl_options_add_pair(options, pair, &error))
			qFatal("%s", error.message);
		ksl_pair_free(pair);
	}
	ksl_trace *trace = source.script.isEmpty()
				   ? open_trace(QFile::encodeName(source.path).constData())
				   : script_trace(source.script.constData());
	ksl_analysis *analysis = ksl_analyse(trace, options, &error);
	ksl_options_free(options);
	if (!analysis)
		qFatal("%s", error.message);
	const auto release = [trace](ksl_analysis *finished) {
		ksl_analysis_free(finished);
		ksl_trace_close(trace);
	};
	return std::make_shared<ksl::Recording>(ksl::Recording{source.path, {analysis, release}});
}

QStringList FakeHost::files() const
{
	QStringList paths = unanalysed;
	for (const Source &source : sources)
		paths << source.path;
	return paths;
}

void FakeHost::closeAll()
{
	loaded.clear();
	sources.clear();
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
	if (duringJump)
		std::exchange(duringJump, nullptr)();
	shown.push_back(sample);
	visible = {sample.start - sample.duration, sample.end + sample.duration};
	marked = {sample.start, sample.end};
	QMetaObject::invokeMethod(this, &Host::visibleRangeChanged, Qt::QueuedConnection);
	QMetaObject::invokeMethod(this, &Host::markedRangeChanged, Qt::QueuedConnection);
}

void FakeHost::showPlace(const ksl::RecordingPtr &, const ksl::Place &place)
{
	places.push_back(place);
	visible = place.range;
	QMetaObject::invokeMethod(this, &Host::visibleRangeChanged, Qt::QueuedConnection);
}

void FakeHost::setMarking(const ksl::RecordingPtr &recording, const ksl::Marking &wanted)
{
	isMarked[recording->path] = wanted.series != nullptr;
	marking = wanted;
}
