// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plot.hpp"

namespace ksl {

// Latency over time: for each pixel, the longest sample that ends in it.
class TimelinePlot : public Plot {
public:
	TimelinePlot(Controller *controller, QWidget *parent);

protected:
	Ticks xTicks() const override;
	Ticks yTicks() const override;
	void paintData(QPainter &painter) const override;
	QString describe(const QPoint &point) const override;
	std::optional<ksl_sample> sampleAt(const QPoint &point) const override;
	void mousePressEvent(QMouseEvent *event) override;

private:
	void paintLoadedRange(QPainter &painter) const;
	TimeRange span() const;
	int64_t tallest() const;
	QPoint tipOf(const ksl_sample &sample, const QRect &box) const;
	std::vector<ksl_sample> peaks() const;
};

} // namespace ksl
