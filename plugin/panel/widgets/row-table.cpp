// SPDX-License-Identifier: LGPL-2.1-only

#include "row-table.hpp"

#include "bar-delegate.hpp"
#include "look.hpp"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace ksl {

RowTable::RowTable(Controller *source, QWidget *parent)
	: QTableView(parent), controller(source), rows(new RowModel(this))
{
	setObjectName(QStringLiteral("table"));
	setModel(rows);
	setItemDelegateForColumn(RowModel::Name, new BarDelegate(controller, rows));
	styleAsList(this);

	QHeaderView *header = horizontalHeader();
	header->setSortIndicator(RowModel::Max, Qt::DescendingOrder);
	setSortingEnabled(true);
	connect(header, &QHeaderView::sortIndicatorChanged, this,
		[this](int column, Qt::SortOrder order) {
			if (column < 0)
				return;
			controller->setOrder(RowModel::orderOf(column),
					     order != RowModel::naturalOrder(column));
			scrollToTop();
		});

	connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
		&RowTable::takeSelection);
	connect(this, &QTableView::doubleClicked, controller, &Controller::jumpToWorst);
	connect(controller, &Controller::listingChanged, this, &RowTable::showListing);
	connect(controller, &Controller::focusChanged, this, &RowTable::showFocus);
	connect(controller, &Controller::thresholdChanged, this, [this] { viewport()->update(); });
}

void RowTable::showListing()
{
	const QScopedValueRollback guard(following, true);
	const ListingPtr &listing = controller->listing();
	// Sorting is for seeing who comes first, so only another table scrolls to the focus.
	const bool rearranged =
		listing && rows->listing() && listing->table == rows->listing()->table;
	rows->setListing(listing, controller->units());
	setColumnHidden(RowModel::Priority, listing && (!listing->hasPriorities ||
							listing->subject.grouping == KSL_BY_PRIO));
	fitColumns();
	showFocus();
	if (rearranged)
		scrollToTop();
}

void RowTable::showFocus()
{
	const QScopedValueRollback guard(following, true);
	const QModelIndex index = rows->find(controller->focus());
	if (!index.isValid()) {
		selectionModel()->clear();
	} else if (!selectionModel()->isSelected(index)) {
		const int sideways = horizontalScrollBar()->value();
		selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect |
								 QItemSelectionModel::Rows);
		scrollTo(index);
		horizontalScrollBar()->setValue(sideways);
	}
}

void RowTable::takeSelection()
{
	if (following)
		return;
	const QModelIndexList selected = selectionModel()->selectedIndexes();
	if (selected.isEmpty())
		controller->setFocus({});
	else
		controller->focusRow(*rows->listing(), rows->rowAt(selected.first().row()));
}

// As many whole columns as leave room for the names, which get the rest.
void RowTable::fitColumns()
{
	const auto widthFor = [this](const QString &text) {
		return fontMetrics().horizontalAdvance(text) + 10;
	};
	const ListingPtr &listing = rows->listing();
	const int leastForNames = widthFor(QStringLiteral("kworker/u8:1-1234"));
	const ksl_stats all = listing ? listing->all.stats : ksl_stats{};
	const auto widthUpTo = [&](auto longest) {
		return std::max(widthFor(tr("888.8 ms")),
				widthFor(controller->units().duration(longest)));
	};

	int rest = viewport()->width();
	bool fits = true;
	for (int column = RowModel::Priority; column < RowModel::ColumnCount; column++) {
		if (isColumnHidden(column))
			continue;
		int width = widthUpTo(all.max);
		if (column == RowModel::Priority)
			width = widthFor(tr("deadline"));
		else if (column == RowModel::Count)
			width = std::max(widthFor(tr("Count  ")), widthFor(countText(all.count)));
		else if (column == RowModel::Total)
			width = widthUpTo(ksl_total_value(all.total));
		setColumnWidth(column, width);
		fits = column <= RowModel::Max || (fits && rest - width >= leastForNames);
		if (fits)
			rest -= width;
	}
	setColumnWidth(RowModel::Name, std::max(rest, leastForNames / 2));
}

void RowTable::resizeEvent(QResizeEvent *event)
{
	QTableView::resizeEvent(event);
	if (event->size().width() != event->oldSize().width())
		fitColumns();
}

void RowTable::paintEvent(QPaintEvent *event)
{
	QTableView::paintEvent(event);
	if (rows->rowCount() > 0 || !rows->listing())
		return;
	QPainter painter(viewport());
	painter.setPen(fadedText(palette(), 68));
	painter.drawText(viewport()->rect(), Qt::AlignCenter,
			 rows->listing()->all.stats.count > 0 ? tr("No row matches the filter")
							      : tr("No samples in this selection"));
}

void RowTable::keyPressEvent(QKeyEvent *event)
{
	if (event->key() == Qt::Key_Escape)
		controller->setFocus({});
	else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
		controller->jumpToWorst();
	else
		QTableView::keyPressEvent(event);
}

} // namespace ksl
