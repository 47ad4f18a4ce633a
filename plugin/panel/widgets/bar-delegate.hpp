// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"
#include "plugin/panel/model/row-model.hpp"

#include <QStyledItemDelegate>

namespace ksl {

// Underlines a row's name with a bar as long as its maximum, against the largest of all.
class BarDelegate : public QStyledItemDelegate {
public:
	BarDelegate(const Controller *source, RowModel *rows);

	void paint(QPainter *painter, const QStyleOptionViewItem &option,
		   const QModelIndex &index) const override;

private:
	const Controller *controller;
	const RowModel *model;
};

} // namespace ksl
