// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/markers/shape.hpp"

#include "plugin/markers/canvas.hpp"

#include <QBitArray>

#include <algorithm>

namespace ksl {

namespace {

constexpr int spanWidth = 12;	// from here on a marker is drawn as its interval
constexpr int labelsBeside = 3; // in a lane, for the longest outliers too narrow to hold theirs
constexpr int headRoom = 6;
constexpr int labelHeight = 13;

struct Label {
	QRect box;
	ksl_label value;
};

void addSpan(Batch &batch, const Marker &marker)
{
	batch.fill(marker.box, marker.color.rgb());
	if (marker.box.height() > 2)
		batch.fill(marker.box.adjusted(1, 1, -1, -1), tint(marker.color.rgb()));
}

// The markers too narrow for spans: the longest over each pixel, with equal neighbours joined.
void addTicks(Batch &batch, const Lane &lane)
{
	const QRect strip = lane.strip();
	std::vector<const Marker *> columns(static_cast<size_t>(strip.width()));

	for (auto marker = lane.markers.rbegin(); marker != lane.markers.rend(); ++marker)
		if (marker->box.width() < spanWidth)
			std::fill_n(columns.begin() + (marker->box.left() - strip.left()),
				    marker->box.width(), &*marker);

	for (auto run = columns.begin(), end = run; run != columns.end(); run = end) {
		const Marker *first = *run;
		end = std::find_if(run, columns.end(), [first](const Marker *other) {
			return other != first &&
			       (!first || !other || other->color != first->color ||
				other->box.top() != first->box.top());
		});
		if (first)
			batch.fill(QRect(strip.left() + static_cast<int>(run - columns.begin()),
					 first->box.top(), static_cast<int>(end - run),
					 first->box.height()),
				   first->color.rgb());
	}
}

void addHead(Batch &batch, const QRectF &box, double top, double size, QRgb color)
{
	const double x = box.center().x();
	const QPointF tip(x, top + 1.8 * size);
	batch.add({x - size, top}, {x + size, top}, tip, tip, color);
}

// Outliers get an arrowhead, unless a longer marker is so near that the heads would form a band.
void addHeads(Batch &batch, const Lane &lane)
{
	const QRect strip = lane.strip();
	QBitArray crowded(strip.width() + 2 * headRoom + 1);

	for (const Marker &marker : lane.markers) {
		const QRect &box = marker.box;
		if (!marker.outlier)
			break;
		if (box.width() < spanWidth &&
		    !crowded.testBit(box.right() - strip.left() + headRoom))
			addHead(batch, box, box.top(), 1 + 4.5 * box.height() / strip.height(),
				marker.color.rgb());
		crowded.fill(true, box.left() - strip.left(),
			     box.right() - strip.left() + 2 * headRoom + 1);
	}
}

QRect wholeHeight(const Marker &marker, const QRect &strip)
{
	return {marker.box.left(), strip.top(), marker.box.width(), strip.height()};
}

// In black, and however short it is, as high as the strip.
void addChosen(Batch &batch, const Marker &marker, const QRect &strip)
{
	const QRect box = wholeHeight(marker, strip);

	if (box.width() >= spanWidth) {
		batch.frame(box, 2, ink);
		return;
	}
	batch.fill(box.adjusted(-1, 0, 1, 0), ink);
	addHead(batch, box, box.top(), 6.5, ink);
	addHead(batch, box, box.top() + 1.5, 4, marker.color.rgb());
}

// The chosen marker's value, then the others from the longest, wherever they cover no other label
// and stand over no longer marker.
std::vector<Label> placeLabels(const Lane &lane, const ksplot_font &face)
{
	const QRect strip = lane.strip();
	std::vector<Label> labels;
	std::vector<QRect> taken;

	const auto place = [&](const Marker &marker, bool mayStandBeside) {
		const ksl_label value =
			ksl_format_duration(static_cast<double>(marker.duration), lane.unit());
		const QSize size(widthOf(face, value.text), labelHeight);
		const QRect &box = marker.box;
		const int insideTop = box.height() >= labelHeight + 2
					      ? box.center().y() - labelHeight / 2
					      : box.top() - labelHeight;
		std::vector<QPoint> places;

		if (box.width() >= size.width() + 4)
			places = {{box.center().x() - size.width() / 2, insideTop}};
		else if (mayStandBeside)
			places = {{box.right() + 8, strip.top()},
				  {box.left() - 7 - size.width(), strip.top()}};
		for (const QPoint corner : places) {
			const QRect wanted(corner, size);
			if (strip.contains(wanted) &&
			    std::none_of(taken.begin(), taken.end(),
					 [&](const QRect &r) { return r.intersects(wanted); })) {
				labels.push_back({wanted, value});
				taken.push_back(wanted);
				break;
			}
		}
		taken.emplace_back(box.left() - 5, strip.top(), box.width() + 10, strip.height());
	};

	for (const Marker &marker : lane.markers)
		if (marker.chosen)
			place(marker, true);
	int rank = 0;
	for (const Marker &marker : lane.markers) {
		const bool beside = marker.outlier && rank++ < labelsBeside;
		if (!marker.chosen && (beside || marker.box.width() >= 3 * spanWidth))
			place(marker, beside);
	}
	return labels;
}

} // namespace

void LaneShape::_draw(const KsPlot::Color &, float) const
{
	const std::vector<Marker> &markers = lane_->markers;
	if (markers.empty())
		return;

	// Wide ones go under narrow ones.
	Batch batch;
	const QRect strip = lane_->strip();
	for (const Marker *marker : lane_->stacked(spanWidth)) {
		if (marker->chosen)
			batch.fill(wholeHeight(*marker, strip), paper);
		addSpan(batch, *marker);
	}
	addTicks(batch, *lane_);
	addHeads(batch, *lane_);
	for (const Marker &marker : markers)
		if (marker.chosen)
			addChosen(batch, marker, strip);

	const ksplot_font *face = graphFont();
	const std::vector<Label> labels = face ? placeLabels(*lane_, *face) : std::vector<Label>();
	for (const Label &label : labels)
		batch.fill(label.box, paper);
	batch.draw();
	if (!face)
		return;
	for (const Label &label : labels)
		print(*face, label.box, label.value.text, ink);
}

} // namespace ksl
