// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/markers/lane.hpp"

#include "plugin/panel/severity.hpp"

#include <algorithm>
#include <cmath>

namespace ksl {

namespace {

constexpr int gapHeight = 17;
constexpr double tickShare = 0.75; // of a graph's height, which KernelShark's own ticks fill
constexpr int reach = 4;	   // how near the pointer must be, in pixels

// Ordinary samples fill the lowest fifth, in proportion. Outliers start above them and grow to
// the longest of the whole trace, so that size tells them apart without colour.
double heightShare(int64_t duration, int64_t threshold, int64_t longest)
{
	const auto ratio = [](int64_t part, int64_t whole) {
		return whole > 0 ? std::min(1.0,
					    static_cast<double>(part) / static_cast<double>(whole))
				 : 1.0;
	};
	if (duration < threshold)
		return 0.2 * ratio(duration, threshold);
	return 0.3 + 0.7 * ratio(duration - threshold, longest - threshold);
}

} // namespace

QRect Lane::strip() const
{
	const int floor = graph.bottom() - static_cast<int>(graph.height() * tickShare);
	return {QPoint(graph.left(), graph.top() - gapHeight), QPoint(graph.right(), floor)};
}

ksl_unit Lane::unit() const
{
	return ksl_analysis_summary(index->recording->analysis.get())->unit;
}

void Lane::placeMarkers(const Marks &marks, int64_t offset)
{
	index = marks.index;
	const ksl_peaks *peaks = index ? (isTask ? index->byPid : index->byCpu).get() : nullptr;
	if (!peaks)
		return;

	const auto bins = static_cast<size_t>(graph.width());
	const int64_t start = from - offset, end = start + graph.width() * binSize;
	const auto binOf = [&](int64_t time) {
		return static_cast<int>((std::clamp(time, start, end - 1) - start) / binSize);
	};
	const Marking &marking = marks.marking;

	// One more for the sample that runs past the right edge.
	std::vector<size_t> longest(bins + 1);
	ksl_peaks_find(peaks, id, start, binSize, bins, longest.data());
	longest[bins] = ksl_peaks_crossing(peaks, id, end);
	if (marking.chosenSample < ksl_series_count(index->series)) {
		const ksl_sample chosen = ksl_series_sample(index->series, marking.chosenSample);
		if ((isTask ? chosen.pid : chosen.cpu) == id && chosen.end >= start &&
		    chosen.start < end)
			longest[chosen.end < end ? static_cast<size_t>(binOf(chosen.end)) : bins] =
				chosen.index;
	}

	const QRect area = strip();
	for (const size_t found : longest) {
		if (found == KSL_NO_SAMPLE)
			continue;
		const ksl_sample sample = ksl_series_sample(index->series, found);
		const int64_t threshold = marking.thresholdOf(sample.deadline);
		const double share = heightShare(sample.duration, threshold, index->longest);
		const int height =
			std::max(1, static_cast<int>(std::lround(share * area.height())));
		// One that merely straddles two pixels keeps to its own.
		const int64_t left = sample.duration < binSize ? sample.end : sample.start;
		markers.push_back(
			{found, sample.duration,
			 QRect(QPoint(area.left() + binOf(left), area.bottom() - height + 1),
			       QPoint(area.left() + binOf(sample.end), area.bottom())),
			 severityColor(sample.duration, threshold), sample.duration >= threshold,
			 found == marking.chosenSample});
	}
	std::sort(markers.begin(), markers.end(),
		  [](const Marker &a, const Marker &b) { return a.duration > b.duration; });
}

std::vector<const Marker *> Lane::stacked(int leastWidth) const
{
	std::vector<const Marker *> stack;
	const Marker *chosen = nullptr;

	for (const Marker &marker : markers) {
		if (marker.box.width() >= leastWidth)
			stack.push_back(&marker);
		if (marker.chosen)
			chosen = &marker;
	}
	if (chosen)
		std::stable_partition(stack.begin(), stack.end(), [chosen](const Marker *marker) {
			return marker->box.left() < chosen->box.left() ||
			       marker->box.right() > chosen->box.right();
		});
	return stack;
}

const Marker *Lane::markerAt(QPoint point) const
{
	if (!strip().contains(point))
		return nullptr;

	const std::vector<const Marker *> stack = stacked(2 * reach + 1);
	for (auto marker = stack.rbegin(); marker != stack.rend(); ++marker)
		if ((*marker)->box.contains(point))
			return *marker;
	for (const Marker &marker : markers)
		if (point.x() >= marker.box.left() - reach &&
		    point.x() <= marker.box.right() + reach)
			return &marker;
	return nullptr;
}

} // namespace ksl
