// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/saved-state.hpp"

#include <QHeaderView>

#include <optional>

namespace ksl {

// Remembers a header's sorting, the order of its columns, and the widths that the user dragged.
class ColumnState : public QObject {
public:
	ColumnState(SavedState &state, QHeaderView *parent);

	// Once the header has its columns. It sorts by `sorted`, descending, if none is remembered.
	void restore(int sorted);
	// Empty until the user drags the column's edge, and again after a double click on it.
	std::optional<int> width(int column) const;

protected:
	bool eventFilter(QObject *watched, QEvent *event) override;

private:
	void restoreOrder();
	void saveOrder();
	void setWidth(int column, int pixels);

	SavedState &savedState;
	QHeaderView *header;
	QList<int> widthsAtPress;
};

} // namespace ksl
