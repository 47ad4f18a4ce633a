// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/markers/lane.hpp"
#include "plugin/path/band.hpp"

namespace ksl {

// One graph's part of the path.
struct Band {
	GraphKey graph;
	QRect area; // as wide as the graph
	QRect name; // around the graph's name
	QRect gap;  // above both
	std::vector<Piece> pieces;
	std::vector<PlacedLink> wakes, sleeps;

	QRect boxOf(const Piece &piece) const
	{
		return {area.left() + piece.left, area.top(), piece.width(), area.height()};
	}
};

// A route on the graphs of one paint.
struct Scene {
	struct Hit {
		const Stretch *stretch;
		Place place;
	};

	std::shared_ptr<const Route> route;
	std::vector<Band> bands;

	// `offset` is what KernelShark adds to the route's times.
	void addLane(const Lane &lane, int64_t offset);
	// Null if that graph is not shown, or has no part in the path.
	const Band *find(const std::optional<GraphKey> &graph) const;
	std::optional<Hit> hitAt(QPoint point) const;
};

} // namespace ksl
