/* SPDX-License-Identifier: LGPL-2.1-only */

/* Unaligned integers of either byte order. `swap` says that theirs is not this machine's. */
#ifndef KSL_BYTES_H
#define KSL_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define KSL_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static inline uint16_t ksl_load16(const void *bytes, bool swap)
{
	uint16_t value;

	memcpy(&value, bytes, sizeof(value));
	return swap ? __builtin_bswap16(value) : value;
}

static inline uint32_t ksl_load32(const void *bytes, bool swap)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return swap ? __builtin_bswap32(value) : value;
}

static inline uint64_t ksl_load64(const void *bytes, bool swap)
{
	uint64_t value;

	memcpy(&value, bytes, sizeof(value));
	return swap ? __builtin_bswap64(value) : value;
}

/* Any other size than 1, 2, 4 and 8 reads nothing and gives 0. */
static inline int64_t ksl_load(const void *bytes, uint32_t size, bool is_signed, bool swap)
{
	if (size == 4) {
		uint32_t value = ksl_load32(bytes, swap);

		return is_signed ? (int64_t)(int32_t)value : (int64_t)value;
	}
	if (size == 8)
		return (int64_t)ksl_load64(bytes, swap);
	if (size == 2) {
		uint16_t value = ksl_load16(bytes, swap);

		return is_signed ? (int64_t)(int16_t)value : (int64_t)value;
	}
	if (size == 1)
		return is_signed ? (int64_t)(*(const int8_t *)bytes) : *(const uint8_t *)bytes;
	return 0;
}

#endif
