// SPDX-License-Identifier: LGPL-2.1-only

#include "overlay-plot.hpp"

#include "plugin/panel/widgets/styling.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace ksl {

OverlayPlot::OverlayPlot(Controller *controller, QWidget *parent)
	: HistogramPlot(controller, parent)
{
	setObjectName(QStringLiteral("compare-histograms"));
}

void OverlayPlot::setDistributions(const BothRuns<Distribution> &distributions,
				   const Units &newUnits)
{
	runs = distributions;
	runUnits = newUnits;
	update();
}

bool OverlayPlot::hasSamples() const
{
	return runs[Before].stats.count + runs[After].stats.count > 0;
}

HistogramPlot::Extent OverlayPlot::extent() const
{
	Extent both{INT64_MAX, 0};
	for (const Distribution &run : runs)
		if (run.stats.count > 0)
			both = {std::min(both.min, run.stats.min),
				std::max(both.max, run.stats.max)};
	return both;
}

double OverlayPlot::share(Side side, size_t bucket) const
{
	return static_cast<double>(runs[side].histogram.counts[bucket]) /
	       static_cast<double>(std::max<uint64_t>(runs[side].stats.count, 1));
}

// The share that one sample has of the larger run.
double OverlayPlot::leastShare() const
{
	return 1 / static_cast<double>(std::max(runs[Before].stats.count, runs[After].stats.count));
}

double OverlayPlot::heightOf(double part) const
{
	return part > 0 ? logarithmicShare(part / leastShare(), 1 / leastShare()) : 0;
}

Plot::Ticks OverlayPlot::yTicks() const
{
	const int step = decadesPerTick(1 / leastShare());
	Ticks ticks{{0, {}}};
	for (int decade = 0; std::pow(10, -decade) >= leastShare(); decade += step) {
		const double part = std::pow(10, -decade);
		ticks.push_back({heightOf(part),
				 QString::asprintf("%.*f%%", std::max(decade - 2, 0), 100 * part)});
	}
	return ticks;
}

QPolygonF OverlayPlot::outline(Side side) const
{
	const QRectF box = area();
	const double step = box.width() / static_cast<double>(bucketCount());
	QPolygonF points;
	for (size_t i = 0; i < bucketCount(); i++) {
		const double x = box.left() + static_cast<double>(i) * step;
		const double y =
			box.bottom() - heightOf(share(side, firstBucket() + i)) * box.height();
		if (i == 0)
			points << box.bottomLeft();
		points << QPointF(x, y) << QPointF(x + step, y);
	}
	return points << box.bottomRight();
}

void OverlayPlot::paintData(QPainter &painter) const
{
	const int line = fontMetrics().height();
	int right = width() - line / 2;
	const auto drawKey = [&](const QString &name) {
		right -= fontMetrics().horizontalAdvance(name);
		painter.drawRect(right - line, line / 2 - 2, line * 2 / 3, line * 2 / 3);
		painter.setPen(palette().color(QPalette::Text));
		painter.drawText(right, fontMetrics().ascent() + 3, name);
		right -= 2 * line;
	};

	painter.setPen(Qt::NoPen);
	painter.setBrush(fadedText(palette(), 30));
	painter.drawPolygon(outline(Before));
	right -= fontMetrics().horizontalAdvance(tr("after")) + 2 * line;
	drawKey(tr("before"));

	painter.setPen(QPen(palette().color(QPalette::Highlight), 2));
	painter.setBrush(Qt::NoBrush);
	painter.drawPolyline(outline(After));
	right = width() - line / 2;
	drawKey(tr("after"));
}

QString OverlayPlot::describe(const QPoint &point) const
{
	const std::optional<size_t> bucket = bucketAt(point);
	if (!bucket)
		return {};
	const auto part = [&](Side side) {
		return QStringLiteral("%1 (%2%)")
			.arg(countText(runs[side].histogram.counts[*bucket], "sample"),
			     QString::number(100 * share(side, *bucket), 'g', 3));
	};
	return tr("From %1 to %2\nbefore: %3\nafter: %4")
		.arg(runUnits.duration(ksl_histogram_low(*bucket)),
		     runUnits.duration(ksl_histogram_high(*bucket)), part(Before), part(After));
}

} // namespace ksl
