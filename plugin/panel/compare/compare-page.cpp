// SPDX-License-Identifier: LGPL-2.1-only

#include "compare-page.hpp"

#include "overlay-plot.hpp"
#include "plugin/panel/icon.hpp"
#include "plugin/panel/widgets/banner.hpp"
#include "plugin/panel/widgets/export-button.hpp"
#include "plugin/panel/widgets/metric-chooser.hpp"
#include "plugin/panel/widgets/realtime-switch.hpp"
#include "plugin/panel/widgets/recording-chooser.hpp"
#include "plugin/panel/widgets/styling.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QTabWidget>
#include <QTableView>

namespace ksl {

namespace {

constexpr int mostWrappedCauses = 100;

// Names get the room that the figures leave.
QTableView *newChangeList(const char *name, QAbstractItemModel *model, QWidget *parent)
{
	auto *view = new QTableView(parent);
	view->setObjectName(QString::fromUtf8(name));
	view->setModel(model);
	styleAsList(view);
	QHeaderView *header = view->horizontalHeader();
	header->setStretchLastSection(false);
	header->setDefaultSectionSize(
		view->fontMetrics().horizontalAdvance(QObject::tr("Count before")) + 10);
	header->setSectionResizeMode(0, QHeaderView::Stretch);
	return view;
}

QLabel *captionLabel(const QString &text, QWidget *parent)
{
	QLabel *label = quietLabel(parent);
	label->setText(text);
	return label;
}

} // namespace

ComparePage::ComparePage(Controller *source, QAction *editPairs, QWidget *parent)
	: QWidget(parent), controller(source), changes(new ChangeModel(this)),
	  blame(new BlameChangeModel(this)), results(new QSplitter(Qt::Vertical, this)),
	  table(newChangeList("compare-table", changes, results)),
	  notes(new Banner("compare-notes", this))
{
	results->setChildrenCollapsible(false);
	results->addWidget(table);
	results->addWidget(makeDetails());
	results->setSizes({4500, 5500}); // sizes beyond its room act as shares

	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->setSpacing(4);
	layout->addLayout(makeRunChoosers());
	layout->addLayout(makeChoices(editPairs));
	layout->addWidget(notes);
	layout->addWidget(results, 1);

	connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
		&ComparePage::showLine);
	connect(table, &QTableView::doubleClicked, this, &ComparePage::jumpToWorst);
	connect(controller, &Controller::choicesChanged, this, &ComparePage::showRecordings);
	showStatistic();
	showRecordings();
}

void ComparePage::setOrientation(Qt::Orientation orientation)
{
	results->setOrientation(orientation);
}

QLayout *ComparePage::makeRunChoosers()
{
	auto *grid = new QGridLayout;
	for (const Side side : {Before, After}) {
		const QString caption = side == Before ? tr("Before") : tr("After");
		auto *chooser = choosers[side] = new QComboBox(this);
		chooser->setObjectName(side == Before ? QStringLiteral("compare-before")
						      : QStringLiteral("compare-after"));
		chooser->setAccessibleName(caption);
		chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
		connect(chooser, qOverload<int>(&QComboBox::currentIndexChanged), this,
			&ComparePage::ask);
		grid->addWidget(captionLabel(caption, this), static_cast<int>(side), 0);
		grid->addWidget(chooser, static_cast<int>(side), 1);
	}
	auto *swap = new QToolButton(this);
	swap->setObjectName(QStringLiteral("compare-swap"));
	swap->setIcon(icon(QStringLiteral("swap")));
	swap->setText(tr("Swap before and after"));
	swap->setToolTip(swap->text());
	connect(swap, &QToolButton::clicked, this, [this] {
		const QSignalBlocker blocker(choosers[Before]);
		const int earlier = choosers[Before]->currentIndex();
		choosers[Before]->setCurrentIndex(choosers[After]->currentIndex());
		choosers[After]->setCurrentIndex(earlier);
	});
	grid->addWidget(swap, 0, 2, 2, 1);
	grid->addWidget(new ExportButton(controller, this, [this] { return asked.recordings; }), 0,
			3, 2, 1);
	grid->setColumnStretch(1, 1);
	return grid;
}

QLayout *ComparePage::makeChoices(QAction *editPairs)
{
	auto *metric = new MetricChooser(controller, editPairs, this);
	metric->setObjectName(QStringLiteral("compare-metric"));
	embolden(metric);
	statistic = new QComboBox(this);
	statistic->setObjectName(QStringLiteral("compare-statistic"));
	statistic->setToolTip(tr("The statistic that the table shows"));
	for (int each = 0; each < ChangeModel::statisticCount; each++)
		statistic->addItem(ChangeModel::statisticTitle(each));
	connect(statistic, qOverload<int>(&QComboBox::currentIndexChanged), this,
		&ComparePage::showStatistic);

	auto *line = new QHBoxLayout;
	line->addWidget(metric);
	line->addWidget(statistic);
	line->addWidget(captionLabel(tr("▲ worse   ▼ better"), this), 1, Qt::AlignCenter);
	line->addWidget(new RealtimeSwitch(controller, "compare-realtime", this));
	return line;
}

QWidget *ComparePage::makeDetails()
{
	auto *details = new QWidget(results);
	title = plainLabel(details, "compare-title");
	title->setMinimumWidth(1); // a long name must not widen the dock
	embolden(title);

	figures = new QGridLayout;
	figures->setVerticalSpacing(0);
	const QStringList captions{tr("before"), tr("after"), tr("change")};
	for (int figure = 0; figure < ChangeModel::FigureCount; figure++)
		figures->addWidget(captionLabel(captions[figure], details), figure + 1, 0);
	for (int each = 0; each < ChangeModel::statisticCount; each++) {
		figures->addWidget(captionLabel(ChangeModel::statisticTitle(each), details), 0,
				   each + 1, Qt::AlignRight);
		for (int figure = 0; figure < ChangeModel::FigureCount; figure++)
			figures->addWidget(plainLabel(details), figure + 1, each + 1,
					   Qt::AlignRight);
	}

	auto *tabs = new QTabWidget(details);
	tabs->setObjectName(QStringLiteral("compare-tabs"));
	tabs->setDocumentMode(true);
	plot = new OverlayPlot(controller, tabs);
	QTableView *causes = newChangeList("compare-blame", blame, tabs);
	// A cause's label may be long, so it gets the room and wraps.
	causes->horizontalHeader()->setDefaultSectionSize(
		fontMetrics().horizontalAdvance(tr(">99.9%")) + 16);
	causes->setWordWrap(true);
	const auto fitRows = [causes] {
		for (int row = 0; row < std::min(causes->model()->rowCount(), mostWrappedCauses);
		     row++)
			causes->resizeRowToContents(row);
	};
	connect(blame, &QAbstractItemModel::modelReset, causes, fitRows);
	connect(causes->horizontalHeader(), &QHeaderView::sectionResized, causes, fitRows);
	tabs->addTab(causes, tr("Causes, over all rows"));
	tabs->addTab(plot, tr("Histograms"));

	auto *layout = new QVBoxLayout(details);
	layout->setContentsMargins(0, 0, 0, 0);
	layout->setSpacing(4);
	layout->addWidget(title);
	layout->addLayout(figures);
	layout->addWidget(tabs, 1);
	return details;
}

void ComparePage::showEvent(QShowEvent *)
{
	ask();
}

void ComparePage::hideEvent(QHideEvent *)
{
	if (!comparisonWorker.isBusy())
		return;
	comparisonWorker.cancel();
	asked = {};
}

void ComparePage::showRecordings()
{
	const std::vector<RecordingPtr> &loaded = controller->recordings();
	if (offered != loaded) {
		// A new analysis of the same files keeps the user's choice.
		const bool sameFiles = offered.size() == loaded.size();
		offered = loaded;
		for (const Side side : {Before, After}) {
			const QSignalBlocker blocker(choosers[side]);
			const int chosen = choosers[side]->currentIndex();
			listRecordings(choosers[side], offered);
			const int usual = side == Before ? 0 : choosers[side]->count() - 1;
			choosers[side]->setCurrentIndex(sameFiles ? chosen : usual);
		}
		// What is shown would keep closed files in memory.
		comparisonWorker.cancel();
		asked = {};
		take({});
	}
	ask();
}

void ComparePage::ask()
{
	if (!isVisible() || jumping || offered.size() < 2)
		return;
	Question question{
		{}, metricName(controller->subject().series), controller->subject().realtime};
	for (const Side side : {Before, After})
		question.recordings[side] =
			offered.at(static_cast<size_t>(choosers[side]->currentIndex()));
	if (question.recordings == asked.recordings && question.metric == asked.metric &&
	    question.realtime == asked.realtime)
		return;
	asked = question;
	take({});
	title->setText(tr("Comparing…"));
	comparisonWorker.cancel();
	comparisonWorker.run(
		[question](Job &job) {
			return queryComparison(question.recordings, question.metric,
					       question.realtime, job);
		},
		[this](const ComparisonPtr &comparison) { take(comparison); });
}

void ComparePage::take(const ComparisonPtr &comparison)
{
	changes->setComparison(comparison);
	blame->setComparison(comparison);
	QStringList lines;
	if (comparison && !comparison->result)
		lines.append(tr("These runs cannot be compared: %1").arg(comparison->refusal));
	for (size_t i = 0; comparison && comparison->result && i < comparison->result->note_count;
	     i++)
		lines.append(QString::fromUtf8(comparison->result->notes[i]));
	if (comparison && asked.recordings[Before] == asked.recordings[After])
		lines.append(tr("Before and after are the same trace."));
	notes->setMessage(lines.join(QLatin1Char('\n')), true);

	int line = changes->rowCount() - 1;
	while (line > 0 && comparison->lineName(line) != selectedName)
		line--;
	if (line < 0)
		showLine();
	else
		table->setCurrentIndex(changes->index(line, 0));
}

void ComparePage::showStatistic()
{
	for (int column = 1; column < changes->columnCount(); column++)
		table->setColumnHidden(column, ChangeModel::statisticOf(column) !=
						       statistic->currentIndex());
}

void ComparePage::showLine()
{
	const int line = table->currentIndex().row();
	title->setText(changes->index(line, 0).data().toString());
	for (int column = 1; column < changes->columnCount(); column++) {
		const QModelIndex cell = changes->index(line, column);
		auto *label = static_cast<QLabel *>(
			figures->itemAtPosition(ChangeModel::figureOf(column) + 1,
						ChangeModel::statisticOf(column) + 1)
				->widget());
		label->setText(cell.data().toString());
		label->setToolTip(cell.data(Qt::ToolTipRole).toString());
		label->setFont(cell.data(Qt::FontRole).value<QFont>());
	}
	histogramWorker.cancel();
	plot->setDistributions({}, {});
	if (line < 0)
		return;
	selectedName = title->text();
	const ComparisonPtr comparison = changes->comparison();
	histogramWorker.run([comparison, line] { return queryDistributions(*comparison, line); },
			    [this, units = comparison->units](const BothRuns<Distribution> &both) {
				    plot->setDistributions(both, units);
			    });
}

void ComparePage::jumpToWorst(const QModelIndex &index)
{
	const ComparisonPtr comparison = changes->comparison();
	const ksl_change &change = comparison->line(index.row());
	const bool onBefore = index.column() > 0 &&
			      ChangeModel::figureOf(index.column()) == ChangeModel::BeforeFigure;
	const Side side =
		(onBefore && rowIn(change, Before)) || !rowIn(change, After) ? Before : After;
	const ksl_row *row = rowIn(change, side);
	if (!row)
		return;

	// On the way to the other recording, the controller may pass through another metric.
	const QScopedValueRollback guard(jumping, true);
	const Subject &run = comparison->runs[side];
	controller->showSample(run.recording, ksl_series_sample(run.series, row->worst));
}

} // namespace ksl
