/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * What a source of events implements. It describes the trace, and gives each cursor a set of lanes:
 * sequences that are each in order, such as one CPU's buffer. The cursor merges them.
 */
#ifndef KSL_SOURCE_H
#define KSL_SOURCE_H

#include "libcore/base/map.h"
#include "libcore/base/string-list.h"
#include "libcore/base/text.h"
#include "libcore/event/task-state.h"
#include "libcore/event/type.h"

#include <dirent.h>

#define KSL_MAX_TYPES 65535
#define KSL_MAX_BUFFERS 4096
#define KSL_MAX_TICK_RATE UINT64_C(10000000000)
/* Fewer bytes of events than this are all read in some 30 ms. */
#define KSL_WORTH_SEEKING (64 << 20)

struct ksl_lane {
	struct ksl_event event;
	/*
	 * Puts the lane's next event in `event`, or returns false at its end. Its cpu is from 0 to
	 * below KSL_MAX_CPUS. The data of the event before may be overwritten.
	 */
	bool (*advance)(struct ksl_lane *lane);
	/*
	 * Optional. Appends where the lane is, for ksl_cursor_place(); false if it cannot say now.
	 * A lane that sets it to NULL on the way takes back all that it has told.
	 */
	bool (*tell)(const struct ksl_lane *lane, struct ksl_buffer *place);
};

#define KSL_SUMMARY_HAS_NO_EVENTS                                                                  \
	"a summary holds no events; give a trace, or a clip such as a watch's worst-1.dat"

struct ksl_source {
	const char *format; /* as users see it: "trace.dat" */

	/* Adds the lanes with ksl_cursor_add_lane(). Returns the walk's state, or NULL. */
	void *(*begin)(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error);
	/* The share of the input that the walk has read, 0 to 1. */
	double (*progress)(const void *walk);
	void (*end)(void *walk);
	/* Frees trace->source_data, which may be NULL or half built. */
	void (*close)(void *source_data);

	/* Optional. The function that holds a kernel address, and how far into it that is. */
	bool (*symbol)(struct ksl_trace *trace, uint64_t address, struct ksl_text *name,
		       uint64_t *offset);
	/* For fields that expire: the last time at which this value means one address, if any. */
	bool (*address_expiry)(struct ksl_trace *trace, uint64_t value, int64_t *time);
	/* Optional. The address of _stext, or 0. */
	uint64_t (*text_start)(struct ksl_trace *trace);
	/* Optional. Takes the symbols from a copy of /proc/kallsyms. */
	bool (*load_kallsyms)(struct ksl_trace *trace, const char *path, struct ksl_error *error);
	/* Optional. Prints an event that reads better than as its fields, or returns false. */
	bool (*describe)(struct ksl_trace *trace, const struct ksl_event *event,
			 struct ksl_buffer *line);
	/* Optional. Prints an event as the kernel does, or adds nothing and returns false. */
	bool (*print)(struct ksl_trace *trace, const struct ksl_event *event,
		      struct ksl_buffer *line);
	/* Optional. Saves time if events of these types are about to be printed. */
	void (*prepare_print)(struct ksl_trace *trace, const struct ksl_event_type *const *types,
			      size_t count);
	/* Optional. What has kept it from printing events or naming values so far, or NULL. */
	const char *(*print_warning)(const struct ksl_trace *trace);

	/* Only for a summary, which has results and no events. */
	struct ksl_analysis *(*analyse)(struct ksl_trace *trace, const struct ksl_options *options,
					struct ksl_error *error);

	bool shares_places; /* what its lanes tell holds for any trace of the same file */
};

#define KSL_FACT_SIZE 72

struct ksl_warnings {
	struct ksl_strings texts;
	const char *damage;  /* the first one of KSL_DAMAGE */
	const char *missing; /* the first one of KSL_MISSING */
};

/* It differs once a file has been changed or replaced. */
struct ksl_file_version {
	uint64_t device, inode;
	int64_t size, seconds, nanoseconds;
};

struct ksl_trace {
	const struct ksl_source *source;
	void *source_data;
	char *path;
	DIR *unpacked; /* keeps the copy of a packed file in place; or NULL */

	/* The source fills these in, texts through ksl_trace_set_fact(). */
	char clock[KSL_FACT_SIZE];
	char kernel[KSL_FACT_SIZE];
	char arch[KSL_FACT_SIZE]; /* as uname gives it */
	enum ksl_unit unit;
	bool untimed; /* the events have an order, but no times: nothing can be measured */
	int cpus;     /* events on higher CPUs raise it */
	struct ksl_state_codes states; /* modern unless the source knows better */
	bool implicit_pids; /* a KSL_NO_PID event belongs to the task last switched in on its CPU */
	struct ksl_coresight
		*coresight;  /* or NULL; one block from malloc(), which the trace frees */
	bool cpus_end_apart; /* the recorder read its CPUs one by one while they went on */
	/* If its losses may have left no mark: how to get the marks. Else NULL. */
	const char *how_to_show_losses;
	bool seeks_by_time;   /* the source heeds ksl_cursor_seeks_time() */
	bool takes_tick_rate; /* the source applies `tick_rate` */
	uint64_t tick_rate;   /* in Hz, from the user; else 0 */

	/* Filled through the calls below. */
	KSL_ARRAY(struct ksl_event_type *) types;
	struct ksl_strings buffers;
	struct ksl_map task_names;
	struct ksl_warnings warnings;

	struct ksl_checkpoints *checkpoints; /* from the first whole walk, or NULL */
	bool borrows_checkpoints;	     /* from another trace of the same file */
	struct ksl_file_version version;
};

/* A trace with no types and no buffers. ksl_trace_close() frees it. */
struct ksl_trace *ksl_trace_new(const struct ksl_source *source, const char *path);
void ksl_trace_set_fact(char fact[KSL_FACT_SIZE], struct ksl_text value);
/* Sets the clock and, from its ftrace name, the unit. */
void ksl_trace_set_clock(struct ksl_trace *trace, struct ksl_text name);
/* NULL past KSL_MAX_TYPES, or when memory runs out. */
struct ksl_event_type *ksl_trace_add_type(struct ksl_trace *trace, struct ksl_text system,
					  struct ksl_text name);
bool ksl_trace_add_buffer(struct ksl_trace *trace, struct ksl_text name);
bool ksl_trace_name_task(struct ksl_trace *trace, int pid, struct ksl_text name);

enum ksl_severity {
	KSL_NOTICE,
	KSL_MISSING, /* the file is sound, but lacks events, and no gap says where */
	KSL_DAMAGE,  /* events that the file should hold could not be read */
};

/* For what opening the file finds. Repeats, and warnings past the first 20, are left out. */
KSL_PRINTF(3)
void ksl_trace_warn(struct ksl_trace *trace, enum ksl_severity severity, const char *format, ...);

/* ---- For sources, on the cursor's own thread ---- */

/* Adds to a count of lost events. Either may be KSL_LOST_UNCOUNTED. */
static inline void ksl_add_loss(int64_t *sum, int64_t lost)
{
	if (lost < 0 || *sum < 0 || __builtin_add_overflow(*sum, lost, sum))
		*sum = KSL_LOST_UNCOUNTED;
}

/* The lane stays the source's. */
bool ksl_cursor_add_lane(struct ksl_cursor *cursor, struct ksl_lane *lane);
/* Whether the walk goes on from the places that the lanes of an earlier one told. */
bool ksl_cursor_resumes(const struct ksl_cursor *cursor);
/*
 * What the lane that was added at `index` told, unaligned. Its first event must be the one that it
 * held then, but for `lost`. Empty if the walk does not resume, or that lane had ended.
 */
struct ksl_text ksl_cursor_place(const struct ksl_cursor *cursor, size_t index);
/* The same for a place of a fixed size, which becomes zeros if there is none. */
void ksl_cursor_copy_place(const struct ksl_cursor *cursor, size_t index, void *place, size_t size);
/*
 * Whether a lane may begin at any event that is earlier than `time`. That is so for a range of a
 * trace that has no checkpoints yet, and it relies on each lane's times not going back.
 */
bool ksl_cursor_seeks_time(const struct ksl_cursor *cursor, int64_t *time);
/* For what a walk finds. */
KSL_PRINTF(3)
void ksl_cursor_warn(struct ksl_cursor *cursor, enum ksl_severity severity, const char *format,
		     ...);
/* Report every gap, and also set `lost` on the event that ends it, if there is one. */
void ksl_cursor_add_gap(struct ksl_cursor *cursor, struct ksl_gap gap);
/*
 * Whether anyone reads the fields of this type's events. If not, a source to which decoding is
 * costly may hand them on with no data. Ask only once the type has all its fields.
 */
bool ksl_cursor_wants(struct ksl_cursor *cursor, const struct ksl_event_type *type);

#endif
