// SPDX-License-Identifier: LGPL-2.1-only

#include "detail-pane.hpp"

#include "all-metrics-page.hpp"
#include "histogram-plot.hpp"
#include "plugin/panel/explain/blame-page.hpp"
#include "plugin/panel/explain/why-page.hpp"
#include "plugin/panel/icon.hpp"
#include "styling.hpp"
#include "timeline-plot.hpp"
#include "worst-list.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QTabWidget>
#include <QToolButton>

#include <cmath>

namespace ksl {

namespace {

QString detailsSubtitle(const Details &details)
{
	const Subject &subject = details.subject;
	const QString metric = metricName(subject.series);
	if (details.stats.count == 0) {
		const QString text = subject.realtime
					     ? QObject::tr("No %1 samples at a real-time priority")
					     : QObject::tr("No %1 samples");
		return text.arg(metric) +
		       (subject.range ? QObject::tr(" in this range") : QString());
	}
	QString text = countText(details.stats.count, "sample");
	if (details.prio != KSL_NO_PRIO)
		text += QStringLiteral(" · ") + prioText(details.prio);
	return text;
}

} // namespace

DetailPane::DetailPane(Controller *source, QWidget *parent)
	: QWidget(parent), controller(source), body(new QBoxLayout(QBoxLayout::TopToBottom)),
	  plots(new QBoxLayout(QBoxLayout::LeftToRight))
{
	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->setSpacing(2);
	layout->addLayout(makeHeading());
	layout->addLayout(makeFigures());

	tabs = new QTabWidget(this);
	tabs->setObjectName(QStringLiteral("detail-tabs"));
	tabs->setDocumentMode(true);
	tabs->addTab(makeSamplesPage(), tr("Samples"));
	tabs->addTab(new AllMetricsPage(controller, this), tr("All metrics"));
	why = new WhyPage(controller, this);
	tabs->addTab(why, tr("Why"));
	tabs->addTab(new BlamePage(controller, this), tr("Blame"));
	tabs->setCornerWidget(makeSpanButton());
	showUsualTab();
	layout->addWidget(tabs, 1);

	connect(tabs, &QTabWidget::currentChanged, this, [this](int tab) {
		if (tabs->widget(tab) != why)
			controller->savedState.set("tab", tab);
	});
	connect(controller, &Controller::chosenSampleChanged, this, &DetailPane::followChoice);
	connect(controller, &Controller::detailsChanged, this, &DetailPane::showDetails);
	connect(controller, &Controller::chosenSampleChanged, this, &DetailPane::enableSteps);
	showDetails();
}

void DetailPane::showUsualTab()
{
	tabs->setCurrentIndex(controller->savedState.choice("tab", tabs->count() - 1));
}

// Shows the Why tab when a sample is chosen, and the earlier tab when none is.
void DetailPane::followChoice()
{
	if (controller->chosenSample()) {
		const bool hadFocus = tabs->currentWidget()->isAncestorOf(window()->focusWidget());
		tabs->setCurrentWidget(why);
		if (hadFocus)
			why->setFocus();
	} else if (tabs->currentWidget() == why) {
		showUsualTab();
	}
}

QWidget *DetailPane::makeSamplesPage()
{
	auto *page = new QWidget(this);
	auto *layout = new QVBoxLayout(page);
	layout->setContentsMargins(0, 2, 0, 0);
	layout->setSpacing(4);
	layout->addLayout(body, 1);
	plots->addWidget(new HistogramPlot(controller, page));
	plots->addWidget(new TimelinePlot(controller, page));
	body->addLayout(plots, 3);
	body->addWidget(new WorstList(controller, page), 2);
	return page;
}

QWidget *DetailPane::makeSpanButton()
{
	auto *action = new QAction(tr("Explain A to B"), this);
	action->setObjectName(QStringLiteral("explain-span"));
	action->setToolTip(tr("Explain the chosen task's time between markers A and B"));
	connect(action, &QAction::triggered, controller, &Controller::chooseSpan);
	auto *button = new QToolButton(this);
	button->setDefaultAction(action);
	return button;
}

QToolButton *DetailPane::makeButton(const char *name, const QString &text, const QKeySequence &key)
{
	auto *action = new QAction(icon(QString::fromUtf8(name)), text, this);
	action->setObjectName(QString::fromUtf8(name));
	if (!key.isEmpty()) {
		action->setShortcut(key);
		// The keys must also work in the main window while the panel floats.
		action->setShortcutContext(Qt::ApplicationShortcut);
		action->setToolTip(tr("%1 (%2)").arg(text, key.toString(QKeySequence::NativeText)));
	}
	auto *button = new QToolButton(this);
	button->setDefaultAction(action);
	return button;
}

QLayout *DetailPane::makeHeading()
{
	title = plainLabel(this, "detail-title");
	embolden(title, 1.15);
	subtitle = quietLabel(this, "detail-subtitle");
	auto *texts = new QVBoxLayout;
	texts->setSpacing(0);
	for (QLabel *label : {title, subtitle}) {
		label->setWordWrap(true);
		label->setMinimumWidth(1); // a long name must not widen the dock
		texts->addWidget(label);
	}

	showAll = makeButton("show-all", tr("Back to all samples"), {});
	showAll->setAutoRaise(true);
	worst = makeButton("jump-worst", tr("Jump to the worst sample"), tr("Ctrl+J"));
	worst->defaultAction()->setIconText(tr("Jump to worst"));
	worst->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
	previous = makeButton("previous-worst", tr("Previous worst"), tr("Shift+F8"));
	next = makeButton("next-worst", tr("Next worst"), tr("F8"));
	connect(showAll, &QToolButton::triggered, this, [this] { controller->setFocus({}); });
	connect(worst, &QToolButton::triggered, controller, &Controller::jumpToWorst);
	connect(previous, &QToolButton::triggered, this, [this] { controller->step(-1); });
	connect(next, &QToolButton::triggered, this, [this] { controller->step(1); });

	auto *heading = new QHBoxLayout;
	heading->addWidget(showAll);
	heading->addLayout(texts, 1);
	for (QToolButton *button : {worst, previous, next})
		heading->addWidget(button);
	return heading;
}

QLayout *DetailPane::makeFigures()
{
	auto *figures = new QGridLayout;
	figures->setVerticalSpacing(0);
	figures->setHorizontalSpacing(12);
	int column = 0;
	const auto add = [&](const QString &caption, const char *name) {
		QLabel *label = quietLabel(this);
		label->setText(caption);
		QLabel *value = plainLabel(this, name);
		value->setTextInteractionFlags(Qt::TextSelectableByMouse);
		figures->addWidget(label, 0, column);
		figures->addWidget(value, 1, column);
		figures->setColumnStretch(column++, 1);
		return value;
	};
	min = add(tr("min"), "detail-min");
	avg = add(tr("avg"), "detail-avg");
	max = add(tr("max"), "detail-max");
	embolden(max);
	return figures;
}

void DetailPane::showDetails()
{
	const DetailsPtr &details = controller->details();
	const bool focused = details && !details->focus.isEmpty();
	showAll->setVisible(focused);
	title->setText(focused ? taskLabel(details->focus.name.constData(), details->focus.pid)
			       : tr("All samples"));
	subtitle->setText(details ? detailsSubtitle(*details) : QString());

	const ksl_stats stats = details ? details->stats : ksl_stats{};
	const auto show = [&](QLabel *label, int64_t value) {
		label->setText(stats.count > 0 ? controller->units().exact(value) : tr("–"));
	};
	show(min, stats.min);
	show(avg, std::llround(stats.mean));
	show(max, stats.max);
	enableSteps();
}

void DetailPane::enableSteps()
{
	const DetailsPtr &details = controller->details();
	worst->defaultAction()->setEnabled(!details || !details->worst.empty());
	previous->defaultAction()->setEnabled(controller->rankAfterStep(-1) >= 0);
	next->defaultAction()->setEnabled(controller->rankAfterStep(1) >= 0);
}

void DetailPane::resizeEvent(QResizeEvent *)
{
	const int line = fontMetrics().height();
	const bool flat = width() > 46 * line && height() < 24 * line;
	const bool tall = height() > 32 * line;
	body->setDirection(flat ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
	plots->setDirection(tall ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

} // namespace ksl
