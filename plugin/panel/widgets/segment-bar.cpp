// SPDX-License-Identifier: LGPL-2.1-only

#include "segment-bar.hpp"

#include "plugin/panel/model/text.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <numeric>

namespace ksl {

namespace {

constexpr int thinnestSegment = 3; // with the gap that follows it

QString legendText(const SegmentBar::Segment &segment)
{
	return QStringLiteral("%1 %2").arg(segment.label, percentText(segment.share));
}

QString fullText(const SegmentBar::Segment &segment)
{
	return QStringLiteral("%1 (%2)").arg(legendText(segment), segment.value);
}

} // namespace

SegmentBar::SegmentBar(QWidget *parent, Legend where) : QWidget(parent), legendPlace(where)
{
	setMouseTracking(true);
}

void SegmentBar::setSegments(std::vector<Segment> parts)
{
	shown = std::move(parts);
	QStringList texts;
	for (const Segment &segment : shown)
		texts.append(fullText(segment));
	setAccessibleDescription(texts.join(QStringLiteral(", ")));
	updateGeometry();
	update();
}

int SegmentBar::barHeight() const
{
	return fontMetrics().height() + 4;
}

std::vector<QRect> SegmentBar::barRects() const
{
	const auto drawn = std::count_if(shown.begin(), shown.end(),
					 [](const Segment &each) { return each.share > 0; });
	const int room = std::max(width() + 1 - static_cast<int>(drawn) * thinnestSegment, 0);
	std::vector<QRect> rects;
	double left = 0;
	for (const Segment &segment : shown) {
		const double right =
			segment.share > 0 ? left + thinnestSegment + segment.share * room : left;
		rects.emplace_back(qRound(left), 0, std::max(qRound(right) - qRound(left) - 1, 0),
				   barHeight());
		left = right;
	}
	return rects;
}

// In as many columns as fit.
std::vector<QRect> SegmentBar::legendRects(int width) const
{
	if (legendPlace == Legend::None)
		return std::vector<QRect>(shown.size());
	const int line = fontMetrics().height();
	int widest = 1;
	for (const Segment &segment : shown)
		widest = std::max(widest, fontMetrics().horizontalAdvance(legendText(segment)));
	const auto columns = static_cast<size_t>(std::max(width / (widest + 2 * line), 1));

	// Each column gets room in proportion to its longest text.
	std::vector<int> needs(columns, 1);
	for (size_t i = 0; i < shown.size(); i++)
		needs[i % columns] =
			std::max(needs[i % columns],
				 line + fontMetrics().horizontalAdvance(fullText(shown[i])));
	const int needed = std::accumulate(needs.begin(), needs.end(), 0);
	std::vector<QRect> rects;
	for (size_t i = 0; i < shown.size(); i++)
		rects.emplace_back(i % columns == 0 ? 0 : rects.back().right() + 1,
				   barHeight() + 3 + static_cast<int>(i / columns) * line,
				   width * needs[i % columns] / needed, line);
	return rects;
}

int SegmentBar::heightForWidth(int width) const
{
	return shown.empty() ? 0 : std::max(barHeight(), legendRects(width).back().bottom() + 1);
}

QSize SegmentBar::sizeHint() const
{
	const int usual = 24 * fontMetrics().height();
	return {usual, heightForWidth(usual)};
}

int SegmentBar::segmentAt(const QPoint &point) const
{
	const std::vector<QRect> bar = barRects(), legend = legendRects(width());
	for (size_t i = 0; i < shown.size(); i++)
		if (bar[i].contains(point) || legend[i].contains(point))
			return static_cast<int>(i);
	return -1;
}

void SegmentBar::paintEvent(QPaintEvent *)
{
	QPainter painter(this);
	const QFontMetrics metrics = fontMetrics();
	const int line = metrics.height();
	const std::vector<QRect> bar = barRects(), legend = legendRects(width());
	for (size_t i = 0; i < shown.size(); i++) {
		const Segment &segment = shown[i];
		painter.fillRect(bar[i], segment.color);
		painter.setPen(qGray(segment.color.rgb()) < 130 ? Qt::white : Qt::black);
		for (const QString &text : {segment.label + QLatin1Char(' ') + segment.value,
					    segment.label, percentText(segment.share)}) {
			if (metrics.horizontalAdvance(text) + 6 <= bar[i].width()) {
				painter.drawText(bar[i], Qt::AlignCenter, text);
				break;
			}
		}

		if (legendPlace == Legend::None)
			continue;
		painter.fillRect(legend[i].x(), legend[i].y() + 3, line - 5, line - 5,
				 segment.color);
		const QRect room = legend[i].adjusted(line, 0, 0, 0);
		const bool valueFits = metrics.horizontalAdvance(fullText(segment)) < room.width();
		painter.setPen(palette().color(QPalette::WindowText));
		painter.drawText(
			room, Qt::AlignVCenter,
			metrics.elidedText(valueFits ? fullText(segment) : legendText(segment),
					   Qt::ElideMiddle, room.width()));
	}
}

bool SegmentBar::event(QEvent *event)
{
	if (event->type() != QEvent::ToolTip)
		return QWidget::event(event);
	const auto *help = static_cast<QHelpEvent *>(event);
	if (const int index = segmentAt(help->pos()); index >= 0)
		QToolTip::showText(help->globalPos(),
				   plainTooltip(fullText(shown[static_cast<size_t>(index)])), this);
	else
		QToolTip::hideText();
	return true;
}

void SegmentBar::mouseMoveEvent(QMouseEvent *event)
{
	setCursor(segmentAt(event->pos()) >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void SegmentBar::mousePressEvent(QMouseEvent *event)
{
	const int index = segmentAt(event->pos());
	if (event->button() == Qt::LeftButton && index >= 0)
		emit segmentClicked(index);
}

} // namespace ksl
