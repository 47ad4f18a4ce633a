// SPDX-License-Identifier: LGPL-2.1-only

#include "realtime-switch.hpp"

namespace ksl {

RealtimeSwitch::RealtimeSwitch(Controller *controller, const char *name, QWidget *parent)
	: QToolButton(parent)
{
	setObjectName(QString::fromUtf8(name));
	setText(tr("RT only"));
	setToolTip(tr("Count only the samples taken at a real-time or deadline priority"));
	setCheckable(true);
	setChecked(controller->subject().realtime);
	// It is remembered between runs and hides samples, so it must be hard to overlook.
	setStyleSheet(QStringLiteral(
		"QToolButton:checked { background: palette(highlight); border-radius: 3px; "
		"color: palette(highlighted-text); }"));
	connect(this, &QToolButton::toggled, controller, &Controller::setRealtime);
	connect(controller, &Controller::choicesChanged, this,
		[this, controller] { setChecked(controller->subject().realtime); });
}

} // namespace ksl
