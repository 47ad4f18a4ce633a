/* SPDX-License-Identifier: LGPL-2.1-only */

/* Where a packet tells its size, which libbabeltrace2 keeps to itself. */
#ifndef KSL_CTF_LAYOUT_H
#define KSL_CTF_LAYOUT_H

#include "libcore/base/text.h"

#define MAX_PACKET_HEAD 1024
#define RECORD_SEPARATOR 0x1e /* begins each part of CTF 2 metadata */

enum head_field { MAGIC, CONTENT_BITS, PACKET_BITS, CPU_ID, HEAD_FIELDS };

/* Of a packet's header and context together, in bytes. */
struct layout {
	struct place {
		uint32_t offset, size; /* both 0 if there is no such field */
	} fields[HEAD_FIELDS];
	uint32_t size;
	bool big_endian;
};

/* False unless all packets have one layout, of whole bytes and with a size. */
bool find_layout(struct ksl_text metadata, struct layout *layout);
bool find_ctf2_layout(struct ksl_text metadata, struct layout *layout);

/* For those two. False if an earlier stream class had another layout than `next`. */
bool adopt_layout(struct layout *layout, const struct layout *next);
uint64_t round_up(uint64_t offset, uint64_t alignment);

#endif
