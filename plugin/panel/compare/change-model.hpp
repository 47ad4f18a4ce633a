// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "comparison.hpp"

#include <QAbstractTableModel>

namespace ksl {

// The lines of a comparison: a name, then before, after and change for each statistic.
class ChangeModel : public QAbstractTableModel {
public:
	enum Figure { BeforeFigure, AfterFigure, ChangeFigure, FigureCount };
	static constexpr int statisticCount = KSL_COMPARED_STATISTICS;

	using QAbstractTableModel::QAbstractTableModel;

	// Statistics are numbered as they are shown: Max, p99, p50, Count.
	static QString statisticTitle(int statistic);
	static int columnOf(int statistic, int figure)
	{
		return 1 + statistic * FigureCount + figure;
	}
	static int statisticOf(int column) { return (column - 1) / FigureCount; }
	static int figureOf(int column) { return (column - 1) % FigureCount; }

	void setComparison(const ComparisonPtr &comparison);
	const ComparisonPtr &comparison() const { return shown; }

	int rowCount(const QModelIndex &parent = {}) const override;
	int columnCount(const QModelIndex &parent = {}) const override;
	QVariant data(const QModelIndex &index, int role) const override;
	QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
	ComparisonPtr shown;
};

// The root causes of a comparison's slowest samples: a name, then the share before and after.
class BlameChangeModel : public QAbstractTableModel {
public:
	using QAbstractTableModel::QAbstractTableModel;

	void setComparison(const ComparisonPtr &comparison);

	int rowCount(const QModelIndex &parent = {}) const override;
	int columnCount(const QModelIndex &parent = {}) const override;
	QVariant data(const QModelIndex &index, int role) const override;
	QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
	ComparisonPtr shown;
};

} // namespace ksl
