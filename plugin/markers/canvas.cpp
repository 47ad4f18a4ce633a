// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/markers/canvas.hpp"

#include <KsPlotTools.hpp>

#include <QOpenGLContext>
#include <QPointer>

namespace ksl {

namespace {

constexpr float fontSize = 15;
constexpr int textMargin = 2;
constexpr int belowCentre = 5; // where the baseline lies

} // namespace

QRgb tint(QRgb color)
{
	const auto lighten = [](int part) { return 255 - (255 - part) * 35 / 100; };
	return qRgb(lighten(qRed(color)), lighten(qGreen(color)), lighten(qBlue(color)));
}

void Batch::add(QPointF a, QPointF b, QPointF c, QPointF d, QRgb color)
{
	for (const QPointF point : {a, b, c, d})
		vertices_.push_back({{GLubyte(qRed(color)), GLubyte(qGreen(color)),
				      GLubyte(qBlue(color)), GLubyte(qAlpha(color))},
				     {GLfloat(point.x()), GLfloat(point.y())}});
}

void Batch::fill(const QRectF &box, QRgb color)
{
	add(box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft(), color);
}

void Batch::frame(const QRectF &box, double width, QRgb color)
{
	fill({box.left(), box.top(), box.width(), width}, color);
	fill({box.left(), box.bottom() - width, box.width(), width}, color);
	fill({box.left(), box.top(), width, box.height()}, color);
	fill({box.right() - width, box.top(), width, box.height()}, color);
}

void Batch::draw() const
{
	glPushAttrib(GL_ENABLE_BIT);
	glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
	glDisable(GL_BLEND);
	glDisable(GL_POLYGON_SMOOTH); // it leaves a seam across each quad
	glInterleavedArrays(GL_C4UB_V2F, 0, vertices_.data());
	glDrawArrays(GL_QUADS, 0, static_cast<GLsizei>(vertices_.size()));
	glPopClientAttrib();
	glPopAttrib();
}

const ksplot_font *graphFont()
{
	static ksplot_font baked;
	static QPointer<QOpenGLContext> context;
	static bool loaded;

	if (context != QOpenGLContext::currentContext()) {
		context = QOpenGLContext::currentContext();
		loaded = ksplot_init_font(&baked, fontSize, TT_FONT_FILE);
	}
	return loaded ? &baked : nullptr;
}

QByteArray printable(const QString &text)
{
	QByteArray ascii = text.toLatin1();
	for (char &letter : ascii)
		if (letter < ' ' || letter > '~')
			letter = '?';
	return ascii;
}

int widthOf(const ksplot_font &font, const char *text)
{
	float width = 0;
	for (; *text; text++)
		width += font.cdata[*text - KS_SPACE_CHAR].xadvance;
	return qRound(width) + 2 * textMargin;
}

void print(const ksplot_font &font, const QRect &box, const char *text, QRgb color)
{
	const ksplot_color shade{uint8_t(qRed(color)), uint8_t(qGreen(color)),
				 uint8_t(qBlue(color))};
	ksplot_print_text(&font, &shade, static_cast<float>(box.left() + textMargin),
			  static_cast<float>(box.center().y() + belowCentre), text);
}

} // namespace ksl
