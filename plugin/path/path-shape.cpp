// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/path/path-shape.hpp"

#include "plugin/markers/canvas.hpp"
#include "plugin/panel/explain/causes.hpp"
#include "plugin/path/names.hpp"

#include <QLine>

#include <algorithm>

namespace ksl {

namespace {

using Role = Stretch::Role;

constexpr QRgb causeColor = qRgb(0xb0, 0x10, 0x20);
constexpr QRgb waitColor = qRgb(0xee, 0xee, 0xee), waitEdge = qRgb(0x80, 0x80, 0x80);
constexpr int narrowestNamed = 28;
constexpr int headLength = 10, headWidth = 6, shortArrow = 17;
constexpr int dash = 3;

struct Text {
	QRect box;
	QByteArray words;
	QRgb color, ground;
};

// Only the cause's own graph has its colour, so that those who wait for it do not look guilty.
bool isCulprit(const Stretch &stretch)
{
	const ksl_path_step &step = *stretch.step;
	return step.cause == 0 && (stretch.role == Role::Holding ||
				   (stretch.role == Role::OnPath && step.kind == KSL_PART_RAN));
}

QRgb fillOf(const Stretch &stretch, const Route &route)
{
	if (stretch.role == Role::Waiting)
		return waitColor;
	if (isCulprit(stretch))
		return causeColor;
	const QRgb color = colorOf(route.explanation->causes[stretch.step->cause]).rgb();
	return stretch.role == Role::Holding ? tint(color) : color;
}

QRgb textColorOn(QRgb ground)
{
	return qGray(ground) < 128 ? paper : ink;
}

void addPieces(Batch &batch, const Band &band, const Route &route)
{
	for (const Piece &piece : band.pieces) {
		const QRect box = band.boxOf(piece);
		const bool isOnPath = piece.stretch->role == Role::OnPath;
		const QRgb edge = isOnPath ? ink : waitEdge;
		batch.fill(box, fillOf(*piece.stretch, route));
		batch.fill(QRect(box.left(), box.top() - 1, box.width(), 1), edge);
		batch.fill(QRect(box.left(), box.bottom() + 1, box.width(), 1), edge);
	}
}

// The first wording that fits, in the middle of the room.
std::optional<Text> fitText(const QStringList &wordings, const QRect &room, QRgb ground,
			    const ksplot_font &font)
{
	for (const QString &wording : wordings) {
		const QByteArray words = printable(wording);
		const int width = widthOf(font, words.constData());
		if (width + 2 <= room.width())
			return Text{{room.left() + (room.width() - width) / 2, room.top(), width,
				     room.height()},
				    words,
				    textColorOn(ground),
				    ground};
	}
	return std::nullopt;
}

void addNames(std::vector<Text> &texts, const Band &band, const Route &route,
	      const ksplot_font &font)
{
	for (const Piece &run : namedRuns(band.pieces)) {
		if (run.width() < narrowestNamed)
			continue;
		const Stretch &stretch = *run.stretch;
		QStringList wordings = run.isCrowd ? crowdNamesOf(stretch) : namesOf(stretch);
		if (run.isAlone)
			wordings.prepend(QStringLiteral("%1, %2").arg(wordings.front(),
								      durationOf(stretch, route)));
		// The text hides the slivers under it, but for their ends.
		const QRect room = band.boxOf(run).adjusted(0, 1, 0, -1);
		if (const auto text = fitText(wordings, room, fillOf(stretch, route), font))
			texts.push_back(*text);
	}
}

// A caption above the graph of the main cause. Where that is a task, its name gets a frame too.
void addMainCause(Batch &batch, std::vector<Text> &texts, const Scene &scene,
		  const ksplot_font &font)
{
	const Route &route = *scene.route;
	const Band *band = scene.find(route.causeGraph);
	std::optional<Text> caption =
		band ? fitText(mainCauseNames(route), band->gap, causeColor, font) : std::nullopt;
	if (!caption)
		return;

	caption->box.moveLeft(band->gap.left() + 2);
	batch.fill(caption->box.adjusted(-2, 0, 2, 0), causeColor);
	texts.push_back(*caption);
	if (band->graph.isTask && route.explanation->causes[0].actor.kind == KSL_ACTOR_TASK)
		batch.frame(band->name, 2, causeColor);
}

// From one band to the other, or with no band to leave, from just above. One that goes up ends
// under the graph, where the axis does not hide its head.
QLine lineOf(const PlacedLink &placed, const Band &to, const Scene &scene)
{
	const int x = to.area.left() + placed.x;
	const Band *from = scene.find(placed.link->from);

	if (from && from->area.top() > to.area.top())
		return {x, from->area.top(), x, to.name.bottom() + 1};
	return {x, from ? from->area.bottom() + 1 : to.area.top() - shortArrow, x, to.area.top()};
}

// With a white edge, as it crosses ticks and other bands.
void addArrow(Batch &batch, QLine line)
{
	const double x = line.x1(), sign = line.dy() > 0 ? 1 : -1;

	for (const auto &[grown, color] : {std::pair(1.0, paper), std::pair(0.0, ink)}) {
		const double neck = line.y2() - sign * (headLength + grown);
		const double half = headWidth + 1.5 * grown;
		const QPointF tip(x, line.y2() + sign * grown);
		batch.fill(QRectF(QPointF(x - 1 - grown, line.y1()), QPointF(x + 1 + grown, neck)),
			   color);
		batch.add({x - half, neck}, {x + half, neck}, tip, tip, color);
	}
}

void addDashes(Batch &batch, QLine line)
{
	const int top = std::min(line.y1(), line.y2()), bottom = std::max(line.y1(), line.y2());
	for (int y = top; y < bottom; y += 2 * dash)
		batch.fill(QRect(line.x1(), y, 1, std::min(dash, bottom - y)), ink);
}

} // namespace

void PathShape::_draw(const KsPlot::Color &, float) const
{
	const Scene &scene = *scene_;
	const ksplot_font *font = graphFont();
	std::vector<Text> texts;
	Batch batch;

	for (const Band &band : scene.bands)
		addPieces(batch, band, *scene.route);
	for (const Band &band : scene.bands) {
		for (const PlacedLink &sleep : band.sleeps)
			addDashes(batch, lineOf(sleep, band, scene));
		for (const PlacedLink &wake : band.wakes)
			addArrow(batch, lineOf(wake, band, scene));
	}
	if (font) {
		for (const Band &band : scene.bands)
			addNames(texts, band, *scene.route, *font);
		addMainCause(batch, texts, scene, *font);
	}
	for (const Text &text : texts)
		batch.fill(text.box, text.ground);
	batch.draw();
	if (!font)
		return;
	for (const Text &text : texts)
		print(*font, text.box, text.words.constData(), text.color);
}

} // namespace ksl
