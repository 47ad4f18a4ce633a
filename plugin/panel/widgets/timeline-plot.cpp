// SPDX-License-Identifier: LGPL-2.1-only

#include "timeline-plot.hpp"

#include "plugin/panel/severity.hpp"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace ksl {

namespace {

// The least of 1, 2, 5, 10, 20, ... that divides `length` into no more than `parts`.
int64_t roundStep(int64_t length, int parts)
{
	const int64_t least = length / std::max(parts, 1);
	for (int64_t decade = 1; decade <= INT64_MAX / 10; decade *= 10)
		for (const int64_t factor : {1, 2, 5})
			if (decade * factor >= least)
				return decade * factor;
	return least;
}

double shareOf(int64_t part, int64_t whole)
{
	return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
}

} // namespace

TimelinePlot::TimelinePlot(Controller *controller, QWidget *parent)
	: Plot(controller, tr("Duration over time"), parent)
{
	setObjectName(QStringLiteral("timeline"));
	connect(controller, &Controller::loadedRangeChanged, this, qOverload<>(&QWidget::update));
}

TimeRange TimelinePlot::span() const
{
	const Subject &subject = details().subject;
	const ksl_summary *trace = ksl_analysis_summary(subject.recording->analysis.get());
	return subject.range.value_or(TimeRange{trace->start, trace->end});
}

int64_t TimelinePlot::tallest() const
{
	return details().stats.max;
}

Plot::Ticks TimelinePlot::xTicks() const
{
	const auto [from, to] = span();
	const Units units = controller().units();
	const int64_t step = roundStep(to - from, area().width() / (2 * fontMetrics().height()));
	const QString suffix = units.unit == KSL_UNIT_NS ? tr(" s") : QString();
	// Ticks fall on times that are round as KernelShark shows them.
	const int64_t first = (step - (from + units.timeOffset) % step) % step;
	Ticks ticks;
	for (int64_t i = 0; first <= to - from && i <= (to - from - first) / step; i++) {
		const int64_t along = first + i * step;
		const QString time = units.time(from + along, KSL_NANOSECONDS);
		ticks.push_back({shareOf(along, to - from), withoutTrailingZeros(time) + suffix});
	}
	return ticks;
}

Plot::Ticks TimelinePlot::yTicks() const
{
	const int lines = height() / fontMetrics().height() - 3;
	const int64_t step = roundStep(tallest(), std::clamp(lines * 3 / 4, 3, 6));
	Ticks ticks{{0, QStringLiteral("0")}};
	for (int64_t i = 1; i <= tallest() / step; i++)
		ticks.push_back({shareOf(i * step, tallest()), shortDuration(i * step)});
	return ticks;
}

QPoint TimelinePlot::tipOf(const ksl_sample &sample, const QRect &box) const
{
	const auto [from, to] = span();
	return {box.left() + qRound(shareOf(sample.end - from, to - from) * (box.width() - 1)),
		box.bottom() - qRound(shareOf(sample.duration, tallest()) * (box.height() - 1))};
}

// Shortest first, so that the outliers are painted on top.
std::vector<ksl_sample> TimelinePlot::peaks() const
{
	const auto [from, to] = span();
	const int pixels = std::max(area().width(), 1);
	std::vector<size_t> longest(static_cast<size_t>(pixels));
	ksl_peaks_find(details().peaks.get(), 0, from, (to - from) / pixels + 1, longest.size(),
		       longest.data());

	std::vector<ksl_sample> samples;
	for (const size_t index : longest)
		if (index != KSL_NO_SAMPLE)
			samples.push_back(ksl_series_sample(details().subject.series, index));
	std::sort(samples.begin(), samples.end(),
		  [](const ksl_sample &a, const ksl_sample &b) { return a.duration < b.duration; });
	return samples;
}

void TimelinePlot::paintLoadedRange(QPainter &painter) const
{
	const std::optional<TimeRange> loaded = controller().loadedRange();
	const TimeRange shown = span();
	if (!loaded || loaded->to < shown.from || loaded->from > shown.to)
		return;

	const QRect box = area();
	const auto xOf = [&](int64_t time) {
		const int64_t along = std::clamp(time, shown.from, shown.to) - shown.from;
		return box.left() +
		       qRound(shareOf(along, shown.to - shown.from) * (box.width() - 1));
	};
	QColor tint = palette().color(QPalette::Text);
	tint.setAlpha(140);
	painter.setPen(tint);
	tint.setAlpha(35);
	painter.setBrush(tint);
	painter.drawRect(QRect(QPoint(xOf(loaded->from) - 1, box.top()),
			       QPoint(xOf(loaded->to), box.bottom())));
}

void TimelinePlot::paintData(QPainter &painter) const
{
	const QRect box = area();
	const int64_t threshold = controller().thresholdOf(details().deadline);
	paintLoadedRange(painter);
	if (threshold <= tallest()) {
		const int y =
			box.bottom() - qRound(shareOf(threshold, tallest()) * (box.height() - 1));
		painter.setPen(thresholdPen());
		painter.drawLine(box.left(), y, box.right(), y);
	}

	const QPointF pixelCentre(0.5, 0.5);
	painter.setRenderHint(QPainter::Antialiasing);
	painter.setPen(Qt::NoPen);
	const std::vector<ksl_sample> samples = peaks();
	const bool sparse = static_cast<int>(samples.size()) < box.width() / 8;
	for (const ksl_sample &sample : samples) {
		const QPoint tip = tipOf(sample, box);
		const int64_t own = controller().thresholdOf(sample.deadline);
		const QColor color = severityColor(sample.duration, own);
		const double radius = sparse || sample.duration >= own ? 2.2 : 1.1;
		painter.fillRect(QRect(tip, QPoint(tip.x(), box.bottom())), color);
		painter.setBrush(color);
		painter.drawEllipse(tip + pixelCentre, radius, radius);
	}

	const std::optional<ksl_sample> &chosen = controller().chosenSample();
	if (chosen && chosen->series == details().subject.series && chosen->duration <= tallest() &&
	    chosen->end >= span().from && chosen->end <= span().to) {
		painter.setPen(QPen(palette().color(QPalette::Text), 1.5));
		painter.setBrush(Qt::NoBrush);
		painter.drawEllipse(tipOf(*chosen, box) + pixelCentre, 5, 5);
	}
}

// Of the stems and tips near the point, the one whose tip is nearest.
std::optional<ksl_sample> TimelinePlot::sampleAt(const QPoint &point) const
{
	constexpr int stemReach = 5, tipReach = 20;
	const QRect box = area();
	std::optional<ksl_sample> nearest;
	int least = INT_MAX;
	for (const ksl_sample &sample : peaks()) {
		const QPoint away = tipOf(sample, box) - point;
		const bool near =
			std::abs(away.x()) <= stemReach || away.manhattanLength() <= tipReach;
		if (near && away.manhattanLength() <= least) {
			least = away.manhattanLength();
			nearest = sample;
		}
	}
	return nearest;
}

QString TimelinePlot::describe(const QPoint &point) const
{
	const std::optional<ksl_sample> sample = sampleAt(point);
	if (sample)
		return sampleDescription(*sample, controller().units());
	return controller().loadedRange()
		       ? tr("The frame is KernelShark's window on the trace. Click to move it here.")
		       : QString();
}

void TimelinePlot::mousePressEvent(QMouseEvent *event)
{
	const QRect box = area();
	if (event->button() != Qt::LeftButton || !hasSamples() || !controller().loadedRange() ||
	    sampleAt(event->pos())) {
		Plot::mousePressEvent(event);
		return;
	}

	const auto [from, to] = span();
	const double share =
		std::clamp(shareOf(event->pos().x() - box.left(), box.width() - 1), 0.0, 1.0);
	controller().moveLoadedRange(from + std::llround(share * static_cast<double>(to - from)));
}

} // namespace ksl
