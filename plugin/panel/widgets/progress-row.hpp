// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "plugin/host.hpp"

#include <QWidget>

namespace ksl {

// Shows itself while the host analyses a trace.
class ProgressRow : public QWidget {
public:
	ProgressRow(Host *host, QWidget *parent);
};

} // namespace ksl
