/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the library and the program kslatency-unpack agree on. */
#ifndef KSL_PACKING_H
#define KSL_PACKING_H

#include "libcore/base/text.h"

/* A tar's first header. */
#define KSL_PACKING_HEAD 512

/*
 * The program reads its standard input, and makes these in the folder that it is given. Its exit
 * status says nothing, since a caller that ignores SIGCHLD would not get it.
 */
#define KSL_UNPACKED_CONTENT "content" /* a file, or a folder for a tar or a zip */
#define KSL_UNPACKED_FAILURE "failure" /* why nothing may be used */
#define KSL_UNPACKED_DAMAGE "damage"   /* after a success, in its place; empty if all is sound */

enum ksl_packing { KSL_NOT_PACKED, KSL_GZIP, KSL_XZ, KSL_ZSTD, KSL_BZIP2, KSL_ZIP, KSL_TAR };

enum ksl_packing ksl_packing_of(struct ksl_text head);

#endif
