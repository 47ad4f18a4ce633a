// SPDX-License-Identifier: LGPL-2.1-only

#include "icon.hpp"

// A static library's resources are linked only through Q_INIT_RESOURCE, which cannot be used inside
// a namespace.
static void linkIcons()
{
	Q_INIT_RESOURCE(icons);
}

QIcon ksl::icon(const QString &name)
{
	linkIcons();
	return QIcon(QStringLiteral(":/kslatency/%1.svg").arg(name));
}
