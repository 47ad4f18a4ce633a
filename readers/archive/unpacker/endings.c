// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/archive/unpacker/endings.h"

#include "libcore/base/text.h"

#include <endian.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_SIZE (128 * 1024)
#define ZIP_END_SIZE 22
#define ZIP_MAX_COMMENT 65535

static uLong checksum_from(int file, off_t offset)
{
	Bytef block[BLOCK_SIZE];
	uLong sum = 0;

	for (ssize_t got; (got = pread(file, block, sizeof(block), offset)) > 0; offset += got)
		sum = crc32(sum, block, (uInt)got);
	return sum;
}

bool ksl_gzip_checksum_holds(int packed, const char *path)
{
	struct {
		uint32_t checksum, size;
	} trailer;
	off_t trailer_at = lseek(packed, 0, SEEK_END) - (off_t)sizeof(trailer);

	if (pread(packed, &trailer, sizeof(trailer), trailer_at) != sizeof(trailer))
		return false;

	int file = open(path, O_RDONLY | O_CLOEXEC);
	off_t before = lseek(file, 0, SEEK_END) - le32toh(trailer.size);
	const off_t wrap = (off_t)1 << 32;
	bool holds = false;

	/* The trailer is that of the last of any joined files, and its size has only 32 bits. */
	for (off_t start = before % wrap; !holds && start >= 0 && start <= before; start += wrap)
		holds = checksum_from(file, start) == le32toh(trailer.checksum);
	if (file >= 0)
		close(file);
	return holds;
}

bool ksl_only_padding_follows(int packed, off_t offset)
{
	char block[BLOCK_SIZE];
	ssize_t got;

	for (; (got = pread(packed, block, sizeof(block), offset)) > 0; offset += got) {
		if (block[0] || memcmp(block, block + 1, (size_t)got - 1) != 0)
			return false;
	}
	return got == 0;
}

bool ksl_zip_has_end(int packed)
{
	static const char magic[] = "PK\x05\x06";
	char tail[ZIP_END_SIZE + ZIP_MAX_COMMENT];
	off_t start = lseek(packed, 0, SEEK_END) - (off_t)sizeof(tail);
	ssize_t got = pread(packed, tail, sizeof(tail), KSL_MAX(start, 0));

	return got >= ZIP_END_SIZE &&
	       memmem(tail, (size_t)got - ZIP_END_SIZE + strlen(magic), magic, strlen(magic));
}
