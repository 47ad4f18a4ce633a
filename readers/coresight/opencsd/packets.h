/* SPDX-License-Identifier: LGPL-2.1-only */

/* Turns libopencsd's packets into steps of a timeline. */
#ifndef KSL_PACKETS_H
#define KSL_PACKETS_H

#include "readers/coresight/etm.h"

struct ksl_packet_sink {
	struct ksl_etm_unit *unit;
	bool pid_in_vmid; /* the kernel runs at EL2 */
	bool seen;	  /* in the current piece */
	bool in_sync;	  /* false from a bad packet until the next synchronisation */
};

/* `packet` is libopencsd's type for the unit's protocol. */
void ksl_take_packet(struct ksl_packet_sink *sink, const void *packet);

#endif
