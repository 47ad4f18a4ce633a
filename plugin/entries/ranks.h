/* SPDX-License-Identifier: LGPL-2.1-only */

/* Tells apart the entries that have the same time, CPU and event, as ksl_event's rank does. */
#ifndef KSL_RANKS_H
#define KSL_RANKS_H

#include <kslatency.h>

#include <libkshark.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces what is known of the stream. Its rows are in time order. */
void ksl_ranks_load(int stream_id, struct kshark_entry *const *rows, size_t count);
/* From any thread, but not during a load. */
uint16_t ksl_entry_rank(const struct kshark_entry *entry);

#ifdef __cplusplus
}
#endif

#endif
