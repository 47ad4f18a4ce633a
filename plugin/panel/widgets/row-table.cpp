// SPDX-License-Identifier: LGPL-2.1-only

#include "row-table.hpp"

#include "bar-delegate.hpp"
#include "plugin/panel/model/notes.hpp"
#include "styling.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace ksl {

RowTable::RowTable(Controller *source, QWidget *parent)
	: QTableView(parent), controller(source), rows(new RowModel(this)),
	  columns(new ColumnState(controller->savedState, horizontalHeader()))
{
	setObjectName(QStringLiteral("table"));
	setModel(rows);
	setItemDelegateForColumn(RowModel::Name, new BarDelegate(controller, rows));
	styleAsList(this);

	makeEmptyNote();

	QHeaderView *header = horizontalHeader();
	// Saved settings go by the columns' numbers, so these have the last.
	header->moveSection(RowModel::Missed, RowModel::Max + 1);
	header->moveSection(RowModel::Period, RowModel::Max + 2);
	columns->restore(RowModel::Max);
	setSortingEnabled(true);
	const auto sort = [this](int column, Qt::SortOrder order) {
		if (column < 0)
			return;
		controller->setOrder(RowModel::orderOf(column),
				     order != RowModel::naturalOrder(column));
		scrollToTop();
	};
	sort(header->sortIndicatorSection(), header->sortIndicatorOrder());
	connect(header, &QHeaderView::sortIndicatorChanged, this, sort);
	connect(header, &QHeaderView::sectionMoved, this, &RowTable::fitColumns);
	connect(header, &QHeaderView::sectionHandleDoubleClicked, this, &RowTable::fitColumns);

	connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
		&RowTable::takeSelection);
	connect(this, &QTableView::doubleClicked, controller, &Controller::jumpToWorst);
	connect(controller, &Controller::listingChanged, this, &RowTable::showListing);
	connect(&controller->setup, &Setup::budgetsChanged, this, &RowTable::showListing);
	connect(controller, &Controller::focusChanged, this, &RowTable::showFocus);
	connect(controller, &Controller::thresholdChanged, this, [this] { viewport()->update(); });
}

void RowTable::showListing()
{
	const QScopedValueRollback guard(following, true);
	const ListingPtr &listing = controller->listing();
	// Scroll to the focus only for a new table. After sorting, the user wants the top rows.
	const bool rearranged =
		listing && rows->listing() && listing->table == rows->listing()->table;
	rows->setListing(listing, controller->units(), controller->setup.budgets());
	setColumnHidden(RowModel::Priority, listing && (!listing->hasPriorities ||
							listing->subject.grouping == KSL_BY_PRIO));
	for (const int column : {RowModel::Missed, RowModel::Period, RowModel::Jitter})
		setColumnHidden(column, RowModel::lacksColumn(listing, column));
	fitColumns();
	showWhyEmpty();
	showFocus();
	if (rearranged)
		scrollToTop();
	updateGeometry();
}

int RowTable::heightOf(int rowCount) const
{
	return horizontalHeader()->sizeHint().height() +
	       rowCount * verticalHeader()->defaultSectionSize() +
	       horizontalScrollBar()->sizeHint().height() + 2 * frameWidth();
}

QSize RowTable::sizeHint() const
{
	constexpr int many = 100;
	// An empty table needs its room to say why.
	const int count = rows->rowCount() == 0 ? many : std::min(rows->rowCount(), many);
	return {QTableView::sizeHint().width(), heightOf(count)};
}

QSize RowTable::minimumSizeHint() const
{
	return {QTableView::minimumSizeHint().width(), heightOf(1)};
}

void RowTable::showFocus()
{
	const QScopedValueRollback guard(following, true);
	const QModelIndex index = rows->find(controller->focus());
	if (!index.isValid()) {
		selectionModel()->clear();
	} else if (!selectionModel()->isSelected(index)) {
		const int sideways = horizontalScrollBar()->value();
		selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect |
								 QItemSelectionModel::Rows);
		scrollTo(index);
		horizontalScrollBar()->setValue(sideways);
	}
}

void RowTable::takeSelection()
{
	if (following)
		return;
	const QModelIndexList selected = selectionModel()->selectedIndexes();
	if (selected.isEmpty())
		controller->setFocus({});
	else
		controller->focusRow(*rows->listing(), rows->rowAt(selected.first().row()));
}

// As many whole columns as leave room for the names, which get the rest.
void RowTable::fitColumns()
{
	const auto widthFor = [this](const QString &text) {
		return fontMetrics().horizontalAdvance(text) + 10;
	};
	const ListingPtr &listing = rows->listing();
	int leastForNames = widthFor(QStringLiteral("kworker/u8:1-1234"));
	// Unlike a task's name, that of a function or a marker has no limit.
	if (rows->rowCount() > 0 && rows->rowAt(0).pid == KSL_NO_PID)
		leastForNames = std::clamp(widestCell(this, RowModel::Name) + 10, leastForNames / 2,
					   std::max(leastForNames, viewport()->width() * 3 / 5));
	leastForNames = columns->width(RowModel::Name).value_or(leastForNames);
	const ksl_stats all = listing ? listing->all.stats : ksl_stats{};
	const auto widthUpTo = [&](auto longest) {
		return std::max(widthFor(tr("888.8 ms")),
				widthFor(controller->units().duration(longest)));
	};

	int rest = viewport()->width();
	bool fits = true;
	for (int place = 0; place < RowModel::ColumnCount; place++) {
		const int column = horizontalHeader()->logicalIndex(place);
		if (column == RowModel::Name || isColumnHidden(column))
			continue;
		int width = widthUpTo(all.max);
		if (column == RowModel::Priority)
			width = widthFor(tr("deadline"));
		else if (column == RowModel::Count)
			width = std::max(widthFor(tr("Count  ")), widthFor(countText(all.count)));
		else if (column == RowModel::Total)
			width = widthUpTo(ksl_total_value(all.total));
		width = columns->width(column).value_or(width);
		setColumnWidth(column, width);
		fits = place <= RowModel::Max || (fits && rest - width >= leastForNames);
		if (fits)
			rest -= width;
	}
	setColumnWidth(RowModel::Name,
		       columns->width(RowModel::Name).value_or(std::max(rest, leastForNames / 2)));
}

void RowTable::resizeEvent(QResizeEvent *event)
{
	QTableView::resizeEvent(event);
	if (event->size().width() != event->oldSize().width())
		fitColumns();
}

void RowTable::makeEmptyNote()
{
	emptyNote = plainLabel(viewport(), "table-note");
	emptyNote->setAlignment(Qt::AlignCenter);
	emptyNote->setWordWrap(true);
	allPriorities = new QPushButton(tr("Show all priorities"), viewport());
	allPriorities->setObjectName(QStringLiteral("all-priorities"));
	connect(allPriorities, &QPushButton::clicked, this,
		[this] { controller->setRealtime(false); });

	auto *layout = new QVBoxLayout(viewport());
	layout->addStretch();
	layout->addWidget(emptyNote);
	layout->addWidget(allPriorities, 0, Qt::AlignHCenter);
	layout->addStretch();
	showWhyEmpty();
}

void RowTable::showWhyEmpty()
{
	const ListingPtr &listing = rows->listing();
	QString why;
	bool realtimeHides = false;
	if (listing && listing->rows.empty()) {
		const ksl_series *series = listing->subject.series;
		if (const char *note = ksl_series_note(series)) {
			why = QString::fromUtf8(note);
		} else if (listing->all.stats.count > 0) {
			why = tr("No row matches the filter");
		} else if (ksl_series_count(series) == 0) {
			why = whyNoSamples(*listing->subject.recording);
		} else {
			realtimeHides = listing->subject.realtime;
			why = realtimeHides ? tr("RT only is on, and no sample here was taken at a "
						 "real-time priority")
					    : tr("No samples in this range");
		}
	}
	emptyNote->setText(why);
	emptyNote->setVisible(!why.isEmpty());
	allPriorities->setVisible(realtimeHides);
	// No scroll bar while the note shows, since the note would scroll with the columns.
	setHorizontalScrollBarPolicy(why.isEmpty() ? Qt::ScrollBarAsNeeded
						   : Qt::ScrollBarAlwaysOff);
	if (!why.isEmpty()) {
		horizontalScrollBar()->setValue(0);
		viewport()->layout()->invalidate();
		viewport()->layout()->activate();
	}
}

void RowTable::keyPressEvent(QKeyEvent *event)
{
	if (event->key() == Qt::Key_Escape)
		controller->setFocus({});
	else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
		controller->jumpToWorst();
	else
		QTableView::keyPressEvent(event);
}

} // namespace ksl
