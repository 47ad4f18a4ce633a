// SPDX-License-Identifier: LGPL-2.1-only

#include "elided-label.hpp"

#include "styling.hpp"

#include <QPainter>

namespace ksl {

ElidedLabel::ElidedLabel(const char *name, QWidget *parent) : QLabel(parent)
{
	setObjectName(QString::fromUtf8(name));
	setTextFormat(Qt::PlainText);
	setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::paintEvent(QPaintEvent *)
{
	QPainter painter(this);
	painter.setPen(fadedText(palette(), 68));
	painter.drawText(rect(), Qt::AlignVCenter | Qt::TextSingleLine,
			 fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

} // namespace ksl
