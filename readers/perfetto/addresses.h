/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Perfetto hides the kernel's addresses: each `void *` is an index, and the indexes restart in
 * each pass that the recorder makes over the CPUs. We give them numbers that do not collide.
 */
#ifndef KSL_PF_ADDRESSES_H
#define KSL_PF_ADDRESSES_H

#include "libcore/base/map.h"
#include "libcore/base/storage.h"

/* Anything larger is a true address, from an old recorder or another writer. */
#define KSL_PF_INDEX_BITS 24

struct ksl_pf_symbol {
	uint32_t table, index;
	uint32_t name;
};

struct ksl_pf_symbols {
	KSL_ARRAY(struct ksl_pf_symbol) all; /* in a storage; sorted once the file is open */
	struct ksl_map names;
};

/* What one bundle's indexes mean. */
struct ksl_pf_addresses {
	uint32_t pass;
	const struct ksl_pf_symbol *symbols;
	size_t symbol_count;
};

/* `interned` is a packet's interned data. Returns how many it held, or -1 without room. */
long ksl_pf_symbols_add(struct ksl_pf_symbols *symbols, struct ksl_storage *storage, uint32_t table,
			struct ksl_text interned);
bool ksl_pf_symbols_sort(struct ksl_pf_symbols *symbols, struct ksl_storage *storage);
/* Of a number from ksl_pf_function(). False if it has none. */
bool ksl_pf_symbols_name(const struct ksl_pf_symbols *symbols, uint64_t function,
			 struct ksl_text *name);

struct ksl_pf_addresses ksl_pf_addresses_of(const struct ksl_pf_symbols *symbols, uint32_t table,
					    uint32_t pass);
/* The same number in every pass, or 0 if the file does not name it. */
uint64_t ksl_pf_function(const struct ksl_pf_addresses *addresses, uint64_t index);
/* A number that no other pass has. */
uint64_t ksl_pf_pointer(const struct ksl_pf_addresses *addresses, uint64_t index);
/* The pass that such a number belongs to. False if it is a true address. */
bool ksl_pf_pass_of(uint64_t pointer, uint32_t *pass);

#endif
