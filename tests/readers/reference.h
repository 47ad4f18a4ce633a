/* SPDX-License-Identifier: LGPL-2.1-only */

/* libtracecmd, as the reference for trace.dat. */
#ifndef KSL_REFERENCE_H
#define KSL_REFERENCE_H

#include <stddef.h>

/* Holds every event of every buffer and CPU to libtracecmd's. Returns how many there are. */
size_t assert_same_as_libtracecmd(const char *path);

#endif
