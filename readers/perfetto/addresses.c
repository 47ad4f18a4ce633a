// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perfetto/addresses.h"

#include "readers/perfetto/wire.h"

/* Our numbers have top bytes that no kernel's address has. */
#define TAG_SHIFT 56
#define POINTER_TAG UINT64_C(0x70)
#define FUNCTION_TAG UINT64_C(0x71)
#define MAX_NAME 512 /* the kernel's own limit */

enum { INTERNED_KERNEL_SYMBOL = 26 };
enum { SYMBOL_INDEX = 1, SYMBOL_NAME = 2 };

static bool is_index(uint64_t number)
{
	return number && !(number >> KSL_PF_INDEX_BITS);
}

long ksl_pf_symbols_add(struct ksl_pf_symbols *symbols, struct ksl_storage *storage, uint32_t table,
			struct ksl_text interned)
{
	long count = 0;

	for (struct ksl_wire_field field; ksl_take_field(&interned, &field);) {
		uint64_t index = ksl_find_field(field.bytes, SYMBOL_INDEX).number;
		struct ksl_text name = ksl_find_field(field.bytes, SYMBOL_NAME).bytes;

		if (field.id != INTERNED_KERNEL_SYMBOL || !is_index(index) || !name.length)
			continue;

		struct ksl_pf_symbol symbol = {
			table, (uint32_t)index,
			ksl_map_add(&symbols->names, name.bytes, KSL_MIN(name.length, MAX_NAME))};

		if (symbol.name == KSL_MAP_NONE || !KSL_STORE(storage, symbols->all, symbol))
			return -1;
		count++;
	}
	return count;
}

static int order_symbols(const void *a, const void *b, void *context)
{
	const struct ksl_pf_symbol *left = a, *right = b;

	(void)context;
	return left->table != right->table ? KSL_COMPARE(left->table, right->table)
					   : KSL_COMPARE(left->index, right->index);
}

bool ksl_pf_symbols_sort(struct ksl_pf_symbols *symbols, struct ksl_storage *storage)
{
	return ksl_storage_sort(storage, symbols->all.items, symbols->all.count,
				sizeof(*symbols->all.items), order_symbols, NULL);
}

bool ksl_pf_symbols_name(const struct ksl_pf_symbols *symbols, uint64_t function,
			 struct ksl_text *name)
{
	uint64_t entry = function - (FUNCTION_TAG << TAG_SHIFT);

	if (entry >= symbols->names.count)
		return false;
	*name = ksl_map_key_of(ksl_map_value(&symbols->names, (uint32_t)entry));
	return true;
}

struct ksl_pf_addresses ksl_pf_addresses_of(const struct ksl_pf_symbols *symbols, uint32_t table,
					    uint32_t pass)
{
	const struct ksl_pf_symbol *all = symbols->all.items;
	size_t first, end;

	KSL_BISECT(first, 0, symbols->all.count, all[first].table < table);
	KSL_BISECT(end, first, symbols->all.count, all[end].table == table);
	return (struct ksl_pf_addresses){pass, end > first ? all + first : NULL, end - first};
}

uint64_t ksl_pf_function(const struct ksl_pf_addresses *addresses, uint64_t index)
{
	const struct ksl_pf_symbol *symbols = addresses->symbols;
	size_t at;

	if (!is_index(index))
		return index;
	KSL_BISECT(at, 0, addresses->symbol_count, symbols[at].index < index);
	return at < addresses->symbol_count && symbols[at].index == index
		       ? FUNCTION_TAG << TAG_SHIFT | symbols[at].name
		       : 0;
}

uint64_t ksl_pf_pointer(const struct ksl_pf_addresses *addresses, uint64_t index)
{
	if (!is_index(index))
		return index;
	return POINTER_TAG << TAG_SHIFT | (uint64_t)addresses->pass << KSL_PF_INDEX_BITS | index;
}

bool ksl_pf_pass_of(uint64_t pointer, uint32_t *pass)
{
	*pass = (uint32_t)(pointer >> KSL_PF_INDEX_BITS);
	return pointer >> TAG_SHIFT == POINTER_TAG;
}
