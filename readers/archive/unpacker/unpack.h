/* SPDX-License-Identifier: LGPL-2.1-only */

/* Unpacks a file with libarchive, and the packed files inside it, each in its own place. */
#ifndef KSL_UNPACKER_UNPACK_H
#define KSL_UNPACKER_UNPACK_H

#include <kslatency.h>

/*
 * `input` is a regular file, and `path` does not exist yet. Only plain files and folders are made.
 * `problem` says why it failed. After a success it names any damage, or is empty.
 */
bool ksl_unpack_all(int input, const char *path, struct ksl_error *problem);

#endif
