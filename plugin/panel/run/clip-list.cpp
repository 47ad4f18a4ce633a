// SPDX-License-Identifier: LGPL-2.1-only

#include "clip-list.hpp"

#include "plugin/panel/widgets/styling.hpp"

#include <QHeaderView>
#include <QKeyEvent>

namespace ksl {

namespace {

enum ClipColumn { ClipRank, ClipDuration, ClipTask, ClipCause, ClipColumns };

constexpr int mostClipsInSight = 6;

QString lengthOf(const Clip &clip, const Units &units)
{
	return (clip.isOpen ? QStringLiteral("≥ ") : QString()) +
	       units.duration(clip.range.to - clip.range.from);
}

// A sentence begins with the task and the duration, which have their own columns.
QString causeOf(const Clip &clip)
{
	const QString rest = clip.cause.section(QStringLiteral("; "), 1);
	const QString cause = rest.isEmpty() ? clip.cause : rest;
	return clip.path.isEmpty() ? QStringLiteral("(%1) %2").arg(clip.problem, cause) : cause;
}

QString tooltipOf(const Clip &clip, const Units &units)
{
	return plainTooltip(
		QObject::tr("%1: %2 of %3, %4 at %5\n%6")
			.arg(clip.file, clip.metric, clip.row,
			     clip.isOpen ? QObject::tr("still open") : QObject::tr("ended"),
			     units.time(clip.range.to), clip.cause));
}

} // namespace

ClipList::ClipList(RunFollower *source, QWidget *parent)
	: QTableWidget(0, ClipColumns, parent), follower(source)
{
	setObjectName(QStringLiteral("clips"));
	setAccessibleName(tr("Clips"));
	setHorizontalHeaderLabels({tr("#"), tr("Duration"), tr("Task"), tr("Cause")});
	styleAsList(this);
	setTextElideMode(Qt::ElideRight);
	setEditTriggers(NoEditTriggers);
	horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
	horizontalHeader()->setSectionsClickable(false);
	horizontalHeader()->setMinimumSectionSize(0);
	hide();

	connect(this, &QTableWidget::cellClicked, follower, &RunFollower::choose);
	connect(follower, &RunFollower::runChanged, this, &ClipList::showClips);
	connect(follower, &RunFollower::loadedChanged, this, &ClipList::showLoaded);
}

void ClipList::showClips()
{
	const Run &run = *follower->run();
	setRowCount(static_cast<int>(run.clips.size()));
	for (int rank = 0; rank < rowCount(); rank++) {
		const Clip &clip = run.clips[static_cast<size_t>(rank)];
		const Units units{ksl_analysis_summary(run.summary->analysis.get())->unit};
		const QString texts[ClipColumns] = {
			QString::number(rank + 1), lengthOf(clip, units),
			clip.task.isEmpty() ? clip.row : clip.task, causeOf(clip)};
		for (int column = 0; column < ClipColumns; column++) {
			auto *cell = new QTableWidgetItem(texts[column]);
			cell->setToolTip(tooltipOf(clip, units));
			if (clip.path.isEmpty())
				cell->setForeground(fadedText(palette(), 55));
			if (column <= ClipDuration)
				cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
			setItem(rank, column, cell);
		}
	}
	for (int column = 0; column < ClipCause; column++)
		setColumnWidth(column,
			       std::min(std::max(widestCell(this, column) + 14,
						 horizontalHeader()->sectionSizeHint(column)),
					10 * fontMetrics().height()));
	setFixedHeight(horizontalHeader()->sizeHint().height() + 2 * frameWidth() +
		       std::min(rowCount(), mostClipsInSight) *
			       verticalHeader()->defaultSectionSize());
	setVisible(rowCount() > 0);
	showLoaded();
}

void ClipList::showLoaded()
{
	clearSelection();
	if (const int rank = follower->loadedRank(); rank >= 0)
		selectionModel()->select(model()->index(rank, 0),
					 QItemSelectionModel::Select | QItemSelectionModel::Rows);
}

// The arrow keys only move, since each choice loads a file.
void ClipList::keyPressEvent(QKeyEvent *event)
{
	if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentRow() >= 0)
		follower->choose(currentRow());
	else
		QTableWidget::keyPressEvent(event);
}

} // namespace ksl
