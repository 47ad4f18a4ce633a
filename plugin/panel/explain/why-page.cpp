// SPDX-License-Identifier: LGPL-2.1-only

#include "why-page.hpp"

#include <QKeyEvent>
#include <QToolButton>

#include <numeric>

namespace ksl {

namespace {

constexpr size_t mostMigrations = 20;
constexpr size_t mostOpenWaits = 10;
constexpr size_t stepsOnAPage = 100;
constexpr int patienceMilliseconds = 300;

} // namespace

WhyPage::WhyPage(Controller *source, QWidget *parent)
	: CausePage(source, QStringLiteral("why"), parent),
	  back(addButton(QStringLiteral("why-back"), tr("Back to the sample"),
			 [this] { controller->returnToSample(); }))
{
	patience.setSingleShot(true);
	patience.setInterval(patienceMilliseconds);
	connect(&patience, &QTimer::timeout, this, [this] { take({}, {}); });
	connect(controller, &Controller::chosenSampleChanged, this, &WhyPage::explain);
	connect(controller, &Controller::detailsChanged, this, [this] { write(); });
	connect(controller, &Controller::drilledChanged, back, &QWidget::setVisible);
	back->hide();
	explain();
}

// While the user steps through samples, the last explanation stays for a moment.
void WhyPage::explain()
{
	worker.cancel();
	const std::optional<ksl_sample> &chosen = controller->chosenSample();
	if (!chosen) {
		take({}, {});
		return;
	}
	patience.start();
	worker.run(
		[recording = controller->subject().recording, sample = *chosen](Job &job) {
			const auto found = queryExplanation(recording, sample, job);
			return std::pair(found, found.result ? longSteps(*found.result)
							     : std::vector<size_t>());
		},
		[this](const auto &found) { take(found.first, found.second); });
}

void WhyPage::take(const Answer<ksl_explanation> &found, const std::vector<size_t> &longest)
{
	patience.stop();
	answer = found;
	controller->showPath(answer.result);
	mainSteps = longest;
	firstListedStep.reset();
	openStacks.clear();
	WhyPage::write();
}

// The arrow keys still step through the samples while this page hides their list.
void WhyPage::keyPressEvent(QKeyEvent *event)
{
	if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
		controller->step(event->key() == Qt::Key_Up ? -1 : 1);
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
	const Ranking causes{explanation.causes, explanation.cause_count};
	begin(QString::fromUtf8(explanation.sentence), noteOn(explanation.sample), answer.text);
	for (size_t i = 0; i < explanation.finding_count; i++)
		addFinding(QString::fromUtf8(explanation.findings[i]));
	addMainCauses(causes);
	writePath(explanation);
	if (const Ranking parts{explanation.parts, explanation.part_count}; !parts.readsAs(causes))
		addRanking(tr("As the task saw it"), parts);
	writeMovements(explanation);
	if (explanation.flags.bits & KSL_FLAGS_KNOWN)
		addLine(tr("As the wait began: %1")
				.arg(QString::fromUtf8(
					ksl_describe_flags(explanation.flags).text)));
	for (size_t i = 0; i < explanation.missing_count; i++)
		addAside(QString::fromUtf8(explanation.missing[i]));
	writeStacks(explanation);
	addSmallCauses(causes);
	end();
}

QString WhyPage::noteOn(const ksl_sample &sample) const
{
	const Units units = controller->units();
	if (controller->chosenIsSpan())
		return tr("From %1 to %2").arg(units.time(sample.start), units.time(sample.end));
	const int rank = controller->chosenRank();
	return rank < 0 ? tr("Until %1").arg(units.time(sample.end))
			: tr("Worst #%1, ended at %2").arg(rank + 1).arg(units.time(sample.end));
}

CausePage::Action WhyPage::listingStepsFrom(std::optional<size_t> first)
{
	return [this, first] {
		firstListedStep = first;
		write();
	};
}

void WhyPage::writePath(const ksl_explanation &explanation)
{
	if (explanation.step_count == 0)
		return;
	addHeading(tr("Critical path"));
	if (firstListedStep) {
		writePageOfSteps(explanation, *firstListedStep);
		return;
	}
	if (mainSteps.size() < explanation.step_count)
		addLink(tr("The longest of %1. ").arg(countText(explanation.step_count, "step")),
			tr("List all"), {}, listingStepsFrom(0));
	addSteps(explanation, mainSteps);
}

// A path may have a million steps, which no text view holds.
void WhyPage::writePageOfSteps(const ksl_explanation &explanation, size_t first)
{
	const size_t count = explanation.step_count;
	const size_t end = std::min(first + stepsOnAPage, count);
	addLink(tr("Steps %1 to %2 of %3. ")
			.arg(countText(first + 1), countText(end), countText(count)),
		tr("List the longest"), {}, listingStepsFrom({}));
	if (end < count)
		addLink({}, tr("Later steps"), {}, listingStepsFrom(end));
	if (first > 0)
		addLink({}, tr("Earlier steps"), {}, listingStepsFrom(first - stepsOnAPage));
	std::vector<size_t> page(end - first);
	std::iota(page.begin(), page.end(), first);
	addSteps(explanation, page);
}

void WhyPage::writeInvitation()
{
	if (worker.isBusy()) {
		begin(tr("Following the critical path…"));
		end();
		return;
	}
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
			goingTo(placeOf(waker)));
	}
	for (size_t i = 0; i < std::min(explanation.migration_count, mostMigrations); i++) {
		const ksl_migration &move = explanation.migrations[i];
		const Place place{{move.time, move.time}, KSL_NO_PID, move.to};
		addLink(tr("Moved from CPU %1 to ").arg(move.from), tr("CPU %1").arg(move.to),
			tr(" at %1").arg(units.time(move.time)), goingTo(place));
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
