// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/markers/lane.hpp"

#include <KsPlotTools.hpp>

namespace ksl {

// Draws all markers of a lane. KernelShark owns it, and deletes it before the next paint.
class LaneShape : public KsPlot::PlotObject {
public:
	explicit LaneShape(std::shared_ptr<const Lane> lane) : lane_(std::move(lane)) {}

private:
	void _draw(const KsPlot::Color &, float) const override;

	std::shared_ptr<const Lane> lane_;
};

} // namespace ksl
