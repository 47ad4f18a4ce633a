// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "queries.hpp"
#include "text.hpp"

#include <QAbstractTableModel>

namespace ksl {

// The worst samples of some details, worst first.
class SampleModel : public QAbstractTableModel {
public:
	enum Column { Rank, Duration, End, Cpu, Name, Task, ColumnCount };

	using QAbstractTableModel::QAbstractTableModel;

	void setDetails(const DetailsPtr &details, const Units &newUnits);
	// Whether any sample has a task besides its row.
	bool hasTasks() const;

	int rowCount(const QModelIndex &parent = {}) const override;
	int columnCount(const QModelIndex &parent = {}) const override;
	QVariant data(const QModelIndex &index, int role) const override;
	QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
	QString text(const ksl_sample &sample, const QModelIndex &index) const;

	DetailsPtr shown;
	Units units;
};

} // namespace ksl
