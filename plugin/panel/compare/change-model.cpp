// SPDX-License-Identifier: LGPL-2.1-only

#include "change-model.hpp"

#include <QFont>

#include <cmath>

namespace ksl {

namespace {

constexpr struct {
	const char *title;
	ksl_compared compared;
} statistics[ChangeModel::statisticCount] = {
	{"Max", KSL_COMPARED_MAX},
	{"p99", KSL_COMPARED_P99},
	{"p50", KSL_COMPARED_P50},
	{"Count", KSL_COMPARED_COUNT},
};

int changeAlignment(int column)
{
	return static_cast<int>(Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
}

// One figure of one line.
struct Cell {
	Cell(const ksl_change &line, int column)
		: change(line), compared(statistics[ChangeModel::statisticOf(column)].compared),
		  difference(line.differences[compared]), figure(ChangeModel::figureOf(column))
	{
	}

	bool isChange() const { return figure == ChangeModel::ChangeFigure; }
	bool inBoth() const { return rowIn(change, Before) && rowIn(change, After); }
	// More or fewer samples are neither worse nor better.
	bool isJudged() const { return isChange() && inBoth() && compared != KSL_COMPARED_COUNT; }
	bool isWorse() const { return isJudged() && difference.after > difference.before; }
	bool isBetter() const { return isJudged() && difference.after < difference.before; }

	bool restsOnFew() const
	{
		if (isChange())
			return inBoth() && (difference.few_before || difference.few_after);
		return figure == ChangeModel::BeforeFigure ? change.before && difference.few_before
							   : change.after && difference.few_after;
	}

	QString valueText(const Units &units) const
	{
		const Side side = figure == ChangeModel::BeforeFigure ? Before : After;
		const int64_t value = side == Before ? difference.before : difference.after;
		if (compared == KSL_COMPARED_COUNT)
			return countText(static_cast<uint64_t>(value));
		return rowIn(change, side) ? units.duration(value) : QStringLiteral("–");
	}

	QString changeText() const
	{
		if (!rowIn(change, After))
			return rowIn(change, Before) ? QObject::tr("gone") : QString();
		if (!rowIn(change, Before))
			return QObject::tr("new");
		if (difference.after == difference.before)
			return QObject::tr("same");
		const double percent = 100 * difference.change;
		QString text =
			std::isnan(percent)
				? QObject::tr("from 0")
				: QString::asprintf("%+.*f%%", percent < 100 ? 1 : 0, percent);
		if (isJudged())
			text += isWorse() ? QStringLiteral(" ▲") : QStringLiteral(" ▼");
		return text;
	}

	QString text(const Units &units) const
	{
		return (restsOnFew() ? QStringLiteral("~") : QString()) +
		       (isChange() ? changeText() : valueText(units));
	}

	QString tooltip() const
	{
		QStringList lines;
		if (isWorse() || isBetter())
			lines.append(isWorse() ? QObject::tr("▲ Worse than before")
					       : QObject::tr("▼ Better than before"));
		if (isChange() && !inBoth())
			lines.append(QObject::tr("Only one of the runs has such samples"));
		if (restsOnFew())
			lines.append(QObject::tr("~ This percentile rests on too few samples to be "
						 "trusted.\nRecord for longer."));
		return lines.join(QLatin1Char('\n'));
	}

	const ksl_change &change;
	ksl_compared compared;
	const ksl_difference &difference;
	int figure;
};

} // namespace

QString ChangeModel::statisticTitle(int statistic)
{
	return tr(statistics[statistic].title);
}

void ChangeModel::setComparison(const ComparisonPtr &comparison)
{
	beginResetModel();
	shown = comparison;
	endResetModel();
}

int ChangeModel::rowCount(const QModelIndex &parent) const
{
	return parent.isValid() || !shown ? 0 : shown->lineCount();
}

int ChangeModel::columnCount(const QModelIndex &parent) const
{
	return parent.isValid() ? 0 : columnOf(statisticCount, 0);
}

QVariant ChangeModel::data(const QModelIndex &index, int role) const
{
	if (!index.isValid())
		return {};
	if (role == Qt::TextAlignmentRole)
		return changeAlignment(index.column());
	if (index.column() == 0) {
		if (role == Qt::ToolTipRole)
			return plainTooltip(shown->lineName(index.row()));
		return role == Qt::DisplayRole ? shown->lineName(index.row()) : QVariant();
	}
	const Cell cell(shown->line(index.row()), index.column());
	if (role == Qt::DisplayRole)
		return cell.text(shown->units);
	if (role == Qt::ToolTipRole && !cell.tooltip().isEmpty())
		return cell.tooltip();
	if (role == Qt::FontRole && cell.isWorse()) {
		QFont bold;
		bold.setBold(true);
		return bold;
	}
	return {};
}

QVariant ChangeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
	if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
		return {};
	if (role == Qt::TextAlignmentRole)
		return changeAlignment(section);
	if (role == Qt::ToolTipRole)
		return tr("The largest regression comes first. Double-click a figure for the worst "
			  "sample of its run.");
	if (role != Qt::DisplayRole)
		return {};
	if (section == 0)
		return tr("Name");
	if (figureOf(section) == ChangeFigure)
		return tr("Change");
	return (figureOf(section) == BeforeFigure ? tr("%1 before") : tr("%1 after"))
		.arg(statisticTitle(statisticOf(section)));
}

void BlameChangeModel::setComparison(const ComparisonPtr &comparison)
{
	beginResetModel();
	shown = comparison;
	endResetModel();
}

int BlameChangeModel::rowCount(const QModelIndex &parent) const
{
	const bool any = !parent.isValid() && shown && shown->result;
	return any ? static_cast<int>(shown->result->cause_count) : 0;
}

int BlameChangeModel::columnCount(const QModelIndex &parent) const
{
	return parent.isValid() ? 0 : 3;
}

QVariant BlameChangeModel::data(const QModelIndex &index, int role) const
{
	if (!index.isValid())
		return {};
	if (role == Qt::TextAlignmentRole)
		return changeAlignment(index.column());
	const ksl_blame_change &cause = shown->result->causes[index.row()];
	if (role == Qt::ToolTipRole)
		return plainTooltip(tr("%1\n%2 before, %3 after")
					    .arg(QString::fromUtf8(cause.label),
						 shown->units.duration(cause.before),
						 shown->units.duration(cause.after)));
	if (role != Qt::DisplayRole)
		return {};
	if (index.column() == 0)
		return QString::fromUtf8(cause.label);
	return percentText(index.column() == 1 ? cause.share_before : cause.share_after);
}

QVariant BlameChangeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
	if (role == Qt::TextAlignmentRole)
		return changeAlignment(section);
	if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
		return {};
	return QStringList{tr("Root cause of the slowest samples"), tr("Before"), tr("After")}
		.value(section);
}

} // namespace ksl
