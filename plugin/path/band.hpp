// SPDX-License-Identifier: LGPL-2.1-only

// Which pixels a track takes. The work grows with the pixels, and with only the logarithm of the
// steps.
#pragma once

#include "plugin/path/route.hpp"

namespace ksl {

// A graph's pixels, counted from 0, in the trace's own times.
struct Scale {
	int64_t from, perPixel;
	int pixels;

	int64_t timeAt(int x) const { return from + x * perPixel; }
};

// Pixels from `left` to `right`, both included.
struct Piece {
	int left, right;
	const Stretch *stretch;
	bool isAlone = true;  // it stands for that stretch and no other
	bool isCrowd = false; // for steps of several tasks of one name

	int width() const { return right - left + 1; }
};

struct PlacedLink {
	int x;
	const Link *link;
};

// Each pixel takes the stretch at its middle, or else one that it touches.
std::vector<Piece> piecesOf(const Track &track, const Scale &scale);
// Joins the pieces that would bear the same name, also across the slivers between them.
std::vector<Piece> namedRuns(const std::vector<Piece> &pieces);
// Those that have room to be told apart.
std::vector<PlacedLink> placeLinks(const std::vector<Link> &links, const Scale &scale);

} // namespace ksl
