// SPDX-License-Identifier: LGPL-2.1-only

// One of KernelShark's graphs as it was last drawn, and where our markers lie on it.
#pragma once

#include "plugin/markers/marks.hpp"

#include <QColor>
#include <QRect>

namespace ksl {

struct Marker {
	size_t sample;
	int64_t duration;
	QRect box; // ends at the pixel in which the sample does
	QColor color;
	bool outlier, chosen;
};

struct Lane {
	int streamId;
	bool isTask;
	int id;		       // the pid or the CPU
	QRect graph;	       // from the first bin to the last, one pixel each
	int64_t from, binSize; // as KernelShark shows times

	std::shared_ptr<const MarkIndex> index;
	std::vector<Marker> markers; // longest first

	// Above the graph's own ticks, and below the graph before it.
	QRect strip() const;
	int64_t timeAt(int x) const { return from + (x - graph.left()) * binSize + binSize / 2; }
	ksl_unit unit() const;

	void placeMarkers(const Marks &marks, int64_t offset);
	// Bottom first: longer under shorter, but only what lies within the chosen one is over it.
	std::vector<const Marker *> stacked(int leastWidth) const;
	const Marker *markerAt(QPoint point) const;
};

} // namespace ksl
