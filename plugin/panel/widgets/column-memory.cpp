// SPDX-License-Identifier: LGPL-2.1-only

#include "column-memory.hpp"

#include <QEvent>

namespace ksl {

namespace {

constexpr int widestColumn = 4000;

QByteArray widthKey(int column)
{
	return "column-width-" + QByteArray::number(column);
}

} // namespace

ColumnMemory::ColumnMemory(Memory &lasting, QHeaderView *parent)
	: QObject(parent), memory(lasting), header(parent)
{
}

void ColumnMemory::restore(int sorted)
{
	restoreOrder();
	header->setSectionsMovable(true);
	header->setSortIndicator(memory.recallChoice("sort-column", header->count() - 1, sorted),
				 memory.recall("sort-ascending").toBool() ? Qt::AscendingOrder
									  : Qt::DescendingOrder);
	header->viewport()->installEventFilter(this);
	connect(header, &QHeaderView::sectionMoved, this, &ColumnMemory::keepOrder);
	connect(header, &QHeaderView::sectionHandleDoubleClicked, this,
		[this](int column) { setWidth(column, 0); });
	connect(header, &QHeaderView::sortIndicatorChanged, this,
		[this](int column, Qt::SortOrder order) {
			memory.keep("sort-column", column);
			memory.keep("sort-ascending", order == Qt::AscendingOrder);
		});
}

void ColumnMemory::restoreOrder()
{
	int place = 0;
	for (const QString &column : memory.recall("column-order").toStringList())
		if (const int from = header->visualIndex(column.toInt()); from >= place)
			header->moveSection(from, place++);
}

void ColumnMemory::keepOrder()
{
	QStringList order;
	for (int place = 0; place < header->count(); place++)
		order.append(QString::number(header->logicalIndex(place)));
	memory.keep("column-order", order);
}

std::optional<int> ColumnMemory::width(int column) const
{
	const int pixels = memory.recallChoice(widthKey(column).constData(), widestColumn);
	return pixels > 0 ? std::optional(pixels) : std::nullopt;
}

void ColumnMemory::setWidth(int column, int pixels)
{
	memory.keep(widthKey(column).constData(), pixels);
}

// The header's own signal does not tell the user's changes from the table's.
bool ColumnMemory::eventFilter(QObject *, QEvent *event)
{
	if (event->type() == QEvent::MouseButtonPress) {
		widthsAtPress.clear();
		for (int column = 0; column < header->count(); column++)
			widthsAtPress.append(header->sectionSize(column));
	} else if (event->type() == QEvent::MouseButtonRelease) {
		for (int column = 0; column < widthsAtPress.size(); column++) {
			const bool stretches = header->visualIndex(column) == header->count() - 1;
			if (!stretches && header->sectionSize(column) != widthsAtPress[column])
				setWidth(column, header->sectionSize(column));
		}
		widthsAtPress.clear();
	}
	return false;
}

} // namespace ksl
