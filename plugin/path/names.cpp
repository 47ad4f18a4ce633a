// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/path/names.hpp"

#include "plugin/panel/model/text.hpp"

namespace ksl {

namespace {

Units unitsOf(const Route &route)
{
	return {ksl_analysis_summary(route.recording->analysis.get())->unit, 0};
}

QString withPriority(const ksl_actor &task)
{
	const QString label = taskLabel(task.name, task.pid);
	return task.prio == KSL_NO_PRIO ? label
					: QStringLiteral("%1 (%2)").arg(label, prioText(task.prio));
}

QStringList stepNames(const ksl_path_step &step)
{
	const QString label = QString::fromUtf8(step.label);
	const QString name = QString::fromUtf8(step.actor.name);

	if (step.kind == KSL_PART_RAN)
		return {label, QObject::tr("running"), QObject::tr("runs")};
	if (step.kind == KSL_PART_AWAITED)
		return {label, QObject::tr("waits for %1").arg(name), name};
	if (step.kind != KSL_PART_HELD)
		return {label, QString::fromUtf8(ksl_step_kind_name(&step))};
	if (step.actor.kind != KSL_ACTOR_TASK || step.on.pid <= 0)
		return {label, name};
	return {QObject::tr("kept off the CPU by %1").arg(label),
		QObject::tr("behind %1").arg(label), QObject::tr("behind %1").arg(name), name};
}

} // namespace

QStringList namesOf(const Stretch &stretch)
{
	const ksl_path_step &step = *stretch.step;

	if (stretch.role == Stretch::Role::OnPath)
		return stepNames(step);
	if (stretch.role == Stretch::Role::Waiting) {
		const QString waits = QObject::tr("waits for %1");
		return {waits.arg(withPriority(step.on)),
			waits.arg(QString::fromUtf8(step.on.name)), QObject::tr("waits")};
	}
	const QString label = QString::fromUtf8(step.label);
	const QString cpu =
		step.cpu < 0 ? QObject::tr("the CPU") : QObject::tr("CPU %1").arg(step.cpu);
	return {QObject::tr("%1 holds %2").arg(label, cpu), label,
		QString::fromUtf8(step.actor.name)};
}

QStringList crowdNamesOf(const Stretch &stretch)
{
	const ksl_path_step &step = *stretch.step;
	const QString name = QString::fromUtf8(step.actor.name);

	if (step.kind != KSL_PART_HELD || step.actor.kind != KSL_ACTOR_TASK)
		return {name};
	return {QObject::tr("behind %1 threads").arg(name), QObject::tr("behind %1").arg(name),
		name};
}

QStringList mainCauseNames(const Route &route)
{
	const ksl_explanation &explanation = *route.explanation;
	if (explanation.cause_count == 0)
		return {};

	const ksl_part &cause = explanation.causes[0];
	const QString name = QString::fromUtf8(cause.actor.name);
	// Where one task ran, its band says the rest, and a short caption hides no arrows.
	const bool oneRan =
		cause.tasks == 1 && (cause.kind == KSL_PART_HELD || cause.kind == KSL_PART_RAN);
	const QString caption = QObject::tr("Main cause: %1, %2"), share = percentText(cause.share);
	return {caption.arg(oneRan ? name : QString::fromUtf8(cause.label), share),
		caption.arg(name, share), name};
}

QString durationOf(const Stretch &stretch, const Route &route)
{
	return unitsOf(route).duration(stretch.end - stretch.start);
}

QString describe(const Stretch &stretch, const Route &route)
{
	const ksl_path_step &step = *stretch.step;
	QString text =
		QStringLiteral("%1: %2").arg(namesOf(stretch).front(), durationOf(stretch, route));
	if (stretch.role == Stretch::Role::OnPath && step.inside)
		text += QObject::tr("\ninside %1").arg(QString::fromUtf8(step.inside));
	return text;
}

} // namespace ksl
