// SPDX-License-Identifier: LGPL-2.1-only

#include "worst-list.hpp"

#include "look.hpp"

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
	setColumnWidth(SampleModel::Name, 3 * fontMetrics().height()); // it stretches from there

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
	// The first and the last row have the widest texts, or nearly.
	for (int column = 0; column < SampleModel::Name; column++) {
		int width = horizontalHeader()->sectionSizeHint(column);
		for (const int row : {0, samples->rowCount() - 1}) {
			const QString text = samples->index(row, column).data().toString();
			width = std::max(width, fontMetrics().horizontalAdvance(text) + 18);
		}
		setColumnWidth(column, width);
	}
	scrollToTop();
	showChosen();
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
