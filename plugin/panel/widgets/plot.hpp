// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QWidget>

namespace ksl {

// A plot of the controller's details: its frame, title, axes, tooltips and clicks.
class Plot : public QWidget {
public:
	Plot(Controller *controller, QString plotTitle, QWidget *parent);

	QSize sizeHint() const override;
	QSize minimumSizeHint() const override;

protected:
	struct Tick {
		double share; // of the axis, from the left or from the bottom
		QString label;
	};
	using Ticks = std::vector<Tick>;

	virtual bool hasSamples() const;
	virtual Units units() const { return source->units(); }

	// These are called only while there are samples.
	virtual Ticks xTicks() const = 0;
	virtual Ticks yTicks() const = 0;
	virtual void paintData(QPainter &painter) const = 0;
	virtual QString describe(const QPoint &point) const = 0;
	virtual std::optional<ksl_sample> sampleAt(const QPoint &point) const = 0;

	const Controller &controller() const { return *source; }
	Controller &controller() { return *source; }
	const Details &details() const { return *source->details(); }
	// Where the data goes.
	QRect area() const;
	QPen thresholdPen() const;
	// "10 ms" for "10.00 ms"
	static QString withoutTrailingZeros(QString number);
	// For the round numbers of an axis: "20k", "5 ms".
	static QString shortCount(uint64_t count);
	QString shortDuration(int64_t duration) const;

	bool event(QEvent *event) override;
	void paintEvent(QPaintEvent *event) override;
	void mouseMoveEvent(QMouseEvent *event) override;
	void mousePressEvent(QMouseEvent *event) override;

private:
	void paintAxes(QPainter &painter) const;

	Controller *source;
	QString title;
};

} // namespace ksl
