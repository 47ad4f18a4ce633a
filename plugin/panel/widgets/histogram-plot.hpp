// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plot.hpp"

namespace ksl {

// Samples by duration. Both axes are logarithmic, so that a single outlier still shows.
class HistogramPlot : public Plot {
public:
	HistogramPlot(Controller *controller, QWidget *parent);

protected:
	Ticks xTicks() const override;
	Ticks yTicks() const override;
	void paintData(QPainter &painter) const override;
	QString describe(const QPoint &point) const override;
	std::optional<ksl_sample> sampleAt(const QPoint &point) const override;

private:
	size_t firstBucket() const;
	size_t bucketCount() const;
	std::optional<size_t> bucketAt(const QPoint &point) const;
	double shareOfDuration(int64_t duration) const;
	double shareOfCount(uint64_t count) const;
	uint64_t tallest() const;
};

} // namespace ksl
