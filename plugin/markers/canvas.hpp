// SPDX-License-Identifier: LGPL-2.1-only

// Drawing with OpenGL, for use while KernelShark paints its graphs.
#pragma once

#include <QByteArray>
#include <QRectF>
#include <QRgb>

#include <vector>

struct ksplot_font;

namespace ksl {

constexpr QRgb ink = qRgb(0, 0, 0), paper = qRgb(255, 255, 255);

// A pale shade, on which ink can be read.
QRgb tint(QRgb color);

// Quads that are drawn with one call.
class Batch {
public:
	void add(QPointF a, QPointF b, QPointF c, QPointF d, QRgb color);
	void fill(const QRectF &box, QRgb color);
	void frame(const QRectF &box, double width, QRgb color);
	void draw() const;

private:
	struct Vertex {
		uint8_t color[4];
		float position[2];
	};

	std::vector<Vertex> vertices_;
};

// Null if KernelShark's font file is missing. Its texture lives as long as the GL context.
const ksplot_font *graphFont();
// The font has only ASCII, so anything else becomes a question mark.
QByteArray printable(const QString &text);
// Both take printable text. The width includes a margin.
int widthOf(const ksplot_font &font, const char *text);
void print(const ksplot_font &font, const QRect &box, const char *text, QRgb color);

} // namespace ksl
