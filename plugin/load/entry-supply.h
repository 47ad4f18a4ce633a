/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * KernelShark frees each entry by itself, and allocating them takes as long as all the rest of a
 * load. So another core does that ahead.
 */
#ifndef KSL_ENTRY_SUPPLY_H
#define KSL_ENTRY_SUPPLY_H

#include <libkshark.h>

/* Start from zeros. */
struct ksl_entry_supply {
	size_t taken;
	struct ksl_entry_batches *batches; /* NULL while the load is small */
};

/* Uninitialised. NULL when memory runs out. */
struct kshark_entry *ksl_entry_supply_take(struct ksl_entry_supply *supply);
void ksl_entry_supply_release(struct ksl_entry_supply *supply);

#endif
