/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Finds where events are missing, from the packets in the file's order. A sequence is the packets
 * of one writer, and a stream its bundles of one CPU.
 */
#ifndef KSL_PF_LOSSES_H
#define KSL_PF_LOSSES_H

#include "readers/perfetto/file.h"

/* Start from zeros, with `file` set. */
struct ksl_pf_losses {
	struct ksl_pf_file *file;
	struct ksl_map sequences, streams, cpus;
	uint64_t damages;
	bool was_overwritten, was_discarded;
};

/* These are false when memory runs out. */
bool ksl_pf_note_ftrace_stats(struct ksl_pf_losses *losses, uint32_t sequence,
			      struct ksl_text stats);
/* `entry` is the file's last, or NULL if the bundle has no events. */
bool ksl_pf_note_bundle(struct ksl_pf_losses *losses, uint32_t sequence, bool is_from_recorder,
			const struct ksl_pf_bundle *bundle, struct ksl_pf_entry *entry);
bool ksl_pf_losses_finish(struct ksl_pf_losses *losses);

void ksl_pf_note_dropped_packets(struct ksl_pf_losses *losses, uint32_t sequence);
void ksl_pf_note_trace_stats(struct ksl_pf_losses *losses, struct ksl_text stats);
/* Packets of any sequence may be missing here. */
void ksl_pf_note_damage(struct ksl_pf_losses *losses, const char *problem);
void ksl_pf_losses_release(struct ksl_pf_losses *losses);

#endif
