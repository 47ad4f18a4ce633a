/* SPDX-License-Identifier: LGPL-2.1-only */

/* The entries that KernelShark has loaded, as a source of events. */
#ifndef KSL_ENTRIES_H
#define KSL_ENTRIES_H

#include <kslatency.h>

#include <libkshark.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What KernelShark adds to the stream's times. */
int64_t ksl_stream_offset(const struct kshark_data_stream *stream);
/* The id of the stream that stands for the file: the top buffer's, where this is an instance. */
int ksl_stream_top(struct kshark_data_stream *stream);

/* Whether the entry's event is called like `type`. */
bool ksl_entry_is(const struct kshark_entry *entry, const struct ksl_event_type *type);
/* False if the entry has no such integer field. */
bool ksl_entry_number(struct kshark_data_stream *stream, const struct kshark_entry *entry,
		      const char *field, int64_t *number);
/* From the event list's "Latency" column. Zero if that holds no flags. */
struct ksl_flags ksl_entry_flags(struct kshark_data_stream *stream,
				 const struct kshark_entry *entry);

/* How many events there are, and when: enough to tell whether an analysis saw the loaded events.
 * Times are the trace's own. */
struct ksl_event_span {
	uint64_t events;
	int64_t start, end;
};

void ksl_event_span_add(struct ksl_event_span *span, struct ksl_event_span more);
void ksl_event_span_add_entry(struct ksl_event_span *span, const struct kshark_data_stream *stream,
			      const struct kshark_entry *entry);

/*
 * A trace of the entries of one file. It keeps copies, because KernelShark frees its own without
 * notice. Fields are read through the streams, so while a cursor is open, on whichever thread, no
 * stream may be loaded or closed. The other calls belong on the thread that owns the streams.
 *
 * `header` is the same file as our reader opened it, or NULL. It tells what libkshark does not: the
 * clock, the kernel, its task states, its names for values and where its code begins. It must
 * outlive any analysis that is under way.
 */
struct ksl_trace *ksl_entries_new(const char *path, struct ksl_trace *header);
/* Each stream becomes a buffer. */
bool ksl_entries_add_stream(struct ksl_trace *trace, struct kshark_data_stream *stream);
/* Rows come in KernelShark's order. Those of other streams are passed over. */
bool ksl_entries_add_rows(struct ksl_trace *trace, struct kshark_entry *const *rows, size_t count);
/* From any thread. Ends every walk at once, and all use of the streams for good. */
void ksl_entries_abandon(struct ksl_trace *trace);

#ifdef __cplusplus
}
#endif

#endif
