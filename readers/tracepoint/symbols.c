// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/symbols.h"

#include "libcore/event/source.h"
#include "readers/words.h"

#include <stdlib.h>

/* No function is longer. An address further from any symbol is in code that the list lacks. */
#define MAX_OFFSET (1 << 20)

static int compare_symbols(const void *left, const void *right)
{
	const struct ksl_symbol *a = left, *b = right;

	return a->address != b->address ? KSL_COMPARE(a->address, b->address)
					: KSL_COMPARE(a->name, b->name);
}

/* The kernel's own come in order, and the modules' after them in none. Only those need sorting. */
static void sort_symbols(struct ksl_symbols *table)
{
	struct ksl_symbol *symbols = table->by_address.items;
	size_t count = table->by_address.count;
	uint64_t lowest_later = UINT64_MAX;
	size_t in_order = count ? 1 : 0, settled;

	while (in_order < count && symbols[in_order - 1].address <= symbols[in_order].address)
		in_order++;
	for (size_t i = in_order; i < count; i++)
		lowest_later = KSL_MIN(lowest_later, symbols[i].address);
	KSL_BISECT(settled, 0, in_order, symbols[settled].address <= lowest_later);
	if (settled < count)
		ksl_sort(symbols + settled, count - settled, sizeof(*symbols), compare_symbols);
}

/* Lines are: "ffffffff81000000 T name", and after a tab any module. */
static bool parse_line(struct ksl_text line, struct ksl_symbol *symbol, struct ksl_text *name,
		       struct ksl_text *module)
{
	/* A kernel that hides its addresses gives zeros. */
	if (!ksl_take_number(&line, 16, &symbol->address) || !symbol->address || line.length < 4)
		return false;

	char kind = ksl_take(&line, 3).bytes[1];

	*name = ksl_trim_end(ksl_take_until(&line, '\t'));
	symbol->length = (uint32_t)name->length & INT32_MAX;
	symbol->is_code = kind == 't' || kind == 'T';
	ksl_take_prefix(&line, "[");
	*module = ksl_take_until(&line, ']');
	/* Absolute symbols and ARM's "$x" marks name no code. */
	return kind != 'A' && kind != 'a' && name->length > 0 && name->bytes[0] != '$';
}

/* Where addresses are hidden, old kernels print "(null)" for them. */
static bool is_garbled(struct ksl_text line)
{
	uint64_t address;

	line = ksl_trim(ksl_before_nul(line));
	return line.length && !ksl_starts_with(line, "(null) ") &&
	       !(ksl_take_number(&line, 16, &address) && ksl_starts_with(line, " "));
}

bool ksl_symbols_parse(struct ksl_symbols *symbols, struct ksl_text lines, size_t *garbled_line)
{
	*garbled_line = 0;
	for (size_t number = 1; lines.length; number++) {
		struct ksl_symbol symbol = {.name = (uint32_t)symbols->names.count};
		struct ksl_text line = ksl_take_until(&lines, '\n'), name, module;

		if (!parse_line(line, &symbol, &name, &module)) {
			if (!*garbled_line && is_garbled(line))
				*garbled_line = number;
			continue;
		}
		if (ksl_text_equals(name, "_stext"))
			symbols->text_start = symbol.address;
		ksl_buffer_add(&symbols->names, name.bytes, name.length);
		ksl_buffer_add(&symbols->names, module.bytes, module.length);
		ksl_buffer_add(&symbols->names, "\n", 1);
		if (symbols->names.failed || !KSL_PUSH(symbols->by_address, symbol)) {
			symbols->by_address.count = 0;
			return false;
		}
	}
	sort_symbols(symbols);
	return true;
}

void ksl_symbols_read(struct ksl_symbols *symbols, struct ksl_scan *scan, struct ksl_trace *trace)
{
	size_t garbled_line;

	if (!ksl_symbols_parse(symbols, ksl_scan_block(scan, 4), &garbled_line)) {
		ksl_scan_fail(scan, "out of memory");
		return;
	}

	const char *problem = garbled_line ? "some are garbled" : scan->problem;

	if (problem)
		ksl_trace_warn(
			trace, KSL_DAMAGE,
			"cannot read the kernel's symbols, so functions may lack their names or have wrong ones: %s",
			problem);
}

void ksl_symbols_skip(struct ksl_scan *scan)
{
	ksl_scan_skip(scan, ksl_scan_number(scan, 4));
}

struct ksl_text ksl_symbol_name(const struct ksl_symbols *symbols, const struct ksl_symbol *symbol)
{
	return (struct ksl_text){symbols->names.items + symbol->name, symbol->length};
}

struct ksl_text ksl_symbol_module(const struct ksl_symbols *symbols,
				  const struct ksl_symbol *symbol)
{
	size_t start = symbol->name + symbol->length;
	struct ksl_text rest = {symbols->names.items + start, symbols->names.count - start};

	return ksl_take_until(&rest, '\n');
}

uint64_t ksl_symbols_address_of(const struct ksl_symbols *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->by_address.count; i++) {
		const struct ksl_symbol *symbol = &symbols->by_address.items[i];

		if (symbol->length && ksl_text_equals(ksl_symbol_name(symbols, symbol), name) &&
		    !ksl_symbol_module(symbols, symbol).length)
			return symbol->address;
	}
	return 0;
}

uint64_t ksl_symbols_kernel_end(const struct ksl_symbols *symbols)
{
	for (size_t i = symbols->by_address.count; i--;) {
		const struct ksl_symbol *symbol = &symbols->by_address.items[i];

		if (!ksl_symbol_module(symbols, symbol).length)
			return symbol->address + 1;
	}
	return 0;
}

/* 0 if it is not known. */
static uint64_t old_address(const struct ksl_placement *place, uint64_t address)
{
	if (!place || !place->then || !place->now || address - place->now >= place->size)
		return 0;
	return address - place->now + place->then;
}

/* A symbol of length 0 only ends the one before it. */
static bool end_symbol_at(struct ksl_symbols *symbols, uint64_t address)
{
	return !address || KSL_PUSH(symbols->by_address,
				    ((struct ksl_symbol){.address = address, .name = UINT32_MAX}));
}

bool ksl_symbols_move(struct ksl_symbols *symbols, const struct ksl_map *places)
{
	size_t kept = 0;

	for (size_t i = 0; i < symbols->by_address.count; i++) {
		struct ksl_symbol symbol = symbols->by_address.items[i];
		struct ksl_text module = ksl_symbol_module(symbols, &symbol);

		symbol.address = old_address(ksl_map_get(places, module.bytes, module.length),
					     symbol.address);
		if (symbol.address)
			symbols->by_address.items[kept++] = symbol;
	}
	symbols->by_address.count = kept;
	/* Code that is no longer loaded must not take the name of what lay before it. */
	for (uint32_t i = 0; i < places->count; i++) {
		const struct ksl_placement *place = ksl_map_value(places, i);

		if (place->then && !(end_symbol_at(symbols, place->then) &&
				     end_symbol_at(symbols, place->then + place->size)))
			return false;
	}
	symbols->text_start = old_address(ksl_map_get(places, "", 0), symbols->text_start);
	sort_symbols(symbols);
	return true;
}

static size_t count_up_to(const struct ksl_symbols *symbols, uint64_t address)
{
	size_t count;

	KSL_BISECT(count, 0, symbols->by_address.count,
		   symbols->by_address.items[count].address <= address);
	return count;
}

bool ksl_symbols_find(const struct ksl_symbols *symbols, uint64_t address, struct ksl_text *name,
		      uint64_t *offset)
{
	size_t count = count_up_to(symbols, address);

	if (count == 0)
		return false;

	/* Of several names for one address, the kernel prints the first. */
	uint64_t start = symbols->by_address.items[count - 1].address;
	const struct ksl_symbol *symbol =
		&symbols->by_address.items[count_up_to(symbols, start - 1)];

	if (!symbol->length)
		return false;
	*name = ksl_symbol_name(symbols, symbol);
	*offset = address - start;
	return *offset < MAX_OFFSET;
}

void ksl_symbols_release(struct ksl_symbols *symbols)
{
	free(symbols->by_address.items);
	ksl_buffer_release(&symbols->names);
}
