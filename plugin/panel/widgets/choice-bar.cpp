// SPDX-License-Identifier: LGPL-2.1-only

#include "choice-bar.hpp"

#include "export-button.hpp"
#include "metric-chooser.hpp"
#include "plugin/panel/icon.hpp"
#include "realtime-switch.hpp"
#include "styling.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace ksl {

namespace {

// Refills a chooser only if its items changed, since its list may be open.
void offer(QComboBox *chooser, const QStringList &items, int chosen)
{
	const QSignalBlocker blocker(chooser);
	bool same = chooser->count() == items.size();
	for (int i = 0; same && i < items.size(); i++)
		same = chooser->itemText(i) == items[i];
	if (!same) {
		chooser->clear();
		chooser->addItems(items);
	}
	chooser->setCurrentIndex(chosen);
}

// Leaves out the grouping that gives the same rows as the metric's default.
QList<ksl_grouping> groupingsOf(const ksl_series *series)
{
	QList<ksl_grouping> groupings{KSL_BY_ROW};
	for (const ksl_grouping other :
	     {KSL_BY_TASK, KSL_BY_NAME, KSL_BY_CPU, KSL_BY_PRIO, KSL_BY_PATTERN})
		if (!rowsAre(series, KSL_BY_ROW, other))
			groupings.append(other);
	return groupings;
}

QToolButton *menuButton(QMenu *menu, QWidget *parent)
{
	auto *button = new QToolButton(parent);
	button->setObjectName(QStringLiteral("menu"));
	button->setIcon(icon(QStringLiteral("menu")));
	button->setText(QObject::tr("Pairs, budgets, comparison and config files"));
	button->setToolTip(button->text());
	button->setPopupMode(QToolButton::InstantPopup);
	button->setMenu(menu);
	return button;
}

} // namespace

ChoiceBar::ChoiceBar(Controller *source, SetupMenu *setup, QWidget *parent)
	: QWidget(parent), controller(source), summary(quietLabel(this, "metric-summary")),
	  scopeNote(quietLabel(this, "scope-note"))
{
	makeControls();
	auto *metric = new MetricChooser(controller, setup->editPairs, this);
	embolden(metric);
	summary->setWordWrap(true);
	summary->setMinimumWidth(1); // a long word must not widen the dock
	scopeNote->setWordWrap(true);

	auto *what = new QHBoxLayout;
	what->addWidget(metric);
	what->addWidget(summary, 1);
	what->addWidget(new ExportButton(controller, this));
	what->addWidget(menuButton(setup, this));
	auto *which = new QHBoxLayout;
	which->addWidget(filter, 1);
	which->addWidget(grouping);
	which->addWidget(scope);
	which->addWidget(new RealtimeSwitch(controller, "realtime", this));

	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->setSpacing(4);
	layout->addLayout(what);
	layout->addLayout(which);
	layout->addWidget(scopeNote);

	connect(controller, &Controller::choicesChanged, this, &ChoiceBar::showChoices);
	showChoices();
}

QComboBox *ChoiceBar::makeChooser(const char *name, const QString &tooltip,
				  const std::function<void(int)> &choose)
{
	auto *chooser = new QComboBox(this);
	chooser->setObjectName(QString::fromUtf8(name));
	chooser->setToolTip(tooltip);
	chooser->setAccessibleName(tooltip);
	chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
	connect(chooser, qOverload<int>(&QComboBox::currentIndexChanged), this, choose);
	return chooser;
}

void ChoiceBar::makeControls()
{
	filter = new QLineEdit(this);
	filter->setObjectName(QStringLiteral("filter"));
	filter->setPlaceholderText(tr("Filter"));
	filter->setToolTip(tr("Show only the rows whose name or pid has this text"));
	filter->setClearButtonEnabled(true);
	filter->setMinimumWidth(4 * fontMetrics().height());
	connect(filter, &QLineEdit::textChanged, this,
		[this](const QString &text) { controller->setFilter(text.trimmed()); });

	grouping = makeChooser("grouping", tr("What a row is"), [this](int index) {
		controller->setGrouping(groupingsOf(controller->subject().series).value(index));
	});
	grouping->setMaximumWidth(8 * fontMetrics().height()); // a pair's field may be long
	scope = makeChooser("scope", tr("Count the samples that end in this range"),
			    [this](int index) { controller->setScope(static_cast<Scope>(index)); });
}

void ChoiceBar::showChoices()
{
	if (!controller->subject().series)
		return;
	summary->setText(
		QString::fromUtf8(ksl_series_metric(controller->subject().series)->summary));
	summary->setToolTip(plainTooltip(summary->text()));
	showGroupings();
	showScope();
	if (filter->text().trimmed() != controller->arrangement().filter)
		filter->setText(controller->arrangement().filter);
}

void ChoiceBar::showGroupings()
{
	const Subject &subject = controller->subject();
	QStringList titles;
	for (const ksl_grouping each : groupingsOf(subject.series))
		titles.append(tr("By %1").arg(rowTitle(subject.series, each)));
	const QString chosen = tr("By %1").arg(rowTitle(subject.series, subject.grouping));
	offer(grouping, titles, static_cast<int>(titles.indexOf(chosen)));
}

void ChoiceBar::showScope()
{
	const Scope chosen = controller->scope();
	offer(scope, {tr("Whole trace"), tr("Visible range"), tr("A to B")},
	      static_cast<int>(chosen));

	const Units units = controller->units();
	if (const std::optional<TimeRange> &range = controller->subject().range)
		scopeNote->setText(tr("Samples that end from %1 to %2")
					   .arg(units.time(range->from, KSL_NANOSECONDS),
						units.time(range->to, KSL_NANOSECONDS)));
	else if (chosen == Scope::BetweenMarkers)
		scopeNote->setText(
			tr("Set both markers: click Marker A and double-click the graph, "
			   "then the same for Marker B. Until then the whole trace counts."));
	else
		scopeNote->setText(tr("The whole trace counts until the graph is drawn."));
	scopeNote->setVisible(chosen != Scope::WholeTrace);
}

} // namespace ksl
