// SPDX-License-Identifier: LGPL-2.1-only

#include "plot.hpp"

#include "styling.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QToolTip>

#include <algorithm>

namespace ksl {

namespace {

constexpr int plotPadding = 5;

} // namespace

Plot::Plot(Controller *controller, QString plotTitle, QWidget *parent)
	: QWidget(parent), source(controller), title(std::move(plotTitle))
{
	setMouseTracking(true);
	setAccessibleName(title);
	setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
	for (const auto change : {&Controller::detailsChanged, &Controller::thresholdChanged,
				  &Controller::chosenSampleChanged})
		connect(source, change, this, [this] { update(); });
}

QSize Plot::sizeHint() const
{
	return QSize(14, 9) * fontMetrics().height();
}

QSize Plot::minimumSizeHint() const
{
	return QSize(8, 6) * fontMetrics().height();
}

bool Plot::hasSamples() const
{
	return source->details() && details().stats.count > 0;
}

QRect Plot::area() const
{
	const QFontMetrics metrics = fontMetrics();
	int labels = 0;
	for (const Tick &tick : yTicks())
		labels = std::max(labels, metrics.horizontalAdvance(tick.label));
	return rect().adjusted(labels + 2 * plotPadding, metrics.height() * 3 / 2 + plotPadding,
			       -2 * plotPadding, -metrics.height() - plotPadding - 2);
}

QPen Plot::thresholdPen() const
{
	return {fadedText(palette(), 55), 1, Qt::DashLine};
}

QString Plot::withoutTrailingZeros(QString number)
{
	static const QRegularExpression zeros(QStringLiteral(R"((?:(\.\d*[1-9])|\.)0*(?= |$))"));
	return number.replace(zeros, QStringLiteral("\\1"));
}

QString Plot::shortCount(uint64_t count)
{
	const char *suffix = "";
	for (const char *larger : {"k", "M", "G", "T"}) {
		if (count == 0 || count % 1000 != 0)
			break;
		count /= 1000;
		suffix = larger;
	}
	return countText(count) + QString::fromUtf8(suffix);
}

QString Plot::shortDuration(int64_t duration) const
{
	return units().unit == KSL_UNIT_TICKS ? shortCount(static_cast<uint64_t>(duration))
					      : withoutTrailingZeros(units().duration(duration));
}

void Plot::paintAxes(QPainter &painter) const
{
	const QRect box = area();
	const QFontMetrics metrics = fontMetrics();
	const QColor grid = fadedText(palette(), 12);
	const QColor ink = fadedText(palette(), 72);

	for (const Tick &tick : yTicks()) {
		const int y = box.bottom() - qRound(tick.share * (box.height() - 1));
		painter.setPen(grid);
		painter.drawLine(box.left(), y, box.right(), y);
		painter.setPen(ink);
		painter.drawText(QRect(0, y - metrics.height(), box.left() - plotPadding,
				       2 * metrics.height()),
				 Qt::AlignRight | Qt::AlignVCenter, tick.label);
	}

	int freeFrom = 0;
	painter.setPen(ink);
	for (const Tick &tick : xTicks()) {
		const int x = box.left() + qRound(tick.share * (box.width() - 1));
		const int length = metrics.horizontalAdvance(tick.label);
		const int left = std::min(std::max(x - length / 2, 2), width() - length - 2);
		const bool fits = left >= freeFrom;
		painter.drawLine(x, box.bottom() + 1, x, box.bottom() + (fits ? 4 : 2));
		if (fits) {
			painter.drawText(left, box.bottom() + 4 + metrics.ascent(), tick.label);
			freeFrom = left + length + 2 * plotPadding;
		}
	}
}

void Plot::paintEvent(QPaintEvent *)
{
	QPainter painter(this);
	painter.fillRect(rect(), palette().base());
	painter.setPen(fadedText(palette(), 22));
	painter.drawRect(rect().adjusted(0, 0, -1, -1));
	painter.setPen(palette().color(QPalette::Text));
	painter.drawText(plotPadding, fontMetrics().ascent() + 3, title);
	if (!hasSamples())
		return;
	paintAxes(painter);
	paintData(painter);
}

bool Plot::event(QEvent *event)
{
	if (event->type() != QEvent::ToolTip)
		return QWidget::event(event);
	const auto *help = static_cast<QHelpEvent *>(event);
	const QString text = hasSamples() ? describe(help->pos()) : QString();
	QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainTooltip(text), this);
	return true;
}

void Plot::mouseMoveEvent(QMouseEvent *event)
{
	setCursor(hasSamples() && sampleAt(event->pos()) ? Qt::PointingHandCursor
							 : Qt::ArrowCursor);
}

void Plot::mousePressEvent(QMouseEvent *event)
{
	if (event->button() != Qt::LeftButton || !hasSamples())
		return;
	if (const std::optional<ksl_sample> sample = sampleAt(event->pos()))
		source->chooseSample(*sample);
}

} // namespace ksl
