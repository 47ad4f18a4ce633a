// SPDX-License-Identifier: LGPL-2.1-only

#include "all-metrics-page.hpp"

#include "segment-bar.hpp"
#include "styling.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QStandardItemModel>
#include <QTableView>

namespace ksl {

namespace {

// The colours differ in lightness too, and stay apart with every common colour blindness.
constexpr QRgb activityColors[KSL_ACTIVITIES] = {0x0072b2, 0xe69f00, 0x661133, 0xc8c8c8};

// A task keeps its name and pid under another metric, though not its key.
bool sameFocus(const Focus &a, const Focus &b)
{
	if (a.isEmpty() || b.isEmpty())
		return a.isEmpty() == b.isEmpty();
	return a.pid == b.pid && a.name == b.name &&
	       (!a.rowKey || !b.rowKey || *a.rowKey == *b.rowKey);
}

} // namespace

AllMetricsPage::AllMetricsPage(Controller *source, QWidget *parent)
	: QWidget(parent), controller(source), split(new SegmentBar(this)),
	  note(quietLabel(this, "all-metrics-note")), view(new QTableView(this)),
	  lines(new QStandardItemModel(this))
{
	split->setObjectName(QStringLiteral("time-split"));
	split->setAccessibleName(tr("How the time divides"));
	note->setWordWrap(true);
	lines->setHorizontalHeaderLabels(
		{tr("Metric"), tr("Count"), tr("Avg"), tr("p99"), tr("Max")});
	view->setObjectName(QStringLiteral("all-metrics"));
	view->setAccessibleName(tr("All metrics"));
	view->setModel(lines);
	view->setEditTriggers(QAbstractItemView::NoEditTriggers);
	styleAsList(view);
	view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 2);

	QHeaderView *header = view->horizontalHeader();
	header->setSectionsClickable(false);
	header->setStretchLastSection(false);
	header->setSectionResizeMode(QHeaderView::ResizeToContents);
	header->setSectionResizeMode(0, QHeaderView::Stretch);
	header->setMinimumSectionSize(fontMetrics().horizontalAdvance(tr("888.8 ms")) + 12);
	header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
	lines->horizontalHeaderItem(0)->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);

	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(0, 4, 0, 0);
	layout->setSpacing(4);
	layout->addWidget(split);
	layout->addWidget(note);
	layout->addWidget(view, 1);

	connect(view->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
		const QModelIndexList selected = view->selectionModel()->selectedRows();
		if (!following && !selected.isEmpty())
			controller->setSeries(
				metrics->lines[static_cast<size_t>(selected.first().row())].series);
	});
	connect(split, &SegmentBar::segmentClicked, this, &AllMetricsPage::chooseActivity);
	connect(controller, &Controller::detailsChanged, this, &AllMetricsPage::refresh);
	connect(controller, &Controller::choicesChanged, this, &AllMetricsPage::showMetric);
}

void AllMetricsPage::showEvent(QShowEvent *)
{
	refresh();
}

void AllMetricsPage::refresh()
{
	const DetailsPtr details = controller->details();
	const bool sameSubject = details && details->subject.recording == askedSubject.recording &&
				 sameFocus(details->focus, askedFocus);
	if (!sameSubject) {
		worker.cancel();
		askedSubject = {};
		showAllMetrics({}, details ? tr("Measuring…") : QString());
	} else if (worker.isBusy() || (details->subject.realtime == askedSubject.realtime &&
				       details->subject.range == askedSubject.range)) {
		return; // called again after each result, so a long scroll shows progress
	}
	if (!details || !isVisible())
		return;
	if (!spansMetrics(details->focus)) {
		showAllMetrics({},
			       tr("Only this metric has such a row. Click a task to see all its "
				  "metrics."));
		return;
	}
	askedSubject = details->subject;
	askedFocus = details->focus;
	worker.run([subject = askedSubject,
		    focus = askedFocus](Job &job) { return queryAllMetrics(subject, focus, job); },
		   [this](const AllMetricsPtr &result) {
			   showAllMetrics(result,
					  result ? QString()
						 : tr("There is not enough memory for this."));
			   refresh();
		   });
}

void AllMetricsPage::showAllMetrics(const AllMetricsPtr &result, const QString &remark)
{
	metrics = result;
	note->setText(remark);
	if (metrics && metrics->lines.empty())
		note->setText(askedSubject.realtime ? tr("No samples at a real-time priority.")
						    : tr("No samples in this selection."));
	else if (metrics && !metrics->split)
		note->setText(tr("Click a task to see how its time divides."));
	showLines();
	showSplit();
	note->setVisible(!note->text().isEmpty());
}

void AllMetricsPage::showLines()
{
	const QScopedValueRollback guard(following, true);
	const Units units = controller->units();
	lines->setRowCount(metrics ? static_cast<int>(metrics->lines.size()) : 0);
	for (int row = 0; row < lines->rowCount(); row++) {
		const AllMetrics::Line &line = metrics->lines[static_cast<size_t>(row)];
		const QString summary = QString::fromUtf8(ksl_series_metric(line.series)->summary);
		int column = 0;
		for (const QString &text :
		     {metricName(line.series), countText(line.stats.count),
		      units.duration(line.stats.mean), units.duration(line.p99),
		      units.duration(line.stats.max)}) {
			auto *item = new QStandardItem(text);
			item->setToolTip(plainTooltip(summary));
			item->setTextAlignment(Qt::AlignVCenter |
					       (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
			lines->setItem(row, column++, item);
		}
	}
	showMetric();
}

void AllMetricsPage::showSplit()
{
	std::vector<SegmentBar::Segment> segments;
	QStringList unknown;
	bool anyTime = false;
	activities.clear();
	for (int i = 0; metrics && metrics->split && i < KSL_ACTIVITIES; i++) {
		const ksl_time_split &time = *metrics->split;
		const auto activity = static_cast<ksl_activity>(i);
		const QString name = QString::fromUtf8(ksl_activity_name(activity));
		anyTime |= time.shares[i] > 0;
		if (!time.known[i])
			unknown.append(name);
		if (time.known[i] || time.shares[i] > 0) {
			activities.push_back(activity);
			segments.push_back({name, controller->units().duration(time.durations[i]),
					    time.shares[i], QColor(activityColors[i])});
		}
	}
	if (!unknown.isEmpty())
		note->setText(tr("The trace lacks events to tell all the time spent: %1.")
				      .arg(unknown.join(QStringLiteral(", "))));
	split->setSegments(std::move(segments));
	split->setVisible(anyTime);
}

void AllMetricsPage::showMetric()
{
	const QScopedValueRollback guard(following, true);
	view->clearSelection();
	for (int row = 0; row < lines->rowCount(); row++)
		if (metrics->lines[static_cast<size_t>(row)].series == controller->subject().series)
			view->selectRow(row);
}

// Switches to the metric that has the largest total within that activity.
void AllMetricsPage::chooseActivity(int segment)
{
	const ksl_activity activity = activities.at(static_cast<size_t>(segment));
	const AllMetrics::Line *largest = nullptr;
	for (const AllMetrics::Line &line : metrics->lines)
		if (ksl_series_is_activity(line.series, activity) &&
		    (!largest ||
		     ksl_total_value(line.stats.total) > ksl_total_value(largest->stats.total)))
			largest = &line;
	if (largest)
		controller->setSeries(largest->series);
}

} // namespace ksl
