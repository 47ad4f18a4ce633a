// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include <QIcon>

namespace ksl {

// One of the files in icons/, without its suffix. "kslatency" is the logo.
QIcon icon(const QString &name);

} // namespace ksl
