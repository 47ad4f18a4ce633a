// SPDX-License-Identifier: LGPL-2.1-only

#include "banner.hpp"

#include "plugin/panel/icon.hpp"
#include "styling.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace ksl {

Banner::Banner(const char *labelName, QWidget *parent)
	: QWidget(parent), label(plainLabel(this, labelName))
{
	label->setWordWrap(true);
	label->setTextInteractionFlags(Qt::TextSelectableByMouse);
	label->setMinimumWidth(1); // a long path must not widen the dock

	auto *dismiss = new QToolButton(this);
	dismiss->setIcon(icon(QStringLiteral("dismiss")));
	dismiss->setText(tr("Dismiss"));
	dismiss->setAutoRaise(true);
	connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

	auto *layout = new QHBoxLayout(this);
	layout->setContentsMargins(8, 2, 2, 2);
	layout->addWidget(label, 1);
	layout->addWidget(dismiss, 0, Qt::AlignTop);
	hide();
}

void Banner::setMessage(const QString &message, bool warning)
{
	tint = warning ? QColor(0xe6, 0x9f, 0x00, 70) : QColor(0x5b, 0x9b, 0xd5, 60);
	label->setText(message);
	setVisible(!message.isEmpty());
	update();
}

void Banner::paintEvent(QPaintEvent *)
{
	QPainter(this).fillRect(rect(), tint);
}

} // namespace ksl
