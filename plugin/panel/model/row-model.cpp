// SPDX-License-Identifier: LGPL-2.1-only

#include "row-model.hpp"

#include "plugin/panel/icon.hpp"

#include <algorithm>

namespace ksl {

namespace {

constexpr struct {
	const char *title;
	ksl_order order;
	const char *meaning;
} rowColumns[RowModel::ColumnCount] = {
	{"Name", KSL_SORT_NAME,
	 "Click a row for its details, or double-click for its worst sample"},
	{"Priority", KSL_SORT_PRIO,
	 "The priority that a task held longest, or that most of a name's samples have"},
	{"Max", KSL_SORT_MAX, "The longest sample"},
	{"p99", KSL_SORT_P99, "99% of the samples are no longer than this"},
	{"Avg", KSL_SORT_MEAN, "The mean of the samples"},
	{"Count", KSL_SORT_COUNT, "The number of samples"},
	{"p50", KSL_SORT_P50, "Half of the samples are no longer than this"},
	{"Min", KSL_SORT_MIN, "The shortest sample"},
	{"Total", KSL_SORT_TOTAL, "The sum of the samples"},
	{"Missed", KSL_SORT_MISSED, "The samples that took longer than their deadline"},
	{"Deadline", KSL_SORT_PERIOD, "The period of a task, or the deadline of a pair"},
	{"Jitter", KSL_SORT_JITTER,
	 "The longest less the shortest delay from a release until the job began"},
};

int rowAlignment(int column)
{
	return static_cast<int>(Qt::AlignVCenter |
				(column <= RowModel::Priority ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

bool RowModel::lacksColumn(const ListingPtr &listing, int column)
{
	if (column == Jitter)
		return !listing || !listing->all.has_jitter;
	return (column == Missed || column == Period) && (!listing || !listing->all.has_deadline);
}

ksl_order RowModel::orderOf(int column)
{
	return rowColumns[column].order;
}

Qt::SortOrder RowModel::naturalOrder(int column)
{
	return column == Name ? Qt::AscendingOrder : Qt::DescendingOrder;
}

void RowModel::setListing(const ListingPtr &listing, const Units &newUnits,
			  const Budgets &newBudgets)
{
	beginResetModel();
	shown = listing;
	units = newUnits;
	budgets = newBudgets;
	endResetModel();
}

QModelIndex RowModel::find(const Focus &focus) const
{
	if (!shown)
		return {};
	const auto found = std::find_if(shown->rows.begin(), shown->rows.end(),
					[&](const ksl_row &row) { return focus.matches(row); });
	return index(static_cast<int>(found - shown->rows.begin()), Name);
}

int RowModel::rowCount(const QModelIndex &parent) const
{
	return parent.isValid() || !shown ? 0 : static_cast<int>(shown->rows.size());
}

int RowModel::columnCount(const QModelIndex &parent) const
{
	return parent.isValid() ? 0 : ColumnCount;
}

QString RowModel::title(int column) const
{
	return column == Period && shown && shown->all.has_jitter ? tr("Period")
								  : tr(rowColumns[column].title);
}

QString RowModel::text(const ksl_row &row, int column) const
{
	switch (column) {
	case Name:
		return taskLabel(row.name, row.pid);
	case Priority:
		return prioText(row.prio);
	case Max:
		return units.duration(row.stats.max);
	case P99:
		return units.duration(row.percentiles.p99);
	case Avg:
		return units.duration(row.stats.mean);
	case Count:
		return countText(row.stats.count);
	case Missed:
		return row.has_deadline ? countText(row.missed) : QString();
	case Period:
		return row.deadline ? units.duration(row.deadline) : QString();
	case Jitter:
		return row.has_jitter ? units.duration(row.jitter) : QString();
	case P50:
		return units.duration(row.percentiles.p50);
	case Min:
		return units.duration(row.stats.min);
	default:
		return units.duration(ksl_total_value(row.stats.total));
	}
}

QString RowModel::tooltip(const ksl_row &row) const
{
	QString lines = text(row, Name);
	for (const int column : {Count, Min, P50, Avg, P99, Max, Total, Period, Missed, Jitter})
		if (!lacksColumn(shown, column))
			lines += QStringLiteral("\n%1\t%2").arg(title(column), text(row, column));
	for (const QString &rule : budgets.brokenBy(shown->subject.series, row))
		lines += tr("\nOver budget: %1").arg(rule);
	return plainTooltip(lines);
}

QVariant RowModel::data(const QModelIndex &index, int role) const
{
	if (!index.isValid())
		return {};
	switch (role) {
	case Qt::DisplayRole:
		return text(rowAt(index.row()), index.column());
	case Qt::DecorationRole:
		if (index.column() != Name ||
		    budgets.brokenBy(shown->subject.series, rowAt(index.row())).isEmpty())
			return {};
		return icon(QStringLiteral("over-budget"));
	case Qt::ToolTipRole:
		return tooltip(rowAt(index.row()));
	case Qt::TextAlignmentRole:
		return rowAlignment(index.column());
	default:
		return {};
	}
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
	if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount)
		return {};
	switch (role) {
	case Qt::DisplayRole:
		if (section == Name && shown)
			return capitalised(
				rowTitle(shown->subject.series, shown->subject.grouping));
		return title(section);
	case Qt::InitialSortOrderRole:
		return static_cast<int>(naturalOrder(section));
	case Qt::ToolTipRole:
		return tr(rowColumns[section].meaning);
	case Qt::TextAlignmentRole:
		return rowAlignment(section);
	default:
		return {};
	}
}

} // namespace ksl
