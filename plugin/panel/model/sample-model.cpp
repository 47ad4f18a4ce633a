// SPDX-License-Identifier: LGPL-2.1-only

#include "sample-model.hpp"

#include "row-model.hpp"

#include <algorithm>

namespace ksl {

namespace {

int sampleAlignment(int column)
{
	if (column == SampleModel::Rank || column == SampleModel::Cpu)
		return Qt::AlignCenter;
	return static_cast<int>(Qt::AlignVCenter |
				(column >= SampleModel::Name ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

void SampleModel::setDetails(const DetailsPtr &details, const Units &newUnits)
{
	beginResetModel();
	shown = details;
	units = newUnits;
	endResetModel();
}

bool SampleModel::hasTasks() const
{
	return shown &&
	       std::any_of(shown->worst.begin(), shown->worst.end(),
			   [](const auto &sample) { return !sampleTask(sample).isEmpty(); });
}

int SampleModel::rowCount(const QModelIndex &parent) const
{
	return parent.isValid() || !shown ? 0 : static_cast<int>(shown->worst.size());
}

int SampleModel::columnCount(const QModelIndex &parent) const
{
	return parent.isValid() ? 0 : ColumnCount;
}

QString SampleModel::text(const ksl_sample &sample, const QModelIndex &index) const
{
	switch (index.column()) {
	case Rank:
		return QString::number(index.row() + 1);
	case Duration:
		return units.duration(sample.duration);
	case End:
		return units.time(sample.end);
	case Cpu:
		return sample.cpu == KSL_NO_CPU ? QString() : QString::number(sample.cpu);
	case Name:
		return sampleLabel(sample);
	default:
		return sampleTask(sample);
	}
}

QVariant SampleModel::data(const QModelIndex &index, int role) const
{
	if (!index.isValid())
		return {};
	const ksl_sample &sample = shown->worst[static_cast<size_t>(index.row())];
	switch (role) {
	case Qt::DisplayRole:
		return text(sample, index);
	case Qt::ToolTipRole:
		return plainTooltip(sampleDescription(sample, units));
	case Qt::TextAlignmentRole:
		return sampleAlignment(index.column());
	default:
		return {};
	}
}

QVariant SampleModel::headerData(int section, Qt::Orientation orientation, int role) const
{
	static constexpr const char *titles[] = {"Worst", "Duration", "Ended at",
						 "CPU",	  "Name",     "Task"};

	if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount)
		return {};
	if (role == Qt::TextAlignmentRole)
		return sampleAlignment(section);
	if (role != Qt::DisplayRole)
		return {};
	if (section == Task && !hasTasks())
		return {};
	if (section == Name && shown)
		return capitalised(rowTitle(shown->subject.series, KSL_BY_ROW));
	return tr(titles[section]);
}

} // namespace ksl
