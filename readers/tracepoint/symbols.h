/* SPDX-License-Identifier: LGPL-2.1-only */

/* The kernel's symbols, from a copy of /proc/kallsyms. */
#ifndef KSL_SYMBOLS_H
#define KSL_SYMBOLS_H

#include "readers/scan.h"

struct ksl_symbol {
	uint64_t address;
	uint32_t name, length;
};

/* A zeroed one is empty. */
struct ksl_symbols {
	KSL_ARRAY(struct ksl_symbol) by_address;
	struct ksl_buffer names; /* each is followed by its module and a newline */
	uint64_t text_start;	 /* the address of _stext, or 0 */
};

/* These two take the part of a tracing header that holds the symbols. */
void ksl_symbols_read(struct ksl_symbols *symbols, struct ksl_scan *scan, struct ksl_trace *trace);
void ksl_symbols_skip(struct ksl_scan *scan);

struct ksl_text ksl_symbol_name(const struct ksl_symbols *symbols, const struct ksl_symbol *symbol);
/* Empty for one of the kernel itself. */
struct ksl_text ksl_symbol_module(const struct ksl_symbols *symbols,
				  const struct ksl_symbol *symbol);
/* For one who has changed `by_address`. A symbol of length 0 only ends the one before it. */
void ksl_symbols_sort(struct ksl_symbols *table);

bool ksl_symbols_find(const struct ksl_symbols *symbols, uint64_t address, struct ksl_text *name,
		      uint64_t *offset);
void ksl_symbols_release(struct ksl_symbols *symbols);

#endif
