// SPDX-License-Identifier: LGPL-2.1-only

#include "column-state.hpp"

#include <QEvent>

namespace ksl {

namespace {

constexpr int widestColumn = 4000;

QByteArray widthKey(int column)
{
	return "column-width-" + QByteArray::number(column);
}

int lastShown(const QHeaderView &header)
{
	int place = header.count() - 1;
	while (place > 0 && header.isSectionHidden(header.logicalIndex(place)))
		place--;
	return header.logicalIndex(place);
}

} // namespace

ColumnState::ColumnState(SavedState &state, QHeaderView *parent)
	: QObject(parent), savedState(state), header(parent)
{
}

void ColumnState::restore(int sorted)
{
	restoreOrder();
	header->setSectionsMovable(true);
	header->setSortIndicator(savedState.choice("sort-column", header->count() - 1, sorted),
				 savedState.value("sort-ascending").toBool() ? Qt::AscendingOrder
									     : Qt::DescendingOrder);
	header->viewport()->installEventFilter(this);
	connect(header, &QHeaderView::sectionMoved, this, &ColumnState::saveOrder);
	connect(header, &QHeaderView::sectionHandleDoubleClicked, this,
		[this](int column) { setWidth(column, 0); });
	connect(header, &QHeaderView::sortIndicatorChanged, this,
		[this](int column, Qt::SortOrder order) {
			savedState.set("sort-column", column);
			savedState.set("sort-ascending", order == Qt::AscendingOrder);
		});
}

void ColumnState::restoreOrder()
{
	int place = 0;
	for (const QString &column : savedState.value("column-order").toStringList())
		if (const int from = header->visualIndex(column.toInt()); from >= place)
			header->moveSection(from, place++);
}

void ColumnState::saveOrder()
{
	QStringList order;
	for (int place = 0; place < header->count(); place++)
		order.append(QString::number(header->logicalIndex(place)));
	savedState.set("column-order", order);
}

std::optional<int> ColumnState::width(int column) const
{
	const int pixels = savedState.choice(widthKey(column).constData(), widestColumn);
	return pixels > 0 ? std::optional(pixels) : std::nullopt;
}

void ColumnState::setWidth(int column, int pixels)
{
	savedState.set(widthKey(column).constData(), pixels);
}

// The header's own signal does not tell the user's changes from the table's.
bool ColumnState::eventFilter(QObject *, QEvent *event)
{
	if (event->type() == QEvent::MouseButtonPress) {
		widthsAtPress.clear();
		for (int column = 0; column < header->count(); column++)
			widthsAtPress.append(header->sectionSize(column));
	} else if (event->type() == QEvent::MouseButtonRelease) {
		for (int column = 0; column < widthsAtPress.size(); column++) {
			const bool stretches = column == lastShown(*header);
			if (!stretches && header->sectionSize(column) != widthsAtPress[column])
				setWidth(column, header->sectionSize(column));
		}
		widthsAtPress.clear();
	}
	return false;
}

} // namespace ksl
