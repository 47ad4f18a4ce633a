/* SPDX-License-Identifier: LGPL-2.1-only */

/* KernelShark aborts when it loads a plugin that was built for another major version of Qt. */
#ifndef KSL_QT_VERSION_H
#define KSL_QT_VERSION_H

#include "libcore/base/error.h"

/* `host` is looked up on the PATH. A file that names no Qt, such as a wrapper script, passes. */
bool ksl_check_qt_version(const char *host, const char *plugin, struct ksl_error *error);

#endif
