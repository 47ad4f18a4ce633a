// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/host.hpp"
#include "plugin/panel/model/exports.hpp"

#include <QWidget>

class QProgressBar;
class QPushButton;

namespace ksl {

// Shows itself while the host analyses a trace, or while a file is exported.
class ProgressRow : public QWidget {
public:
	ProgressRow(Host *host, QWidget *parent);
	ProgressRow(Exports *exports, QWidget *parent);

private:
	// The names of its parts begin with `prefix`.
	ProgressRow(const QString &prefix, QWidget *parent);
	// A negative share hides the row.
	void setShare(double done);

	QProgressBar *bar;
	QPushButton *cancel;
};

} // namespace ksl
