/* SPDX-License-Identifier: LGPL-2.1-only */

/* The kernel's symbols, from a copy of /proc/kallsyms. */
#ifndef KSL_SYMBOLS_H
#define KSL_SYMBOLS_H

#include "libcore/base/map.h"
#include "readers/scan.h"

struct ksl_symbol {
	uint64_t address;
	uint32_t name;
	uint32_t length : 31, is_code : 1;
};

/* A zeroed one is empty. */
struct ksl_symbols {
	KSL_ARRAY(struct ksl_symbol) by_address;
	struct ksl_buffer names; /* each is followed by its module and a newline */
	uint64_t text_start;	 /* the address of _stext, or 0 */
};

/* Of the kernel or a module: where it lay in the recording, and in the list. 0 is unknown. */
struct ksl_placement {
	uint64_t then, now, size;
};

/* False when memory runs out. `garbled_line` is the number of the first such line, or 0. */
bool ksl_symbols_parse(struct ksl_symbols *symbols, struct ksl_text lines, size_t *garbled_line);
/* These two take the part of a tracing header that holds the symbols. */
void ksl_symbols_read(struct ksl_symbols *symbols, struct ksl_scan *scan, struct ksl_trace *trace);
void ksl_symbols_skip(struct ksl_scan *scan);

struct ksl_text ksl_symbol_name(const struct ksl_symbols *symbols, const struct ksl_symbol *symbol);
/* Empty for one of the kernel itself. */
struct ksl_text ksl_symbol_module(const struct ksl_symbols *symbols,
				  const struct ksl_symbol *symbol);

/* These two leave modules out. The second is for a list that has not been moved yet. */
uint64_t ksl_symbols_address_of(const struct ksl_symbols *symbols, const char *name); /* or 0 */
uint64_t ksl_symbols_kernel_end(const struct ksl_symbols *symbols);
/* `places` has placements by module, and the kernel's under "". What has none is left out. */
bool ksl_symbols_move(struct ksl_symbols *symbols, const struct ksl_map *places);

bool ksl_symbols_find(const struct ksl_symbols *symbols, uint64_t address, struct ksl_text *name,
		      uint64_t *offset);
void ksl_symbols_release(struct ksl_symbols *symbols);

#endif
