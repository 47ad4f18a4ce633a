// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "plugin/path/scene.hpp"

#include <KsPlotTools.hpp>

namespace ksl {

// Draws the path across all graphs. KernelShark owns it, and deletes it before the next paint.
class PathShape : public KsPlot::PlotObject {
public:
	explicit PathShape(std::shared_ptr<const Scene> scene) : scene_(std::move(scene)) {}

private:
	void _draw(const KsPlot::Color &, float) const override;

	std::shared_ptr<const Scene> scene_;
};

} // namespace ksl
