/* SPDX-License-Identifier: LGPL-2.1-only */

/* An open trace.dat: what its header says, and where each CPU's pages lie. */
#ifndef KSL_DAT_FILE_H
#define KSL_DAT_FILE_H

#include "readers/tracedat/clock.h"
#include "readers/tracedat/unpack.h"
#include "readers/tracepoint/symbols.h"
#include "readers/tracepoint/tracepoints.h"

#define KSL_DAT_MAX_PAGE (16 << 20)
#define KSL_DAT_MAX_STREAMS 65536 /* CPUs, summed over all buffers */

/* Options, and the sections of version 7 that they point to. */
enum ksl_dat_id {
	KSL_DAT_OPTIONS = 0, /* as an option, the last one */
	KSL_DAT_DATE = 1,
	KSL_DAT_CPU_STATS = 2,
	KSL_DAT_BUFFER = 3,
	KSL_DAT_CLOCK = 4,
	KSL_DAT_UNAME = 5,
	KSL_DAT_OFFSET = 7,
	KSL_DAT_CPU_COUNT = 8,
	KSL_DAT_TIME_SHIFT = 12,
	KSL_DAT_TSC2NSEC = 14,
	KSL_DAT_PAGE_LAYOUT = 16,
	KSL_DAT_FTRACE_FORMATS = 17,
	KSL_DAT_EVENT_FORMATS = 18,
	KSL_DAT_SYMBOLS = 19,
	KSL_DAT_STRINGS = 20,
	KSL_DAT_TASK_NAMES = 21,
	KSL_DAT_TEXT_BUFFER = 22,
	KSL_DAT_LAST_BOOT = 24,
	KSL_DAT_MODULES = 25,
};

/* A reader's state between two batches. Zeros stand for the start of the stream. */
struct ksl_batch_start {
	uint64_t position, allowance, blocks_left;
};

/* The pages of one CPU in one buffer. */
struct ksl_dat_stream {
	uint64_t offset, size;
	bool incomplete; /* more should follow; a warning has said why it does not */

	/* From the kernel's statistics, if the file has them. */
	bool known_empty, counts_events;
	uint64_t overwritten;
	uint64_t dropped;		  /* never written, so no page marks the loss */
	uint64_t oldest_time, stats_time; /* as pages have them; no page is later than the second */

	/* Set once the whole header has been read. */
	const struct ksl_dat_buffer *buffer;
	int cpu;

	KSL_ARRAY(struct ksl_batch_start) entrances; /* see seek.h */
};

struct ksl_dat_buffer {
	char *name; /* printable */
	char clock[KSL_FACT_SIZE];
	/* NULL, or for a buffer that survived a reboot its last_boot_info, which may be empty. */
	char *last_boot;
	uint64_t offset; /* of its section or CPU table; 0 if only statistics name it */
	uint32_t page_size;
	bool compressed;
	bool split_off;				  /* the file says that it has none of its events */
	uint16_t index;				  /* in the trace */
	KSL_ARRAY(struct ksl_dat_stream) streams; /* by CPU */
};

struct ksl_dat_file {
	struct ksl_trace *trace;
	int fd;
	uint64_t size;
	uint64_t version;
	struct ksl_tracepoints points;
	struct ksl_unpacker unpacker;
	uint64_t allowance; /* of all sections; see ksl_unpack() */
	struct ksl_dat_clock clock;
	char clock_name[KSL_FACT_SIZE]; /* of buffers that name none */
	bool options_lost;
	uint64_t text_offset; /* of a latency tracer's text, or its section; else 0 */
	uint64_t parts[KSL_DAT_MODULES + 1]; /* where each part of the header begins, or 0 */

	KSL_ARRAY(struct ksl_dat_buffer) buffers; /* the top one first */
	struct ksl_map buffer_names;		  /* numbered like the buffers */
	size_t stats_buffer, stats_cpu;		  /* what the statistics last spoke of */
	size_t stream_count;
	KSL_ARRAY(struct ksl_dat_stream *) readable; /* what a walk merges */
	bool has_entrances;
	struct ksl_ring *ring; /* or NULL. A walk then merges its pages instead */

	const char *last_boot; /* of the buffers that are read */
	bool symbols_loaded;
	struct ksl_symbols symbols;
};

static inline struct ksl_scan ksl_dat_scan(const struct ksl_dat_file *file, uint64_t offset)
{
	return ksl_scan_file(file->fd, offset, file->size, file->points.swap);
}

/* ---- buffers.c ---- */

/* These two find or add. On failure they give NULL, and leave the problem in the scan. */
struct ksl_dat_buffer *ksl_dat_buffer(struct ksl_dat_file *file, struct ksl_text name,
				      struct ksl_scan *scan);
struct ksl_dat_stream *ksl_dat_stream(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer,
				      uint64_t cpu, struct ksl_scan *scan);
bool ksl_dat_has_pages(const struct ksl_dat_buffer *buffer);
/* Marks the CPUs from `first` on as lost, except those known to have recorded nothing. */
void ksl_dat_lose_cpus(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer, size_t first,
		       struct ksl_scan *scan);
/* About how many bytes the readable streams' pages have, unpacked. */
uint64_t ksl_dat_page_bytes(const struct ksl_dat_file *file);
/* Checks what the header said, and from it fills in `readable` and the trace's buffers and clock.
 */
bool ksl_dat_settle_buffers(struct ksl_dat_file *file, struct ksl_error *error);
void ksl_dat_release_buffers(struct ksl_dat_file *file);
/* "CPU 1", or "CPU 1 of buffer 'io'" */
struct ksl_phrase ksl_dat_stream_name(const struct ksl_dat_stream *stream);

/* ---- last-boot.c ---- */

/* Gives the symbols and strings the addresses that they had when the events were recorded. */
void ksl_dat_move_to_last_boot(struct ksl_dat_file *file);

/* ---- tracedat.c ---- */

/* False for any other format, and for a trace.dat that libtracecmd is known to misread. */
bool ksl_dat_suits_libtracecmd(const struct ksl_trace *trace);

/* ---- text-buffer.c ---- */

static inline bool ksl_dat_is_only_text(const struct ksl_dat_file *file)
{
	return file->text_offset && !file->readable.count;
}

/* The text, as a trace of its own. */
struct ksl_trace *ksl_dat_open_text(struct ksl_dat_file *file, struct ksl_error *error);

/* ---- unlisted.c ---- */

/* Warns of events that the lists of buffers and CPUs leave out, and marks their streams. */
void ksl_dat_find_unlisted(struct ksl_dat_file *file);

/* ---- options.c ---- */

/* Reads options up to the last. Returns where the next section of them is, or 0. */
uint64_t ksl_dat_read_options(struct ksl_dat_file *file, struct ksl_scan *scan);
/* Takes the clock in use from the text of tracefs's trace_clock, if it shows one. */
void ksl_dat_choose_clock(char clock[KSL_FACT_SIZE], struct ksl_text choices);

/* ---- header.c ---- */

bool ksl_dat_read_header(struct ksl_dat_file *file, struct ksl_error *error);
/* A scan of a part that the file has, in either version. The caller releases it. */
struct ksl_scan ksl_dat_open_part(struct ksl_dat_file *file, enum ksl_dat_id id);
void ksl_dat_load_symbols(struct ksl_dat_file *file);

/* ---- sections.c, for version 7 ---- */

struct ksl_dat_section {
	uint64_t id;
	bool compressed;
	uint64_t start, size; /* of what follows its header */
};

struct ksl_dat_section ksl_dat_read_section_header(struct ksl_scan *scan);
/* A scan of the content, which is unpacked if need be. The caller releases it. */
struct ksl_scan ksl_dat_open_section(struct ksl_dat_file *file, uint64_t offset,
				     enum ksl_dat_id id);
/* Follows the chain of options that the scan points to next, and so finds all sections. */
void ksl_dat_find_sections(struct ksl_dat_file *file, struct ksl_scan *scan);

/* ---- recover.c ---- */

/* Without some of the options, finds the sections by going through them from the scan on. */
void ksl_dat_recover_sections(struct ksl_dat_file *file, struct ksl_scan *scan);

#endif
