// SPDX-License-Identifier: LGPL-2.1-only

#include "metric-chooser.hpp"

#include <QAbstractItemView>
#include <QAction>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScreen>
#include <QStyledItemDelegate>

namespace ksl {

namespace {

constexpr int summaryRole = Qt::UserRole;
constexpr int margin = 6;

int roomForNames(const QFontMetrics &bold)
{
	return bold.horizontalAdvance(QStringLiteral("workqueue-delay")) + 2 * margin;
}

// A name in bold, and its summary beside it.
class MetricDelegate : public QStyledItemDelegate {
public:
	using QStyledItemDelegate::QStyledItemDelegate;

	QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
	{
		return {summaryStart(option, index) + margin +
				QFontMetrics(plain(option.font))
					.horizontalAdvance(index.data(summaryRole).toString()),
			option.fontMetrics.height() + 5};
	}

	void paint(QPainter *painter, const QStyleOptionViewItem &option,
		   const QModelIndex &index) const override
	{
		const bool selected = option.state.testFlag(QStyle::State_Selected);
		const bool isAction = index.row() == index.model()->rowCount() - 1;
		painter->save();
		painter->fillRect(option.rect,
				  selected ? option.palette.highlight() : option.palette.base());
		if (isAction)
			painter->fillRect(
				QRect(option.rect.topLeft(), QSize(option.rect.width(), 1)),
				option.palette.mid());
		painter->setPen(option.palette.color(selected ? QPalette::HighlightedText
							      : QPalette::Text));
		painter->setFont(isAction ? plain(option.font) : option.font);
		painter->drawText(option.rect.adjusted(margin, 0, 0, 0), Qt::AlignVCenter,
				  index.data().toString());
		const QRect room = option.rect.adjusted(summaryStart(option, index), 0, 0, 0);
		painter->setFont(plain(option.font));
		painter->drawText(
			room, Qt::AlignVCenter,
			painter->fontMetrics().elidedText(index.data(summaryRole).toString(),
							  Qt::ElideRight, room.width()));
		painter->restore();
	}

private:
	static QFont plain(QFont font)
	{
		font.setBold(false);
		return font;
	}

	static int summaryStart(const QStyleOptionViewItem &option, const QModelIndex &index)
	{
		const QFontMetrics bold(option.font);
		return margin + std::max(roomForNames(bold),
					 bold.horizontalAdvance(index.data().toString()) + margin);
	}
};

} // namespace

MetricChooser::MetricChooser(Controller *source, QAction *more, QWidget *parent)
	: QComboBox(parent), controller(source), action(more)
{
	setObjectName(QStringLiteral("metric"));
	setAccessibleName(tr("What is measured"));
	setToolTip(accessibleName());
	setItemDelegate(new MetricDelegate(this));
	setMaxVisibleItems(28);
	connect(this, qOverload<int>(&QComboBox::currentIndexChanged), this,
		&MetricChooser::choose);
	connect(controller, &Controller::choicesChanged, this, &MetricChooser::showMetrics);
	showMetrics();
}

// As wide as the chosen name alone, which leaves the most room for its summary.
QSize MetricChooser::sizeHint() const
{
	QStyleOptionComboBox option;
	initStyleOption(&option);
	const int text = std::min(fontMetrics().horizontalAdvance(currentText()) + margin,
				  roomForNames(fontMetrics()));
	return {style()->sizeFromContents(QStyle::CT_ComboBox, &option, {text, 1}, this).width(),
		QComboBox::sizeHint().height()};
}

void MetricChooser::showPopup()
{
	view()->setMinimumWidth(
		std::min({view()->sizeHintForColumn(0) + margin, 42 * fontMetrics().height(),
			  screen()->availableGeometry().width()}));
	QComboBox::showPopup();
}

void MetricChooser::showMetrics()
{
	const QSignalBlocker blocker(this);
	const Subject &subject = controller->subject();
	if (!subject.recording)
		return;
	if (listed.lock() != subject.recording) {
		listed = subject.recording;
		clear();
		for (const ksl_series *series : seriesOf(*subject.recording)) {
			const QString summary =
				QString::fromUtf8(ksl_series_metric(series)->summary);
			addItem(metricName(series), ksl_series_count(series) > 0
							    ? summary
							    : tr("(no samples) %1").arg(summary));
		}
		addItem(action->text());
	}
	const auto all = seriesOf(*subject.recording);
	const auto chosen = std::find(all.begin(), all.end(), subject.series);
	setCurrentIndex(chosen == all.end() ? -1 : static_cast<int>(chosen - all.begin()));
	updateGeometry();
}

void MetricChooser::choose(int index)
{
	const RecordingPtr recording = controller->subject().recording;
	if (!recording || index < 0)
		return;
	if (index < count() - 1) {
		controller->setSeries(
			ksl_analysis_series(recording->analysis.get(), static_cast<size_t>(index)));
		return;
	}
	showMetrics();
	if (!stepping)
		QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
}

void MetricChooser::keyPressEvent(QKeyEvent *event)
{
	const QScopedValueRollback guard(stepping, true);
	QComboBox::keyPressEvent(event);
}

void MetricChooser::wheelEvent(QWheelEvent *event)
{
	const QScopedValueRollback guard(stepping, true);
	QComboBox::wheelEvent(event);
}

} // namespace ksl
