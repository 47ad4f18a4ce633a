// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/archive/packing.h"

#include "readers/words.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

enum ksl_packing ksl_packing_of(struct ksl_text head)
{
	static const struct {
		enum ksl_packing packing;
		size_t offset;
		const char *bytes;
		size_t length;
	} magics[] = {
		{KSL_TAR, 257, MAGIC("ustar\0")},
		{KSL_TAR, 257, MAGIC("ustar  \0")},
		{KSL_GZIP, 0, MAGIC("\x1f\x8b\x08")},
		{KSL_XZ, 0, MAGIC("\xfd\x37zXZ")},
		{KSL_ZSTD, 0, MAGIC("\x28\xb5\x2f\xfd")},
		{KSL_ZSTD, 0, MAGIC("\x50\x2a\x4d\x18")}, /* pzstd begins with a skippable frame */
		{KSL_ZIP, 0, MAGIC("PK\x03\x04")},
		{KSL_ZIP, 0, MAGIC("PK\x05\x06")},
	};

	for (size_t i = 0; i < KSL_LENGTH(magics); i++) {
		if (head.length >= magics[i].offset + magics[i].length &&
		    memcmp(head.bytes + magics[i].offset, magics[i].bytes, magics[i].length) == 0)
			return magics[i].packing;
	}
	/* The block size lies between the file's magic number and its first block's. */
	if (ksl_take_prefix(&head, "BZh") && ksl_take(&head, 1).length &&
	    ksl_starts_with(head, "1AY&SY"))
		return KSL_BZIP2;
	return KSL_NOT_PACKED;
}
