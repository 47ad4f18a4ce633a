/* SPDX-License-Identifier: LGPL-2.1-only */

/* What libarchive does not check at the end of a file. */
#ifndef KSL_UNPACKER_ENDINGS_H
#define KSL_UNPACKER_ENDINGS_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether the checksum at the end of `packed` is that of the end of the file at `path`. */
bool ksl_gzip_checksum_holds(int packed, const char *path);
bool ksl_only_padding_follows(int packed, off_t offset);
bool ksl_zip_has_end(int packed);

#endif
