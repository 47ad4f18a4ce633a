// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/panel/model/controller.hpp"

#include <QToolButton>

#include <array>
#include <functional>

namespace ksl {

class ExportButton : public QToolButton {
public:
	// Gives the recordings before and after.
	using ComparedRuns = std::function<std::array<RecordingPtr, 2>()>;

	// It exports the current recording, or the comparison of `runs` if that is given.
	ExportButton(Controller *source, QWidget *parent, ComparedRuns runs = {});

private:
	void addFormat(ksl_format format, const QString &title, const QString &suffix);
	void addClip();
	void addCommand();
	void copyCommand();
	void exportAs(ksl_format format, const QString &title, const QString &suffix);

	Controller *controller;
	ComparedRuns comparedRuns;
};

} // namespace ksl
