// SPDX-License-Identifier: LGPL-2.1-only

/*
 * A persistent buffer is saved after a reboot, with the symbols of the new boot. The kernel and its
 * modules have moved since, and the buffer's last_boot_info says where they were.
 */
#include "readers/tracedat/file.h"
#include "readers/words.h"

#define KERNEL_NAME "[kernel]"

/* Lines are: "ffffffffc0616000\text4". The kernel itself gets the empty name. */
static bool read_old_places(struct ksl_map *places, struct ksl_text lines)
{
	while (lines.length) {
		struct ksl_text line = ksl_take_until(&lines, '\n');
		uint64_t address;

		if (!ksl_take_number(&line, 16, &address) || !ksl_take_prefix(&line, "\t"))
			continue;
		ksl_take_prefix(&line, KERNEL_NAME);

		struct ksl_placement *place = ksl_map_put(places, line.bytes, line.length);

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
		struct ksl_placement *place = ksl_map_get(places, name.bytes, name.length);

		if (place && ksl_take_number(&line, 10, &place->size) &&
		    ksl_take_through(&line, " 0x"))
			ksl_take_number(&line, 16, &place->now);
	}
	ksl_scan_release(&scan);
}

void ksl_dat_move_to_last_boot(struct ksl_dat_file *file)
{
	struct ksl_symbols *symbols = &file->symbols;
	struct ksl_map places = KSL_MAP(struct ksl_placement);
	struct ksl_placement *kernel = read_old_places(&places, ksl_text_of(file->last_boot))
					       ? ksl_map_get(&places, "", 0)
					       : NULL;

	read_modules(&places, file);
	if (kernel) {
		kernel->now = ksl_symbols_address_of(symbols, "_text");
		kernel->size = ksl_symbols_kernel_end(symbols) - kernel->now;
	}
	if (kernel && kernel->then && kernel->now && ksl_symbols_move(symbols, &places)) {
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
