// SPDX-License-Identifier: LGPL-2.1-only

#include "run-page.hpp"

#include "clip-list.hpp"
#include "plugin/panel/model/notes.hpp"
#include "plugin/panel/widgets/banner.hpp"
#include "plugin/panel/widgets/styling.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>

namespace ksl {

RunPage::RunPage(RunFollower *source, QWidget *parent)
	: QWidget(parent), follower(source), unreadable(new Banner("run-problem", this)),
	  clipsTitle(plainLabel(this, "clips-title")), cause(plainLabel(this, "clip-cause")),
	  title(plainLabel(this, "run-title")), totals(plainLabel(this, "run-totals")),
	  notes(plainLabel(this, "run-notes")), metrics(new QComboBox(this)),
	  table(new QTableView(this)), rows(new RowModel(this))
{
	auto *clipProblem = new Banner("clip-problem", this);
	for (QLabel *label : {clipsTitle, cause, title, totals, notes})
		label->setWordWrap(true);
	embolden(clipsTitle);
	embolden(title);
	cause->setTextInteractionFlags(Qt::TextSelectableByMouse);
	metrics->setObjectName(QStringLiteral("run-metric"));
	metrics->setAccessibleName(tr("Metric"));
	metrics->setSizeAdjustPolicy(QComboBox::AdjustToContents);
	makeTable();

	auto *heading = new QHBoxLayout;
	heading->addWidget(title, 1);
	heading->addWidget(metrics);
	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(0, 4, 0, 0);
	layout->setSpacing(4);
	layout->addWidget(unreadable);
	layout->addWidget(clipsTitle);
	layout->addWidget(new ClipList(follower, this));
	layout->addWidget(clipProblem);
	layout->addWidget(cause);
	layout->addSpacing(8);
	layout->addLayout(heading);
	layout->addWidget(totals);
	layout->addWidget(table, 1);
	layout->addWidget(notes);

	connect(follower, &RunFollower::runChanged, this, &RunPage::showRun);
	connect(follower, &RunFollower::loadedChanged, this, &RunPage::showCause);
	connect(follower, &RunFollower::problemChanged, clipProblem,
		[clipProblem](const QString &text) { clipProblem->setMessage(text, true); });
	connect(metrics, &QComboBox::currentTextChanged, this, &RunPage::requestListing);
}

void RunPage::makeTable()
{
	table->setObjectName(QStringLiteral("run-table"));
	table->setAccessibleName(tr("Statistics of the whole run"));
	table->setModel(rows);
	styleAsList(table);
	table->setSelectionMode(QAbstractItemView::NoSelection);
	table->horizontalHeader()->setSortIndicator(RowModel::Max, Qt::DescendingOrder);
	table->setSortingEnabled(true);
	connect(table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this,
		&RunPage::requestListing);
}

void RunPage::showRun()
{
	const Run &run = *follower->run();
	unreadable->setMessage(run.problem, true);
	if (!run.summary)
		return;

	const ksl_summary &trace = *ksl_analysis_summary(run.summary->analysis.get());
	clipsTitle->setText(run.clips.empty() ? tr("This run has no clips.")
					      : tr("%1, the worst first. Click one to open it.")
							.arg(countText(run.clips.size(), "clip")));
	title->setText(tr("The whole run: %1, %2")
			       .arg(Units{trace.unit}.duration(static_cast<double>(trace.end) -
							       static_cast<double>(trace.start)),
				    countText(trace.events, "event")));

	QStringList names;
	for (const ksl_series *series : seriesOf(*run.summary))
		names.append(metricName(series));
	const QString chosen = metrics->count() > 0 || run.clips.empty() ? metrics->currentText()
									 : run.clips.front().metric;
	// The list may be open while the watch goes on.
	if (names != metricNames) {
		const QSignalBlocker blocker(metrics);
		metricNames = names;
		metrics->clear();
		metrics->addItems(names);
		metrics->setCurrentText(chosen);
	}
	showCause();
	requestListing();
}

void RunPage::showCause()
{
	const int rank = follower->loadedRank();
	cause->setText(rank < 0 ? QString()
				: follower->run()->clips[static_cast<size_t>(rank)].cause);
	cause->setVisible(!cause->text().isEmpty());
}

void RunPage::requestListing()
{
	Subject subject;
	subject.recording = follower->run() ? follower->run()->summary : nullptr;
	subject.series = subject.recording ? findSeries(*subject.recording, metrics->currentText())
					   : nullptr;
	worker.cancel();
	if (!subject.series) {
		showListing(nullptr);
		return;
	}

	const int column = table->horizontalHeader()->sortIndicatorSection();
	const Arrangement arrangement{{},
				      RowModel::orderOf(column),
				      table->horizontalHeader()->sortIndicatorOrder() !=
					      RowModel::naturalOrder(column)};
	worker.run([=] { return queryListing(subject, arrangement, AutomaticThreshold{}); },
		   [this](const ListingPtr &listing) { showListing(listing); });
}

void RunPage::showListing(const ListingPtr &listing)
{
	const Units units{
		listing ? ksl_analysis_summary(listing->subject.recording->analysis.get())->unit
			: KSL_UNIT_NS};
	rows->setListing(listing, units, {});
	table->setColumnHidden(RowModel::Priority, !listing || !listing->hasPriorities);
	for (const int column : {RowModel::Missed, RowModel::Period, RowModel::Jitter})
		table->setColumnHidden(column, RowModel::lacksColumn(listing, column));
	for (int column = 0; column < RowModel::ColumnCount; column++)
		table->setColumnWidth(
			column,
			std::min(std::max(widestCell(table, column) + 14,
					  table->horizontalHeader()->sectionSizeHint(column)),
				 12 * fontMetrics().height()));

	const ksl_row all = listing ? listing->all : ksl_row{};
	totals->setText(all.stats.count == 0 ? tr("No samples")
					     : tr("%1 · avg %2 · p99 %3 · max %4")
						       .arg(countText(all.stats.count, "sample"),
							    units.duration(all.stats.mean),
							    units.duration(all.percentiles.p99),
							    units.duration(all.stats.max)));

	Notes leftOut = listing ? notesOn(*listing, units, {}) : Notes{};
	if (all.is_approximate)
		leftOut.headlines.append(tr("percentiles are up to 0.1% too high"));
	QFont weight = font();
	weight.setBold(leftOut.serious);
	notes->setFont(weight);
	notes->setText(leftOut.headlines.join(QStringLiteral(" · ")));
	notes->setToolTip(leftOut.lines.isEmpty()
				  ? QString()
				  : plainTooltip(leftOut.lines.join(QLatin1Char('\n'))));
}

} // namespace ksl
