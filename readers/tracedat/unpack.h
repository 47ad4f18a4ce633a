/* SPDX-License-Identifier: LGPL-2.1-only */

/* The compressed blocks of a trace.dat. */
#ifndef KSL_UNPACK_H
#define KSL_UNPACK_H

#include "readers/scan.h"

#include <zstd.h>

/* What the header, and the events, may each unpack to beyond 1,000 times their size. */
#define KSL_UNPACK_ALLOWANCE (32 << 20)

enum ksl_compression { KSL_UNCOMPRESSED, KSL_ZSTD, KSL_ZLIB };

/* For one thread. Start from zeros, with `method` set. */
struct ksl_unpacker {
	enum ksl_compression method;
	ZSTD_DCtx *zstd;
};

/*
 * Appends the scan's next block, of up to `limit` bytes, to `bytes`. Returns NULL, or why it could
 * not. If the scan itself has no problem then, the block after it can still be read. A block
 * that unpacks to over 1,000 times its size draws on the scan's allowance; others add to it.
 */
const char *ksl_unpack(struct ksl_unpacker *unpacker, struct ksl_scan *scan, size_t limit,
		       struct ksl_buffer *bytes);
void ksl_unpack_skip(struct ksl_scan *scan);
void ksl_unpacker_release(struct ksl_unpacker *unpacker);

#endif
