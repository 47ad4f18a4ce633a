// SPDX-License-Identifier: LGPL-2.1-only

#include "histogram-plot.hpp"

#include "plugin/panel/severity.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace ksl {

namespace {

// Empty buckets on each side of the samples. They leave room for a labelled tick.
constexpr size_t spareBuckets = 3;

} // namespace

HistogramPlot::HistogramPlot(Controller *controller, QWidget *parent)
	: Plot(controller, tr("Samples by duration"), parent)
{
	setObjectName(QStringLiteral("histogram"));
}

HistogramPlot::Extent HistogramPlot::extent() const
{
	return {details().stats.min, details().stats.max};
}

size_t HistogramPlot::firstBucket() const
{
	return std::max(ksl_histogram_bucket(extent().min), spareBuckets) - spareBuckets;
}

size_t HistogramPlot::bucketCount() const
{
	const size_t end = ksl_histogram_bucket(extent().max) + 1 + spareBuckets;
	return std::min<size_t>(end, KSL_HISTOGRAM_BUCKETS) - firstBucket();
}

uint64_t HistogramPlot::tallest() const
{
	const ksl_histogram &histogram = details().histogram;
	return *std::max_element(std::begin(histogram.counts), std::end(histogram.counts));
}

double HistogramPlot::shareOfDuration(int64_t duration) const
{
	const size_t bucket = ksl_histogram_bucket(duration);
	const int64_t low = ksl_histogram_low(bucket);
	const double within = static_cast<double>(duration - low) /
			      static_cast<double>(ksl_histogram_high(bucket) - low + 1);
	return (static_cast<double>(bucket) - static_cast<double>(firstBucket()) + within) /
	       static_cast<double>(bucketCount());
}

double HistogramPlot::logarithmicShare(double count, double most)
{
	// The factor lifts a count of 1 off the axis.
	return std::log(3 * count) / std::log(3 * most);
}

double HistogramPlot::shareOfCount(uint64_t count) const
{
	return logarithmicShare(static_cast<double>(count), static_cast<double>(tallest()));
}

int HistogramPlot::decadesPerTick(double most) const
{
	const double lines = static_cast<double>(height()) / fontMetrics().height() - 3.5;
	return std::log10(3 * most) > lines ? 2 : 1;
}

Plot::Ticks HistogramPlot::xTicks() const
{
	const bool narrow = bucketCount() < 28;
	Ticks ticks;
	for (int64_t decade = 1; decade <= INT64_MAX / 10; decade *= 10) {
		for (const int64_t factor : {1, 2, 5}) {
			const double share = shareOfDuration(decade * factor);
			if (share >= 0 && share <= 1 && (factor == 1 || narrow))
				ticks.push_back({share, shortDuration(decade * factor)});
		}
	}
	return ticks;
}

Plot::Ticks HistogramPlot::yTicks() const
{
	const uint64_t step = decadesPerTick(static_cast<double>(tallest())) == 1 ? 10 : 100;
	Ticks ticks{{0, {}}};
	for (uint64_t count = 1; count <= tallest(); count *= step)
		ticks.push_back({shareOfCount(count), shortCount(count)});
	if (tallest() > 1 && tallest() < 10)
		ticks.push_back({1, shortCount(tallest())});
	return ticks;
}

void HistogramPlot::paintData(QPainter &painter) const
{
	const QRect box = area();
	const int64_t threshold = controller().thresholdOf(details().deadline);
	const auto xOf = [&](int64_t duration) {
		return box.left() + qRound(shareOfDuration(duration) * box.width());
	};
	const double step = box.width() / static_cast<double>(bucketCount());

	for (size_t i = 0; i < bucketCount(); i++) {
		const size_t bucket = firstBucket() + i;
		const uint64_t count = details().histogram.counts[bucket];
		if (count == 0)
			continue;
		const int64_t low = ksl_histogram_low(bucket);
		const int left = xOf(low);
		const int right = box.left() + qRound(static_cast<double>(i + 1) * step);
		const int length = qRound(shareOfCount(count) * box.height());
		painter.fillRect(left, box.bottom() + 1 - length,
				 std::max(right - left - (step >= 4 ? 1 : 0), 1), length,
				 severityColor(std::max(low, details().stats.min), threshold));
	}

	if (const int x = xOf(threshold); x >= box.left() && x <= box.right()) {
		painter.setPen(thresholdPen());
		painter.drawLine(x, box.top(), x, box.bottom());
	}
}

std::optional<size_t> HistogramPlot::bucketAt(const QPoint &point) const
{
	const QRect box = area();
	if (point.x() < box.left() || point.x() > box.right())
		return {};
	return firstBucket() + static_cast<size_t>(point.x() - box.left()) * bucketCount() /
				       static_cast<size_t>(box.width());
}

QString HistogramPlot::describe(const QPoint &point) const
{
	const std::optional<size_t> bucket = bucketAt(point);
	if (!bucket)
		return {};
	return tr("%1 from %2 to %3")
		.arg(countText(details().histogram.counts[*bucket], "sample"),
		     units().duration(ksl_histogram_low(*bucket)),
		     units().duration(ksl_histogram_high(*bucket)));
}

std::optional<ksl_sample> HistogramPlot::sampleAt(const QPoint &point) const
{
	const std::optional<size_t> bucket = bucketAt(point);
	if (!bucket || details().longestOfBucket.count(*bucket) == 0)
		return {};
	return details().longestOfBucket.at(*bucket);
}

} // namespace ksl
