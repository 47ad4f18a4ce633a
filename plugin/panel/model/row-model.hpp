// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/budgets/budgets.hpp"
#include "queries.hpp"
#include "text.hpp"

#include <QAbstractTableModel>

namespace ksl {

// The rows of a listing. They come filtered and sorted.
class RowModel : public QAbstractTableModel {
public:
	// What matters most comes first, so that it is in sight in a narrow panel.
	enum Column {
		Name,
		Priority,
		Max,
		P99,
		Avg,
		Count,
		P50,
		Min,
		Total,
		Missed,
		Period,
		Jitter,
		ColumnCount
	};

	using QAbstractTableModel::QAbstractTableModel;

	// Only `response` has a use for all three, and a pair with a deadline for the first two.
	static bool lacksColumn(const ListingPtr &listing, int column);
	static ksl_order orderOf(int column);
	// The direction in which the library sorts a column.
	static Qt::SortOrder naturalOrder(int column);

	void setListing(const ListingPtr &listing, const Units &newUnits,
			const Budgets &newBudgets);
	const ListingPtr &listing() const { return shown; }
	const ksl_row &rowAt(int row) const { return shown->rows[static_cast<size_t>(row)]; }
	// Invalid if no row matches.
	QModelIndex find(const Focus &focus) const;

	int rowCount(const QModelIndex &parent = {}) const override;
	int columnCount(const QModelIndex &parent = {}) const override;
	QVariant data(const QModelIndex &index, int role) const override;
	QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
	QString title(int column) const;
	QString text(const ksl_row &row, int column) const;
	QString tooltip(const ksl_row &row) const;

	ListingPtr shown;
	Units units;
	Budgets budgets;
};

} // namespace ksl
