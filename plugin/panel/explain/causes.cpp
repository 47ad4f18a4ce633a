// SPDX-License-Identifier: LGPL-2.1-only

#include "causes.hpp"

#include "plugin/panel/model/text.hpp"

#include <QFileInfo>

namespace ksl {

namespace {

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

Answer<ksl_explanation> queryExplanation(const RecordingPtr &recording, const ksl_sample &sample)
{
	ksl_error error{};
	ksl_explanation *explanation = ksl_explain(&sample, &error);
	if (!explanation)
		return {{}, QString::fromUtf8(error.message)};
	return answer(recording, explanation, ksl_explanation_free, {},
		      [&](FILE *stream) { return ksl_explanation_write(explanation, stream); });
}

Answer<ksl_blame> queryBlame(const Details &details, std::optional<int64_t> threshold)
{
	const RecordingPtr &recording = details.subject.recording;
	const ksl_unit unit = ksl_analysis_summary(recording->analysis.get())->unit;
	ksl_error error{};
	ksl_blame *blame = ksl_blame_new(details.subject.series, details.selection.get(),
					 threshold.value_or(KSL_ABOVE_P99), &error);
	if (!blame)
		return {{}, QString::fromUtf8(error.message)};
	return answer(recording, blame, ksl_blame_free, selectionText(details, unit),
		      [&](FILE *stream) { return ksl_blame_write(blame, unit, stream); });
}

QColor colorOf(const ksl_part &part)
{
	switch (part.kind) {
	case KSL_PART_RUNNING:
		return 0x0072b2;
	case KSL_PART_BLOCKED:
		return 0x661133;
	case KSL_PART_ASLEEP:
		return 0xc8c8c8;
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

Place placeOf(const ksl_waker &waker)
{
	return {{waker.time, waker.time}, graphPid(waker.actor), waker.cpu};
}

} // namespace ksl
