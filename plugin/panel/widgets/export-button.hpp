// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QToolButton>

namespace ksl {

class ExportButton : public QToolButton {
public:
	ExportButton(Controller *source, QWidget *parent);

private:
	void addFormat(ksl_format format, const QString &suffix);
	void addClip();
	void addCommand();
	void copyCommand();
	void exportAs(ksl_format format, const QString &suffix);

	Controller *controller;
};

} // namespace ksl
