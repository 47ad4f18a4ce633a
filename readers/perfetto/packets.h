/* SPDX-License-Identifier: LGPL-2.1-only */

/* A file is a row of packets, of which some hold further ones in compressed form. */
#ifndef KSL_PF_PACKETS_H
#define KSL_PF_PACKETS_H

#include "readers/reader.h"

#define KSL_PF_UNPACKED UINT64_MAX

enum {
	KSL_PF_PACKET_BUNDLE = 1,
	KSL_PF_PACKET_PROCESSES = 2,
	KSL_PF_PACKET_UID = 3,
	KSL_PF_PACKET_SEQUENCE = 10,
	KSL_PF_PACKET_INTERNED = 12,
	KSL_PF_PACKET_FLAGS = 13,
	KSL_PF_PACKET_FTRACE_STATS = 34,
	KSL_PF_PACKET_TRACE_STATS = 35,
	KSL_PF_PACKET_DROPPED = 42,
	KSL_PF_PACKET_SYSTEM = 45,
	KSL_PF_PACKET_ZLIB = 50,
	KSL_PF_PACKET_MACHINE = 98,
	KSL_PF_PACKET_ZSTD = 133,
};

struct ksl_pf_packet_visitor {
	/* `offset` is where it lies in the file, or KSL_PF_UNPACKED. False ends the visit. */
	bool (*packet)(void *context, struct ksl_text packet, uint64_t offset);
	/* Packets are missing here. */
	void (*damage)(void *context, const char *problem);
	void *context;
};

/* Whether a file begins with packets. */
bool ksl_pf_has_packets(struct ksl_text head);
/* In the file's order. False if the visitor ended it. */
bool ksl_pf_visit_packets(const struct ksl_input *input, struct ksl_pf_packet_visitor visitor);

#endif
