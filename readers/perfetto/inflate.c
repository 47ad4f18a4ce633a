// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perfetto/inflate.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define MAX_UNPACKED ((size_t)32 << 20)
#define MAX_EXPANSION 1000
#define FIRST_EXPANSION 8

static const char damaged[] = "a compressed packet is damaged";
static const char no_memory[] = "out of memory";

static const char *make_room(struct ksl_buffer *bytes, size_t packed_size, size_t *room)
{
	uint64_t limit = KSL_MIN((uint64_t)packed_size * MAX_EXPANSION, MAX_UNPACKED);
	uint64_t wanted =
		KSL_MAX(2 * (uint64_t)bytes->count, (uint64_t)packed_size * FIRST_EXPANSION);
	size_t size = (size_t)KSL_MIN(wanted, limit);

	if (!packed_size)
		return damaged;
	if (bytes->count >= limit)
		return "a packet unpacks to over 32 MiB or 1,000 times its size, which are the limits";
	*room = size - bytes->count;
	return KSL_RESERVE(*bytes, size) ? NULL : no_memory;
}

static const char *inflate_zlib(struct ksl_text packed, struct ksl_buffer *bytes)
{
	z_stream stream = {.next_in = (const Bytef *)packed.bytes, .avail_in = (uInt)packed.length};
	const char *problem = NULL;
	int status = Z_OK;
	size_t room = 0;

	if (inflateInit(&stream) != Z_OK)
		return no_memory;
	while (status == Z_OK && !(problem = make_room(bytes, packed.length, &room))) {
		stream.next_out = (Bytef *)bytes->items + bytes->count;
		stream.avail_out = (uInt)room;
		status = inflate(&stream, Z_NO_FLUSH);
		bytes->count += room - stream.avail_out;
	}
	inflateEnd(&stream);
	return problem || status == Z_STREAM_END ? problem : damaged;
}

static const char *inflate_zstd(struct ksl_text packed, struct ksl_buffer *bytes)
{
	ZSTD_inBuffer in = {packed.bytes, packed.length, 0};
	ZSTD_DCtx *context = ZSTD_createDCtx();
	const char *problem = context ? NULL : no_memory;
	size_t room = 0;

	while (!problem && !(problem = make_room(bytes, packed.length, &room))) {
		ZSTD_outBuffer out = {bytes->items + bytes->count, room, 0};
		size_t awaited = ZSTD_decompressStream(context, &out, &in);

		bytes->count += out.pos;
		if (!awaited && in.pos == in.size)
			break;
		if (ZSTD_isError(awaited) || (in.pos == in.size && out.pos < room))
			problem = damaged;
	}
	ZSTD_freeDCtx(context);
	return problem;
}

const char *ksl_pf_inflate(struct ksl_text packed, bool is_zstd, struct ksl_buffer *bytes)
{
	return is_zstd ? inflate_zstd(packed, bytes) : inflate_zlib(packed, bytes);
}
