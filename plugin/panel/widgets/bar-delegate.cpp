// SPDX-License-Identifier: LGPL-2.1-only

#include "bar-delegate.hpp"

#include "plugin/panel/severity.hpp"

#include <QPainter>

namespace ksl {

BarDelegate::BarDelegate(const Controller *source, RowModel *rows)
	: QStyledItemDelegate(rows), controller(source), model(rows)
{
}

void BarDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
			const QModelIndex &index) const
{
	QStyledItemDelegate::paint(painter, option, index);

	const int64_t max = model->rowAt(index.row()).stats.max;
	const int64_t largest = std::max<int64_t>(model->listing()->all.stats.max, 1);
	const QRect room = option.rect.adjusted(3, 0, -6, 0);
	const double share = static_cast<double>(max) / static_cast<double>(largest);
	painter->fillRect(
		room.left(), room.bottom() - 2, std::max(qRound(share * room.width()), 1), 3,
		severityColor(max, controller->thresholdOf(model->rowAt(index.row()).deadline)));
}

} // namespace ksl
