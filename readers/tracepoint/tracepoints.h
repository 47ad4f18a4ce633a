/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * What a kernel says about its tracepoints, and the decoding of their records. trace.dat and
 * perf.data store this in the same form.
 */
#ifndef KSL_TRACEPOINTS_H
#define KSL_TRACEPOINTS_H

#include "libcore/event/flags.h"
#include "libcore/event/source.h"
#include "readers/scan.h"

#define KSL_TRACING_MAGIC "\x17\x08\x44tracing"

/* The offsets of the fields that begin every record. Vendors' kernels move them. */
struct ksl_common_fields {
	uint32_t type, flags, preempt_count, pid;
	uint32_t end;
};

/* Start from zeros, with `trace` set. */
struct ksl_tracepoints {
	struct ksl_trace *trace;
	bool swap, big_endian;
	uint32_t page_size;
	uint32_t long_size;	   /* the kernel's, which may not be the recorder's */
	uint32_t page_header_size; /* where a ring-buffer page's records begin */
	size_t format_count;	   /* damaged ones too */
	struct ksl_common_fields common;
	KSL_ARRAY(const struct ksl_event_type *) by_id;
	struct ksl_flag_codes flag_codes; /* to be set once the kernel's release is known */
	struct ksl_map strings;		  /* the kernel's constant strings, by address */
	struct ksl_buffer string_bytes;
	uint64_t string_shift; /* from an address in an event to that in `strings` */
	KSL_ARRAY(struct ksl_format_text *) format_texts;
};

/*
 * The parts of the header, in the order of the file. Each leaves any problem in the scan.
 * The first sets the scan's byte order and returns the version of the format, or 0.
 */
uint64_t ksl_tracepoints_read_start(struct ksl_tracepoints *points, struct ksl_scan *scan);
void ksl_tracepoints_read_page_layout(struct ksl_tracepoints *points, struct ksl_scan *scan);
void ksl_tracepoints_read_ftrace_formats(struct ksl_tracepoints *points, struct ksl_scan *scan);
void ksl_tracepoints_read_event_formats(struct ksl_tracepoints *points, struct ksl_scan *scan);
/* The symbols come here: see symbols.h. */
void ksl_tracepoints_read_strings(struct ksl_tracepoints *points, struct ksl_scan *scan);
void ksl_tracepoints_read_task_names(struct ksl_tracepoints *points, struct ksl_scan *scan);

void ksl_tracepoints_release(struct ksl_tracepoints *points);

/* The constant string at a kernel address, such as a format of trace_printk(). */
bool ksl_tracepoints_string(const struct ksl_tracepoints *points, uint64_t address,
			    struct ksl_text *string);
/* Prints an event of trace_printk() or trace_puts(). False for any other. */
bool ksl_tracepoints_describe(const struct ksl_tracepoints *points, const struct ksl_event *event,
			      struct ksl_buffer *line);

/* Prints an event by its print format. If it has none to use, adds nothing and is false. */
bool ksl_tracepoints_print(const struct ksl_tracepoints *points, const struct ksl_event *event,
			   struct ksl_buffer *line);
/* For the members of struct ksl_source that have these names. */
void ksl_tracepoints_prepare_print(const struct ksl_tracepoints *points,
				   const struct ksl_event_type *const *types, size_t count);
const char *ksl_tracepoints_print_warning(const struct ksl_tracepoints *points);

/* Copies a type's format file, to parse its print format on first use. False without memory. */
bool ksl_tracepoints_keep_format(struct ksl_tracepoints *points, struct ksl_event_type *type,
				 struct ksl_text format);
/* Empty for a type of any other source. */
struct ksl_text ksl_tracepoints_kept_format(const struct ksl_event_type *type);
void ksl_tracepoints_release_formats(struct ksl_tracepoints *points);

/* Sets the event's type, data, pid and flags. False if no format fits the record. */
static inline bool ksl_tracepoints_decode(const struct ksl_tracepoints *points,
					  const uint8_t *record, uint32_t size,
					  struct ksl_event *event)
{
	const struct ksl_common_fields *common = &points->common;

	if (size < common->end)
		return false;

	uint16_t id = ksl_load16(record + common->type, points->swap);
	const struct ksl_event_type *type =
		id < points->by_id.count ? points->by_id.items[id] : NULL;

	if (!type || size < type->fixed_size)
		return false;

	int32_t pid = (int32_t)ksl_load32(record + common->pid, points->swap);

	event->flags = ksl_flags_decode(&points->flag_codes, record[common->flags],
					record[common->preempt_count]);
	event->pid = KSL_MAX(pid, KSL_NO_PID);
	event->type = type;
	event->data = record;
	event->size = size;
	return true;
}

#endif
