// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plot.hpp"

namespace ksl {

// Samples by duration. Both axes are logarithmic, so that a single outlier still shows.
class HistogramPlot : public Plot {
public:
	HistogramPlot(Controller *controller, QWidget *parent);

protected:
	struct Extent {
		int64_t min, max;
	};

	// The durations that the plot must hold.
	virtual Extent extent() const;
	Ticks xTicks() const override;
	Ticks yTicks() const override;
	void paintData(QPainter &painter) const override;
	QString describe(const QPoint &point) const override;
	std::optional<ksl_sample> sampleAt(const QPoint &point) const override;

	size_t firstBucket() const;
	size_t bucketCount() const;
	std::optional<size_t> bucketAt(const QPoint &point) const;
	// Where a count lies on an axis that ends at `most`.
	static double logarithmicShare(double count, double most);
	int decadesPerTick(double most) const;

private:
	double shareOfDuration(int64_t duration) const;
	double shareOfCount(uint64_t count) const;
	uint64_t tallest() const;
};

} // namespace ksl
