// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QWidget>

#include <vector>

namespace ksl {

// A whole divided into parts: a stacked bar above its legend. The legend names the parts in the
// bar's order with their shares, so that nothing depends on telling colours apart.
class SegmentBar : public QWidget {
	Q_OBJECT

public:
	struct Segment {
		QString label, value;
		double share; // 0 to 1
		QColor color;
	};

	// None is for a bar whose parts are listed next to it.
	enum class Legend { Below, None };

	explicit SegmentBar(QWidget *parent, Legend where = Legend::Below);

	void setSegments(std::vector<Segment> parts);
	const std::vector<Segment> &segments() const { return shown; }
	// In the bar or in the legend; -1 for none.
	int segmentAt(const QPoint &point) const;

	bool hasHeightForWidth() const override { return true; }
	int heightForWidth(int width) const override;
	QSize sizeHint() const override;

signals:
	void segmentClicked(int index);

protected:
	bool event(QEvent *event) override;
	void paintEvent(QPaintEvent *event) override;
	void mouseMoveEvent(QMouseEvent *event) override;
	void mousePressEvent(QMouseEvent *event) override;

private:
	int barHeight() const;
	std::vector<QRect> barRects() const;
	std::vector<QRect> legendRects(int width) const;

	Legend legendPlace;
	std::vector<Segment> shown;
};

} // namespace ksl
