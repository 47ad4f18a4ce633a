// SPDX-License-Identifier: LGPL-2.1-only

/* The sections of version 7, and the chain of options that leads to them. */
#include "readers/tracedat/file.h"

#define COMPRESSED_FLAG 1

struct ksl_dat_section ksl_dat_read_section_header(struct ksl_scan *scan)
{
	struct ksl_dat_section section = {.id = ksl_scan_number(scan, 2)};

	section.compressed = ksl_scan_number(scan, 2) & COMPRESSED_FLAG;
	ksl_scan_skip(scan, 4); /* its description */
	section.size = ksl_scan_number(scan, 8);
	section.start = scan->position;
	return section;
}

struct ksl_scan ksl_dat_open_section(struct ksl_dat_file *file, uint64_t offset, enum ksl_dat_id id)
{
	struct ksl_scan scan = ksl_dat_scan(file, offset);
	struct ksl_dat_section section = ksl_dat_read_section_header(&scan);
	struct ksl_buffer bytes = {0};

	if (section.id != id)
		ksl_scan_fail(&scan, "another section is in its place");
	if (scan.problem || !section.compressed)
		return scan;
	scan.allowance = file->allowance;

	const char *problem = ksl_unpack(&file->unpacker, &scan, KSL_MAX_BLOCK, &bytes);

	file->allowance = scan.allowance;
	ksl_scan_release(&scan);
	scan = ksl_scan_memory((struct ksl_text){problem ? "" : bytes.items, bytes.count},
			       scan.swap);
	scan.window = bytes.items;
	scan.problem = problem;
	return scan;
}

/* Returns NULL, or why the chain breaks off. */
static const char *read_option_chain(struct ksl_dat_file *file, uint64_t offset)
{
	uint64_t total = 0;

	while (offset) {
		struct ksl_scan scan = ksl_dat_open_section(file, offset, KSL_DAT_OPTIONS);
		uint64_t start = scan.position;
		uint64_t next = ksl_dat_read_options(file, &scan);

		ksl_scan_release(&scan);
		total += (scan.fd < 0 ? scan.end : scan.position) - start;
		if (scan.problem)
			return scan.problem;
		if (next && next <= offset)
			return "they run in a circle";
		if (total > KSL_MAX_BLOCK)
			return "they are above the limit of 256 MiB";
		offset = next;
	}
	return NULL;
}

/* Only the header of a buffer's section says whether its pages are compressed. */
static void read_buffer_section(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer)
{
	struct ksl_scan scan = ksl_dat_scan(file, buffer->offset);
	struct ksl_dat_section section = ksl_dat_read_section_header(&scan);

	ksl_scan_release(&scan);
	buffer->compressed = file->unpacker.method != KSL_UNCOMPRESSED &&
			     (section.compressed || section.id != KSL_DAT_BUFFER);
}

void ksl_dat_find_sections(struct ksl_dat_file *file, struct ksl_scan *scan)
{
	uint64_t first = ksl_scan_number(scan, 8);
	const char *problem = read_option_chain(file, first);
	bool has_buffer = file->text_offset != 0;

	for (size_t i = 0; i < file->buffers.count; i++) {
		if (file->buffers.items[i].offset) {
			read_buffer_section(file, &file->buffers.items[i]);
			has_buffer = true;
		}
	}
	/* trace-cmd links each section of options to the one before only once it is written. */
	if (!problem && !has_buffer)
		problem = "it was not written to its end";
	if (!problem || scan->problem)
		return;
	ksl_trace_warn(file->trace, KSL_DAMAGE,
		       "the file is cut short or damaged: cannot read all of its options: %s",
		       problem);
	file->options_lost = true;
	ksl_dat_recover_sections(file, scan);
}
