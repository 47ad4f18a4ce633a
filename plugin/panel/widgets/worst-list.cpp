// SPDX-License-Identifier: LGPL-2.1-only

#include "worst-list.hpp"

#include "styling.hpp"

#include <QHeaderView>
#include <QMouseEvent>
#include <QScopedValueRollback>

namespace ksl {

WorstList::WorstList(Controller *source, QWidget *parent)
	: QTableView(parent), controller(source), samples(new SampleModel(this))
{
	setObjectName(QStringLiteral("worst"));
	setAccessibleName(tr("Worst samples"));
	setModel(samples);
	styleAsList(this);
	horizontalHeader()->setSectionsClickable(false);

	connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
		const QModelIndexList selected = selectionModel()->selectedIndexes();
		if (!following && !selected.isEmpty())
			controller->chooseRank(selected.first().row());
	});
	connect(controller, &Controller::detailsChanged, this, &WorstList::showDetails);
	connect(controller, &Controller::chosenSampleChanged, this, &WorstList::showChosen);
}

QSize WorstList::sizeHint() const
{
	return QSize(24, 8) * fontMetrics().height();
}

void WorstList::showDetails()
{
	const QScopedValueRollback guard(following, true);
	samples->setDetails(controller->details(), controller->units());
	fitColumns();
	scrollToTop();
	showChosen();
}

void WorstList::fitColumns()
{
	const bool hasTasks = samples->hasTasks();
	const int rest = viewport()->width();
	int widths[SampleModel::ColumnCount] = {};
	int figures = 0;
	for (int column = 0; column < SampleModel::ColumnCount; column++) {
		const QString title =
			samples->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
		widths[column] = std::max(fontMetrics().horizontalAdvance(title) + 12,
					  widestCell(this, column) + 14);
		if (column < SampleModel::Name)
			figures += widths[column];
	}
	// The time column yields its width to the two names, since the tooltip also has the time.
	const int names = widths[SampleModel::Name] + widths[SampleModel::Task];
	const bool crowded = hasTasks && figures + names > rest;
	setColumnHidden(SampleModel::End, crowded);
	setColumnHidden(SampleModel::Task, !hasTasks);
	const int room = rest - figures + (crowded ? widths[SampleModel::End] : 0);
	const int least = 3 * fontMetrics().height(); // the last column stretches from there
	const int forRows = std::max({room / 2, room - widths[SampleModel::Task], least});
	widths[SampleModel::Name] = hasTasks ? std::min(widths[SampleModel::Name], forRows) : least;
	widths[SampleModel::Task] = least;
	for (int column = 0; column < SampleModel::ColumnCount; column++)
		setColumnWidth(column, widths[column]);
}

void WorstList::resizeEvent(QResizeEvent *event)
{
	QTableView::resizeEvent(event);
	if (event->size().width() != event->oldSize().width())
		fitColumns();
}

void WorstList::showChosen()
{
	const QScopedValueRollback guard(following, true);
	const QModelIndex index = samples->index(controller->chosenRank(), SampleModel::Rank);
	selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect |
							 QItemSelectionModel::Rows);
	scrollTo(index);
}

// A click on the chosen sample changes no selection, but should still lead back to it.
void WorstList::mousePressEvent(QMouseEvent *event)
{
	const QModelIndex index = indexAt(event->pos());
	if (event->button() == Qt::LeftButton && selectionModel()->isSelected(index))
		controller->chooseRank(index.row());
	else
		QTableView::mousePressEvent(event);
}

} // namespace ksl
