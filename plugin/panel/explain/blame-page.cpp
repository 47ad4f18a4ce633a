// SPDX-License-Identifier: LGPL-2.1-only

#include "blame-page.hpp"

#include <QToolButton>

namespace ksl {

BlamePage::BlamePage(Controller *source, QWidget *parent)
	: CausePage(source, QStringLiteral("blame"), parent),
	  byFunction(addButton(QStringLiteral("blame-by-function"), tr("By function"),
			       [this] { refresh(); }))
{
	byFunction->setCheckable(true);
	byFunction->setToolTip(tr(
		"Group the time in which tasks slept by the kernel function in which they went to sleep"));
	connect(controller, &Controller::chosenSampleChanged, this, &BlamePage::refresh);
	connect(controller, &Controller::detailsChanged, this, &BlamePage::refresh);
	connect(controller, &Controller::thresholdChanged, this, &BlamePage::refresh);
}

void BlamePage::showEvent(QShowEvent *)
{
	refresh();
	write();
}

void BlamePage::hideEvent(QHideEvent *)
{
	if (!worker.isBusy())
		return;
	worker.cancel();
	asked = {};
}

bool BlamePage::Question::operator==(const Question &other) const
{
	return details == other.details && threshold == other.threshold && span == other.span &&
	       by == other.by;
}

void BlamePage::refresh()
{
	const std::optional<ksl_sample> &chosen = controller->chosenSample();
	Question question;
	if (isVisible()) {
		question = {controller->details(),
			    controller->userThreshold(),
			    {},
			    byFunction->isChecked() ? KSL_BLAME_BY_FUNCTION : KSL_BLAME_BY_WAKER};
		if (chosen && controller->chosenIsSpan())
			question.span = {chosen->start, chosen->end};
	}
	if (question == asked)
		return;
	asked = question;
	answer = {};
	worker.cancel();
	const auto take = [this](const Answer<ksl_blame> &found) {
		answer = found;
		write();
	};
	const DetailsPtr &details = question.details;
	if (chosen && question.span)
		worker.run([recording = controller->subject().recording, span = *chosen,
			    by = question.by](
				   Job &job) { return querySpanBlame(recording, span, by, job); },
			   take);
	// Details of another metric are about to be replaced, and the threshold is not theirs.
	else if (details && details->stats.count > 0 &&
		 details->subject.series == controller->subject().series)
		worker.run(
			[question](Job &job) {
				return queryBlame(*question.details, question.threshold,
						  question.by, job);
			},
			take);
	write();
}

void BlamePage::write()
{
	if (!answer.result) {
		if (!answer.text.isEmpty())
			begin(tr("There is no blame: %1").arg(answer.text));
		else if (!asked.span && asked.details && asked.details->stats.count == 0)
			begin(tr("There are no samples."));
		else
			begin(tr("Adding up the causes…"));
		end();
		return;
	}
	const ksl_blame &blame = *answer.result;
	const uint64_t samples = asked.span ? 0 : blame.samples;
	const Ranking causes{blame.root_causes, blame.root_cause_count, samples};
	const Ranking parts{blame.causes, blame.cause_count, samples};
	beginWith(blame);
	if (asked.by == KSL_BLAME_BY_FUNCTION) {
		addMainCauses(parts);
		addRanking(tr("Root causes"), causes);
		addSmallCauses(parts);
	} else {
		addMainCauses(causes);
		if (!parts.readsAs(causes))
			addRanking(tr("As the tasks saw it"), parts);
		addSmallCauses(causes);
	}
	end();
}

void BlamePage::beginWith(const ksl_blame &blame)
{
	const Units units = controller->units();
	if (const std::optional<ksl_sample> &span = controller->chosenSample();
	    span && asked.span) {
		begin(tr("%1, for the %2 between A and B.")
			      .arg(taskLabel(span->task, span->pid), units.duration(blame.total)),
		      tr("From %1 to %2")
			      .arg(units.time(asked.span->from), units.time(asked.span->to)),
		      answer.text);
		return;
	}
	const QString threshold = units.duration(blame.threshold);
	begin(blame.samples == 0 ? tr("No sample took %1 or more.").arg(threshold)
				 : tr("%1 took %2 or more, %3 in all.")
					   .arg(countText(blame.samples, "sample"), threshold,
						units.duration(blame.total)),
	      asked.threshold ? tr("At or above your threshold") : tr("At or above their p99"),
	      answer.text);
}

} // namespace ksl
