// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracedat/unpack.h"

#include <zlib.h>

/* zstd needs four bytes for a block of 128 KiB, and zlib more. */
#define POSSIBLE_EXPANSION (32 * 1024)
/* Real traces unpack to 5 to 30 times their size. */
#define MAX_EXPANSION 1000

static bool decompress(struct ksl_unpacker *unpacker, struct ksl_text packed, char *bytes,
		       size_t size)
{
	uLongf length = size;

	if (unpacker->method == KSL_ZSTD)
		return ZSTD_decompressDCtx(unpacker->zstd, bytes, size, packed.bytes,
					   packed.length) == size;
	return unpacker->method == KSL_ZLIB &&
	       uncompress((Bytef *)bytes, &length, (const Bytef *)packed.bytes, packed.length) ==
		       Z_OK &&
	       length == size;
}

const char *ksl_unpack(struct ksl_unpacker *unpacker, struct ksl_scan *scan, size_t limit,
		       struct ksl_buffer *bytes)
{
	static const char too_large[] = "a compressed block is larger than the limit";
	static const char damaged[] = "a compressed block is damaged";
	uint64_t packed_size = ksl_scan_number(scan, 4);
	size_t size = (size_t)ksl_scan_number(scan, 4);

	if (packed_size > limit && packed_size <= ksl_scan_left(scan))
		ksl_scan_fail(scan, too_large);

	struct ksl_text packed = ksl_scan_bytes(scan, packed_size);

	if (scan->problem)
		return scan->problem;
	if (size > limit)
		return too_large;
	if (size == 0 || size / POSSIBLE_EXPANSION > packed.length)
		return damaged;
	scan->allowance += (uint64_t)packed.length * MAX_EXPANSION;
	if (size > scan->allowance)
		return "a block unpacks to over 1,000 times its size, which is the limit";
	scan->allowance -= size;
	if (unpacker->method == KSL_ZSTD && !unpacker->zstd)
		unpacker->zstd = ZSTD_createDCtx();
	if ((unpacker->method == KSL_ZSTD && !unpacker->zstd) ||
	    !KSL_RESERVE(*bytes, bytes->count + size + 1))
		return "out of memory";
	if (!decompress(unpacker, packed, bytes->items + bytes->count, size))
		return damaged;
	bytes->count += size;
	return NULL;
}

void ksl_unpack_skip(struct ksl_scan *scan)
{
	ksl_scan_skip(scan, ksl_scan_number(scan, 4) + 4);
}

void ksl_unpacker_release(struct ksl_unpacker *unpacker)
{
	ZSTD_freeDCtx(unpacker->zstd);
	unpacker->zstd = NULL;
}
