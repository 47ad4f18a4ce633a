// SPDX-License-Identifier: LGPL-2.1-only

#include "causes.hpp"

#include "plugin/panel/model/text.hpp"

#include <QFileInfo>

#include <algorithm>

namespace ksl {

namespace {

constexpr size_t mostLongSteps = 10, fewestLongSteps = 3;

template <typename Result, typename Write>
Answer<Result> answer(const RecordingPtr &recording, Result *found, void (*release)(Result *),
		      const QString &heading, Write write)
{
	const std::shared_ptr<Result> result(found,
					     [recording, release](Result *done) { release(done); });
	const std::optional<QString> text = textFrom(write);
	if (!text)
		return {{}, QObject::tr("out of memory")};
	return {result, QObject::tr("Trace: %1\n%2%3")
				.arg(QFileInfo(recording->path).fileName(), heading, *text)};
}

QString selectionText(const Details &details, ksl_unit unit)
{
	const Subject &subject = details.subject;
	const Units units{unit, 0};
	QStringList words{metricName(subject.series)};
	if (!details.focus.isEmpty())
		words << taskLabel(details.focus.name.constData(), details.focus.pid);
	if (subject.realtime)
		words << QObject::tr("real-time only");
	if (subject.range)
		words << QObject::tr("from %1 to %2")
				 .arg(units.time(subject.range->from),
				      units.time(subject.range->to));
	return QObject::tr("Samples: %1\n").arg(words.join(QStringLiteral(", ")));
}

ksl_unit unitOf(const RecordingPtr &recording)
{
	return ksl_analysis_summary(recording->analysis.get())->unit;
}

Answer<ksl_blame> blameAnswer(const RecordingPtr &recording, ksl_blame *blame,
			      const ksl_error &error, const QString &heading)
{
	if (!blame)
		return {{}, QString::fromUtf8(error.message)};
	return answer(recording, blame, ksl_blame_free, heading, [&](FILE *stream) {
		return ksl_blame_write(blame, unitOf(recording), stream);
	});
}

// The colours stay apart with every common colour blindness.
QRgb holderColor(ksl_actor_kind kind)
{
	switch (kind) {
	case KSL_ACTOR_TASK:
	case KSL_ACTOR_REQUEST:
		return 0xe69f00;
	case KSL_ACTOR_IRQ:
	case KSL_ACTOR_TIMER:
		return 0xcc79a7;
	case KSL_ACTOR_SOFTIRQ:
		return 0x56b4e9;
	case KSL_ACTOR_IDLE:
		return 0x009e73;
	default:
		return 0x707070;
	}
}

int graphPid(const ksl_actor &actor)
{
	return actor.kind == KSL_ACTOR_TASK || actor.kind == KSL_ACTOR_REQUEST ? actor.pid
									       : KSL_NO_PID;
}

} // namespace

Answer<ksl_explanation> queryExplanation(const RecordingPtr &recording, const ksl_sample &sample,
					 Job &job)
{
	ksl_error error{};
	ksl_explanation *explanation =
		ksl_explain_with_progress(&sample, Job::reportProgress, &job, &error);
	if (!explanation)
		return {{}, QString::fromUtf8(error.message)};
	return answer(recording, explanation, ksl_explanation_free, {},
		      [&](FILE *stream) { return ksl_explanation_write(explanation, stream); });
}

Answer<ksl_blame> queryBlame(const Details &details, std::optional<int64_t> threshold,
			     ksl_blame_by by, Job &job)
{
	const RecordingPtr &recording = details.subject.recording;
	ksl_error error{};
	ksl_blame *blame = ksl_blame_together(&details.subject.series, 1, details.selection.get(),
					      threshold.value_or(KSL_ABOVE_P99), by,
					      Job::reportProgress, &job, &error);
	return blameAnswer(recording, blame, error, selectionText(details, unitOf(recording)));
}

Answer<ksl_blame> querySpanBlame(const RecordingPtr &recording, const ksl_sample &span,
				 ksl_blame_by by, Job &job)
{
	const Units units{unitOf(recording), 0};
	ksl_error error{};
	ksl_blame *blame = ksl_blame_of_sample(&span, by, Job::reportProgress, &job, &error);
	return blameAnswer(recording, blame, error,
			   QObject::tr("Task: %1, from %2 to %3\n")
				   .arg(taskLabel(span.task, span.pid), units.time(span.start),
					units.time(span.end)));
}

std::vector<size_t> longSteps(const ksl_explanation &explanation)
{
	const auto length = [&](size_t i) {
		return explanation.path[i].end - explanation.path[i].start;
	};
	const auto longer = [&](size_t a, size_t b) { return length(a) > length(b); };
	std::vector<size_t> longest;
	for (size_t i = 0; i < explanation.step_count; i++) {
		longest.insert(std::upper_bound(longest.begin(), longest.end(), i, longer), i);
		if (longest.size() > mostLongSteps)
			longest.pop_back();
	}
	const auto isTiny = [&](size_t i) {
		return static_cast<double>(length(i)) <
		       leastNotableShare * static_cast<double>(explanation.sample.duration);
	};
	// Where all steps are tiny, the longest few still give places to start from.
	if (!longest.empty() && isTiny(longest.front()))
		longest.resize(std::min(longest.size(), fewestLongSteps));
	else
		longest.erase(std::find_if(longest.begin(), longest.end(), isTiny), longest.end());
	std::sort(longest.begin(), longest.end());
	return longest;
}

QColor colorOf(const ksl_part &part)
{
	switch (part.kind) {
	case KSL_PART_RUNNING:
	case KSL_PART_RAN:
		return 0x0072b2;
	case KSL_PART_BLOCKED:
	case KSL_PART_IN_FUNCTION:
		return 0x661133;
	case KSL_PART_ASLEEP:
	case KSL_PART_OWN_TIMER:
	case KSL_PART_OWN_SLEEP:
	case KSL_PART_SUSPENDED:
		return 0xc8c8c8;
	case KSL_PART_RECLAIM:
	case KSL_PART_FAULT:
		return 0x332288;
	case KSL_PART_THROTTLED:
		return 0xd55e00;
	case KSL_PART_TIMER_LATE:
		return 0xf0e442;
	case KSL_PART_TIMER_RUN:
		return holderColor(KSL_ACTOR_TIMER);
	default:
		return holderColor(part.actor.kind);
	}
}

Place placeOf(const ksl_part &part)
{
	return {{part.start, part.end}, graphPid(part.actor), part.cpu};
}

Place placeOf(const ksl_path_step &step)
{
	// An interrupt shows on its CPU's graph; what has no CPU shows on the waiting task's.
	const int pid = graphPid(step.actor);
	return {{step.start, step.end},
		pid <= 0 && step.cpu < 0 ? graphPid(step.on) : pid,
		step.cpu};
}

Place placeOf(const ksl_waker &waker)
{
	return {{waker.time, waker.time}, graphPid(waker.actor), waker.cpu};
}

} // namespace ksl
