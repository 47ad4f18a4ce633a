// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "comparison.hpp"
#include "plugin/panel/widgets/histogram-plot.hpp"

namespace ksl {

// Two histograms, one filled and one outlined. They show shares, since the counts differ.
class OverlayPlot : public HistogramPlot {
public:
	OverlayPlot(Controller *controller, QWidget *parent);

	void setDistributions(const BothRuns<Distribution> &distributions, const Units &newUnits);

protected:
	bool hasSamples() const override;
	Units units() const override { return runUnits; }
	Extent extent() const override;
	Ticks yTicks() const override;
	void paintData(QPainter &painter) const override;
	QString describe(const QPoint &point) const override;
	std::optional<ksl_sample> sampleAt(const QPoint &) const override { return {}; }

private:
	double share(Side side, size_t bucket) const;
	double leastShare() const;
	double heightOf(double part) const;
	QPolygonF outline(Side side) const;

	BothRuns<Distribution> runs;
	Units runUnits;
};

} // namespace ksl
