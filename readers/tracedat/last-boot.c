// SPDX-License-Identifier: LGPL-2.1-only

/*
 * A persistent buffer is saved after a reboot, with the symbols of the new boot. The kernel and its
 * modules have moved since, and the buffer's last_boot_info says where they were.
 */
#include "readers/tracedat/file.h"
#include "readers/words.h"

#define KERNEL_NAME "[kernel]"

/* Of the kernel or a module. Each is 0 if it is not known. */
struct placement {
	uint64_t then, now, size;
};

/* Lines are: "ffffffffc0616000\text4". The kernel itself gets the empty name. */
static bool read_old_places(struct ksl_map *places, struct ksl_text lines)
{
	while (lines.length) {
		struct ksl_text line = ksl_take_until(&lines, '\n');
		uint64_t address;

		if (!ksl_take_number(&line, 16, &address) || !ksl_take_prefix(&line, "\t"))
			continue;
		ksl_take_prefix(&line, KERNEL_NAME);

		struct placement *place = ksl_map_put(places, line.bytes, line.length);

		if (!place)
			return false;
		place->then = address;
	}
	return true;
}

/* Lines are those of /proc/modules: "ext4 1302528 1 - Live 0xffffffffc0616000" */
static void read_modules(struct ksl_map *places, struct ksl_dat_file *file)
{
	if (!file->parts[KSL_DAT_MODULES])
		return;

	struct ksl_scan scan =
		ksl_dat_open_section(file, file->parts[KSL_DAT_MODULES], KSL_DAT_MODULES);

	for (struct ksl_text lines = ksl_scan_bytes(&scan, ksl_scan_left(&scan)); lines.length;) {
		struct ksl_text line = ksl_take_until(&lines, '\n');
		struct ksl_text name = ksl_take_until(&line, ' ');
		struct placement *place = ksl_map_get(places, name.bytes, name.length);

		if (place && ksl_take_number(&line, 10, &place->size) &&
		    ksl_take_through(&line, " 0x"))
			ksl_take_number(&line, 16, &place->now);
	}
	ksl_scan_release(&scan);
}

static void find_kernel(struct placement *kernel, const struct ksl_symbols *symbols)
{
	for (size_t i = 0; i < symbols->by_address.count; i++) {
		const struct ksl_symbol *symbol = &symbols->by_address.items[i];

		if (ksl_symbol_module(symbols, symbol).length)
			continue;
		if (ksl_text_equals(ksl_symbol_name(symbols, symbol), "_text"))
			kernel->now = symbol->address;
		kernel->size = symbol->address - kernel->now + 1;
	}
}

/* 0 if it is not known. */
static uint64_t old_address(const struct placement *place, uint64_t address)
{
	if (!place || !place->then || !place->now || address - place->now >= place->size)
		return 0;
	return address - place->now + place->then;
}

static bool end_symbol_at(struct ksl_symbols *symbols, uint64_t address)
{
	return !address ||
	       KSL_PUSH(symbols->by_address, ((struct ksl_symbol){address, UINT32_MAX, 0}));
}

static bool move_symbols(struct ksl_symbols *symbols, const struct ksl_map *places)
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
		const struct placement *place = ksl_map_value(places, i);

		if (place->then && !(end_symbol_at(symbols, place->then) &&
				     end_symbol_at(symbols, place->then + place->size)))
			return false;
	}
	ksl_symbols_sort(symbols);
	return true;
}

void ksl_dat_move_to_last_boot(struct ksl_dat_file *file)
{
	struct ksl_symbols *symbols = &file->symbols;
	struct ksl_map places = KSL_MAP(struct placement);
	struct placement *kernel = read_old_places(&places, ksl_text_of(file->last_boot))
					   ? ksl_map_get(&places, "", 0)
					   : NULL;

	read_modules(&places, file);
	if (kernel)
		find_kernel(kernel, symbols);
	if (kernel && old_address(kernel, kernel->now) && move_symbols(symbols, &places)) {
		symbols->text_start = old_address(kernel, symbols->text_start);
		file->points.string_shift = kernel->now - kernel->then;
	} else {
		symbols->by_address.count = 0;
		symbols->text_start = 0;
		ksl_map_release(&file->points.strings);
		ksl_trace_warn(
			file->trace, KSL_NOTICE,
			"functions are shown as addresses: the events are from an earlier boot, and the file does not tell how far the kernel has moved; extract with trace-cmd 3.4 or later");
	}
	ksl_map_release(&places);
}
