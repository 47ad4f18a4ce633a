// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/path/band.hpp"

#include <algorithm>

namespace ksl {

namespace {

constexpr int widestSliver = 6;
constexpr int linkSpacing = 10;

const Stretch *stretchAt(const std::vector<Stretch> &stretches, int64_t from, int64_t to)
{
	const int64_t middle = from + (to - from) / 2;
	const auto next = std::partition_point(
		stretches.begin(), stretches.end(),
		[middle](const Stretch &stretch) { return stretch.end <= middle; });

	if (next != stretches.end() && next->start < to)
		return &*next;
	return next != stretches.begin() && next[-1].end > from ? &next[-1] : nullptr;
}

bool haveSameName(const Stretch &a, const Stretch &b)
{
	if (a.role != b.role)
		return false;
	if (a.role == Stretch::Role::Waiting)
		return a.step->on.pid == b.step->on.pid;
	// Only a holder's name tells the CPU.
	return a.step->cause == b.step->cause &&
	       (a.role == Stretch::Role::OnPath || a.step->cpu == b.step->cpu);
}

} // namespace

std::vector<Piece> piecesOf(const Track &track, const Scale &scale)
{
	std::vector<Piece> pieces;

	for (int x = 0; x < scale.pixels; x++) {
		const Stretch *stretch =
			stretchAt(track.stretches, scale.timeAt(x), scale.timeAt(x + 1));
		if (!stretch)
			continue;
		if (!pieces.empty() && pieces.back().stretch == stretch)
			pieces.back().right = x;
		else
			pieces.push_back({x, x, stretch});
	}
	return pieces;
}

std::vector<Piece> namedRuns(const std::vector<Piece> &pieces)
{
	std::vector<Piece> runs;

	for (const Piece &piece : pieces) {
		const auto isNear = [&](const Piece &run) {
			return piece.left - run.right - 1 <= widestSliver;
		};
		auto run = runs.rbegin();
		while (run != runs.rend() && isNear(*run) &&
		       !haveSameName(*run->stretch, *piece.stretch))
			++run;
		if (run == runs.rend() || !isNear(*run)) {
			runs.push_back(piece);
			continue;
		}
		run->right = piece.right;
		run->isAlone = false;
		if (piece.stretch->role == Stretch::Role::OnPath &&
		    piece.stretch->step->actor.pid != run->stretch->step->actor.pid)
			run->isCrowd = true;
		runs.erase(run.base(), runs.end());
	}
	return runs;
}

std::vector<PlacedLink> placeLinks(const std::vector<Link> &links, const Scale &scale)
{
	std::vector<PlacedLink> placed;

	for (int x = 0; x < scale.pixels; x += linkSpacing) {
		const auto next = std::partition_point(
			links.begin(), links.end(),
			[from = scale.timeAt(x)](const Link &link) { return link.time < from; });
		if (next == links.end() || next->time >= scale.timeAt(scale.pixels))
			break;
		x = static_cast<int>((next->time - scale.from) / scale.perPixel);
		placed.push_back({x, &*next});
	}
	return placed;
}

} // namespace ksl
