// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QToolButton>

namespace ksl {

class RealtimeSwitch : public QToolButton {
public:
	RealtimeSwitch(Controller *controller, const char *name, QWidget *parent);
};

} // namespace ksl
