/* SPDX-License-Identifier: LGPL-2.1-only */

/* Shared by the two halves of the writer: dat-events.c fills pages, and dat-writer.c files them. */
#ifndef KSL_DAT_PARTS_H
#define KSL_DAT_PARTS_H

#include "readers/tracepoint/format.h"
#include "tests/support/dat-writer.h"

struct dat_format {
	const char *system;
	struct ksl_buffer text;
	KSL_ARRAY(struct ksl_declaration) fields;
};

struct dat_cpu {
	struct ksl_buffer pages;
	size_t used; /* of the last page, after its header */
	int64_t lost;
	uint64_t time;
};

struct dat_buffer {
	const char *name, *clock;
	uint32_t page_size;
	struct dat_cpu *cpus;
};

struct dat_writer {
	struct dat_machine machine;
	KSL_ARRAY(struct dat_format) formats; /* the id of each is its index + 1 */
	KSL_ARRAY(struct dat_buffer) buffers;
	struct ksl_buffer options;
};

struct ksl_buffer dat_make_record(const struct dat_writer *writer, struct dat_event event,
				  const struct dat_value *values);
/* Overwrites an integer. */
void dat_set(const struct dat_writer *writer, char *at, uint64_t number, size_t size);
void dat_pad_to(struct ksl_buffer *bytes, size_t size);
void dat_align(struct ksl_buffer *bytes, size_t alignment);

#endif
