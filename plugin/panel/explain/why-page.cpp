// SPDX-License-Identifier: LGPL-2.1-only

#include "why-page.hpp"

#include <QKeyEvent>
#include <QToolButton>

namespace ksl {

namespace {

constexpr size_t mostMigrations = 20;
constexpr size_t mostOpenWaits = 10;

} // namespace

WhyPage::WhyPage(Controller *source, QWidget *parent)
	: CausePage(source, QStringLiteral("why"), parent),
	  back(addButton(QStringLiteral("why-back"), tr("Back to the sample"), [this] {
		  if (const std::optional<ksl_sample> sample = controller->chosenSample())
			  controller->chooseSample(*sample);
	  }))
{
	connect(controller, &Controller::chosenSampleChanged, this, &WhyPage::explain);
	connect(controller, &Controller::detailsChanged, this, [this] { write(); });
	explain();
}

// While the user steps through samples, the last explanation stays until the next is ready.
void WhyPage::explain()
{
	worker.cancel();
	back->hide();
	const auto take = [this](const Answer<ksl_explanation> &found) {
		answer = found;
		controller->showPath(answer.result);
		openStacks.clear();
		WhyPage::write();
	};
	const std::optional<ksl_sample> &chosen = controller->chosenSample();
	if (!chosen) {
		take({});
		return;
	}
	worker.run([recording = controller->subject().recording,
		    sample = *chosen] { return queryExplanation(recording, sample); },
		   take);
}

void WhyPage::goTo(const Place &place)
{
	CausePage::goTo(place);
	back->show();
}

// The arrow keys still step through the samples while this page hides their list.
void WhyPage::keyPressEvent(QKeyEvent *event)
{
	if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
		controller->chooseRank(
			controller->rankAfterStep(event->key() == Qt::Key_Up ? -1 : 1));
	else
		QWidget::keyPressEvent(event);
}

void WhyPage::write()
{
	if (!answer.result) {
		writeInvitation();
		return;
	}
	const ksl_explanation &explanation = *answer.result;
	const QString time = controller->units().time(explanation.sample.end);
	const int rank = controller->chosenRank();
	begin(QString::fromUtf8(explanation.sentence),
	      rank < 0 ? tr("Until %1").arg(time)
		       : tr("Worst #%1, ended at %2").arg(rank + 1).arg(time),
	      answer.text);
	addCauses(explanation.parts, explanation.part_count);
	for (size_t i = 0; i < explanation.finding_count; i++)
		addFinding(QString::fromUtf8(explanation.findings[i]));
	writeMovements(explanation);
	if (explanation.flags.bits & KSL_FLAGS_KNOWN)
		addLine(tr("As the wait began: %1")
				.arg(QString::fromUtf8(
					ksl_describe_flags(explanation.flags).text)));
	for (size_t i = 0; i < explanation.missing_count; i++)
		addAside(QString::fromUtf8(explanation.missing[i]));
	writeStacks(explanation);
	end();
}

void WhyPage::writeInvitation()
{
	begin(answer.text.isEmpty() ? tr("Choose a sample to see where its time went.")
				    : tr("This sample has no explanation: %1").arg(answer.text));
	if (const DetailsPtr &details = controller->details(); details && !details->worst.empty())
		addLink({}, tr("Explain the worst sample"), {},
			[this] { controller->jumpToWorst(); });

	const ListingPtr &listing = controller->listing();
	const size_t waits = listing ? std::min(listing->longOpenWaits, mostOpenWaits) : 0;
	if (waits > 0)
		addLine(tr("Still open when the trace ended:"));
	for (size_t i = 0; i < waits; i++) {
		const ksl_open_wait &wait = listing->openWaits[i];
		addLink(QStringLiteral("  "), taskLabel(wait.name, wait.pid),
			tr(", for at least %1").arg(controller->units().duration(wait.at_least)),
			[this, listing, i] {
				controller->chooseSample(listing->openWaits[i].sample);
			});
	}
	end();
}

void WhyPage::writeMovements(const ksl_explanation &explanation)
{
	const Units units = controller->units();
	for (size_t i = 0; i < explanation.waker_count; i++) {
		const ksl_waker &waker = explanation.wakers[i];
		addLink(i == 0 ? tr("Woken by ") : tr("  which was woken by "),
			QString::fromUtf8(waker.label),
			tr(" on CPU %1 at %2").arg(waker.cpu).arg(units.time(waker.time)),
			[this, place = placeOf(waker)] { goTo(place); });
	}
	for (size_t i = 0; i < std::min(explanation.migration_count, mostMigrations); i++) {
		const ksl_migration &move = explanation.migrations[i];
		const Place place{{move.time, move.time}, KSL_NO_PID, move.to};
		addLink(tr("Moved from CPU %1 to ").arg(move.from), tr("CPU %1").arg(move.to),
			tr(" at %1").arg(units.time(move.time)), [this, place] { goTo(place); });
	}
	if (explanation.migration_count > mostMigrations)
		addAside(tr("and %1").arg(
			countText(explanation.migration_count - mostMigrations, "more move")));
}

void WhyPage::writeStacks(const ksl_explanation &explanation)
{
	for (size_t i = 0; i < explanation.stack_count; i++) {
		const ksl_stack &stack = explanation.stacks[i];
		const bool open = openStacks.count(i) > 0;
		addLink({},
			tr("%1 Kernel stack %2")
				.arg(open ? tr("▾") : tr("▸"), QString::fromUtf8(stack.title)),
			tr(", on CPU %1").arg(stack.cpu), [this, i] {
				if (openStacks.erase(i) == 0)
					openStacks.insert(i);
				write();
			});
		if (open)
			addCode(QString::fromUtf8(stack.frames).trimmed());
	}
}

} // namespace ksl
