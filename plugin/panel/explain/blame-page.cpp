// SPDX-License-Identifier: LGPL-2.1-only

#include "blame-page.hpp"

namespace ksl {

BlamePage::BlamePage(Controller *source, QWidget *parent)
	: CausePage(source, QStringLiteral("blame"), parent)
{
	connect(controller, &Controller::detailsChanged, this, &BlamePage::refresh);
	connect(controller, &Controller::thresholdChanged, this, &BlamePage::refresh);
}

void BlamePage::showEvent(QShowEvent *)
{
	refresh();
	write();
}

void BlamePage::refresh()
{
	const DetailsPtr details = isVisible() ? controller->details() : nullptr;
	const std::optional<int64_t> threshold = controller->userThreshold();
	if (details == askedDetails && threshold == askedThreshold)
		return;
	askedDetails = details;
	askedThreshold = threshold;
	answer = {};
	worker.cancel();
	// Details of another metric are about to be replaced, and the threshold is not theirs.
	if (details && details->stats.count > 0 &&
	    details->subject.series == controller->subject().series)
		worker.run([details, threshold] { return queryBlame(*details, threshold); },
			   [this](const Answer<ksl_blame> &found) {
				   answer = found;
				   write();
			   });
	write();
}

void BlamePage::write()
{
	if (!answer.result) {
		if (!answer.text.isEmpty())
			begin(tr("There is no blame: %1").arg(answer.text));
		else if (askedDetails && askedDetails->stats.count == 0)
			begin(tr("There are no samples."));
		else
			begin(tr("Adding up the causes…"));
		end();
		return;
	}
	const ksl_blame &blame = *answer.result;
	const Units units = controller->units();
	const QString threshold = units.duration(blame.threshold);
	begin(blame.samples == 0 ? tr("No sample took %1 or more.").arg(threshold)
				 : tr("%1 took %2 or more, %3 in all.")
					   .arg(countText(blame.samples, "sample"), threshold,
						units.duration(blame.total)),
	      askedThreshold ? tr("Samples at or above your threshold")
			     : tr("Samples at or above their p99"),
	      answer.text);
	addCauses(blame.causes, blame.cause_count, blame.samples);
	end();
}

} // namespace ksl
