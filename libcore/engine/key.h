/* SPDX-License-Identifier: LGPL-2.1-only */

/* Keys of several numbers and strings, packed into the bytes that a map takes. */
#ifndef KSL_KEY_H
#define KSL_KEY_H

#include "libcore/base/text.h"

/*
 * A key is its parts in a row, then a byte with a bit for each part that is a string. A number
 * takes eight bytes and a string ends in a NUL. Keys of numbers alone leave the last byte out, so
 * that two of them still fit in a map's entry; the others are padded to a length that tells them
 * apart.
 */
struct ksl_packed_key {
	struct ksl_buffer bytes;
	unsigned int parts, strings;
};

static inline void ksl_key_begin(struct ksl_packed_key *key)
{
	key->bytes.count = 0;
	key->parts = key->strings = 0;
}

static inline void ksl_key_add_number(struct ksl_packed_key *key, int64_t number)
{
	key->parts++;
	ksl_buffer_add(&key->bytes, &number, sizeof(number));
}

/* `text` holds no NUL. */
static inline void ksl_key_add_text(struct ksl_packed_key *key, struct ksl_text text)
{
	key->strings |= 1U << key->parts++;
	ksl_buffer_add(&key->bytes, text.bytes, text.length);
	ksl_buffer_add(&key->bytes, "", 1);
}

/* False when memory ran out. A second call changes nothing. */
static inline bool ksl_key_finish(struct ksl_packed_key *key)
{
	uint8_t strings = (uint8_t)key->strings;

	if (strings) {
		ksl_buffer_add(&key->bytes, "", (key->bytes.count + 1) % sizeof(int64_t) == 0);
		ksl_buffer_add(&key->bytes, &strings, 1);
		key->strings = 0;
	}
	return !key->bytes.failed;
}

static inline struct ksl_key ksl_key_part(struct ksl_text packed, size_t part)
{
	unsigned int strings =
		packed.length % sizeof(int64_t) ? (uint8_t)packed.bytes[packed.length - 1] : 0;
	struct ksl_key key = {0};

	for (; part; part--, strings >>= 1)
		packed.bytes += strings & 1 ? strlen(packed.bytes) + 1 : sizeof(int64_t);
	if (strings & 1)
		key.string = packed.bytes;
	else
		memcpy(&key.number, packed.bytes, sizeof(key.number));
	return key;
}

#endif
