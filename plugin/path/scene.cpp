// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/path/scene.hpp"

namespace ksl {

namespace {

constexpr int bandHeight = 17;
constexpr int nameMargin = 4;

} // namespace

void Scene::addLane(const Lane &lane, int64_t offset)
{
	const GraphKey graph{lane.isTask, lane.id};
	const auto found = route->tracks.find(graph);
	if (found == route->tracks.end())
		return;

	// Below the markers. The foot of KernelShark's own graph stays in sight.
	const Track &track = found->second;
	const QRect strip = lane.strip();
	const Scale scale{lane.from - offset, lane.binSize, lane.graph.width()};
	bands.push_back({graph,
			 {strip.left(), strip.bottom() + 2, strip.width(), bandHeight},
			 {QPoint(nameMargin, lane.graph.top()),
			  QPoint(strip.left() - nameMargin, lane.graph.bottom() + 2)},
			 {QPoint(nameMargin, strip.top()), QPoint(strip.right(), lane.graph.top())},
			 piecesOf(track, scale),
			 placeLinks(track.wakes, scale),
			 placeLinks(track.sleeps, scale)});
}

const Band *Scene::find(const std::optional<GraphKey> &graph) const
{
	for (const Band &band : bands)
		if (band.graph == graph)
			return &band;
	return nullptr;
}

std::optional<Scene::Hit> Scene::hitAt(QPoint point) const
{
	for (const Band &band : bands) {
		for (const Piece &piece : band.pieces) {
			if (!band.boxOf(piece).contains(point))
				continue;
			const Stretch &stretch = *piece.stretch;
			const int pid = band.graph.isTask ? band.graph.id : KSL_NO_PID;
			const int cpu = band.graph.isTask ? stretch.step->cpu : band.graph.id;
			return Hit{&stretch, {{stretch.start, stretch.end}, pid, cpu}};
		}
	}
	return std::nullopt;
}

} // namespace ksl
