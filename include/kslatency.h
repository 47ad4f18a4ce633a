/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * libkslatency measures latency in Linux traces.
 *
 * Conventions
 * - A call that can fail returns NULL or false. Where it takes a struct ksl_error, that says why;
 *   otherwise memory ran out.
 * - Every _free and _close accepts NULL.
 * - Returned pointers are borrowed from the object that was asked, and live as long as it does
 *   unless a comment says otherwise.
 * - Names that come from a trace (tasks, rows, events) are printable UTF-8: any other byte is
 *   written as \xNN. Only ksl_event_text() gives raw bytes.
 * - A trace and its cursors belong to one thread at a time. A finished analysis never changes, so
 *   any number of threads may query it.
 */
#ifndef KSLATENCY_H
#define KSLATENCY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

struct ksl_error {
	char message[1024]; /* printable UTF-8 */
	size_t position; /* for a mistake in a pair or budget: its byte, counted from 1; else 0 */
};

const char *ksl_version(void);

/* ---- Times, priorities and flags as text ---- */

enum ksl_unit {
	KSL_UNIT_NS,
	KSL_UNIT_TICKS, /* the clock does not count time, or its rate is unknown */
};

enum ksl_precision { KSL_MICROSECONDS, KSL_NANOSECONDS };

/* Short text, returned by value so that it can be used in place: ksl_format_x(...).text */
struct ksl_label {
	char text[48];
};

/* "14.211838347" or "14.211838" (rounded, as the kernel does); plain digits for ticks. */
struct ksl_label ksl_format_time(int64_t time, enum ksl_unit unit, enum ksl_precision precision);
/* Four significant digits, in ASCII: "781 ns", "9.294 us", "12.10 ms", "35 ticks". */
struct ksl_label ksl_format_duration(double duration, enum ksl_unit unit);
/* Every digit: "12,097,043 ns". */
struct ksl_label ksl_format_exact(int64_t duration, enum ksl_unit unit);

/* Seconds with up to nine decimals, or a whole number of ticks. */
bool ksl_parse_time(const char *text, enum ksl_unit unit, int64_t *time, struct ksl_error *error);
/* A number with ns, us, µs, ms, s or ticks. `unit` tells which kind it was. */
bool ksl_parse_duration(const char *text, int64_t *duration, enum ksl_unit *unit,
			struct ksl_error *error);

/* Priorities are the kernel's: -1 deadline, 0 to 99 real-time, 100 to 139 normal. */
#define KSL_NO_PRIO 255
/* "deadline", "RT 80", "nice 0", or "" for KSL_NO_PRIO. */
struct ksl_label ksl_format_prio(int prio);
bool ksl_prio_is_realtime(int prio);

/* The context in which an event was recorded. Its meaning does not depend on the kernel. */
enum ksl_flag {
	KSL_FLAGS_KNOWN = 1 << 0, /* clear where the trace has no latency flags */
	KSL_FLAG_IRQS_OFF = 1 << 1,
	KSL_FLAG_BH_OFF = 1 << 2,
	KSL_FLAG_IRQS_UNSUPPORTED = 1 << 3,
	KSL_FLAG_NEED_RESCHED = 1 << 4,
	KSL_FLAG_PREEMPT_RESCHED = 1 << 5,
	KSL_FLAG_LAZY_RESCHED = 1 << 6,
	KSL_FLAG_HARDIRQ = 1 << 7,
	KSL_FLAG_SOFTIRQ = 1 << 8,
	KSL_FLAG_NMI = 1 << 9,
};

struct ksl_flags {
	uint16_t bits; /* enum ksl_flag */
	uint8_t preempt_depth;
	uint8_t migrate_depth;
};

struct ksl_phrase {
	char text[256];
};

/* The kernel's letters after the CPU's number: "0d.h1.". Without the number if `cpu` < 0. */
struct ksl_label ksl_format_flags(int cpu, struct ksl_flags flags);
/* "interrupts off, in a hard interrupt, preemption off (depth 1)" */
struct ksl_phrase ksl_describe_flags(struct ksl_flags flags);

/* ---- Traces and their events ---- */

struct ksl_trace;
struct ksl_cursor;
struct ksl_event_type;
struct ksl_field;

#define KSL_NO_PID (-1)
#define KSL_NO_CPU (-1)
#define KSL_MAX_CPUS 8192 /* the kernel's own limit */
#define KSL_LOST_UNCOUNTED (-1)

struct ksl_event {
	int64_t time;
	const struct ksl_event_type *type;
	const uint8_t *data; /* read it through the fields of `type` */
	uint32_t size;
	int32_t pid; /* the thread that was running; 0 is idle */
	int16_t cpu;
	uint16_t buffer; /* see ksl_trace_buffer_name() */
	struct ksl_flags flags;
	int64_t lost;  /* events lost on this CPU just before this one, or KSL_LOST_UNCOUNTED */
	uint16_t rank; /* how many events of this type its CPU had at this very time before it */
};

struct ksl_text {
	const char *bytes; /* not terminated */
	size_t length;
};

/* The format is found from the content. */
struct ksl_trace *ksl_trace_open(const char *path, struct ksl_error *error);
/*
 * Opens the same file again, for another thread. If `first` has been read to its end, ranges are
 * found as quickly as there. It must not outlive `first`.
 */
struct ksl_trace *ksl_trace_reopen(const struct ksl_trace *first, struct ksl_error *error);
void ksl_trace_close(struct ksl_trace *trace);

/*
 * Names a perf.data's kernel addresses from a copy of /proc/kallsyms, in place of what opening it
 * found in $KSLATENCY_KALLSYMS or perf's build-id cache. Call it before the trace is read. It
 * refuses a file that is seen to be another kernel's. Other formats only get a warning.
 */
bool ksl_trace_load_kallsyms(struct ksl_trace *trace, const char *path, struct ksl_error *error);

enum ksl_unit ksl_trace_unit(const struct ksl_trace *trace);
/* The name that the file saved for a pid, or NULL. */
const char *ksl_trace_task_name(const struct ksl_trace *trace, int pid);
/* Buffers are ftrace's instances. The top one is called "". */
size_t ksl_trace_buffer_count(const struct ksl_trace *trace);
const char *ksl_trace_buffer_name(const struct ksl_trace *trace, size_t buffer);

/* A format without a header reveals its event types as it is read. */
size_t ksl_trace_type_count(const struct ksl_trace *trace);
const struct ksl_event_type *ksl_trace_type(const struct ksl_trace *trace, size_t index);
/* Reads the trace to its end, so that all are known. It fails if the trace holds no events. */
bool ksl_trace_read_types(struct ksl_trace *trace, struct ksl_error *error);
/* By "name" or "system:name". NULL if there is none. */
const struct ksl_event_type *ksl_trace_find_type(const struct ksl_trace *trace, const char *name);

size_t ksl_type_index(const struct ksl_event_type *type);
const char *ksl_type_system(const struct ksl_event_type *type);
const char *ksl_type_name(const struct ksl_event_type *type);
size_t ksl_type_field_count(const struct ksl_event_type *type);
const struct ksl_field *ksl_type_field(const struct ksl_event_type *type, size_t index);
const struct ksl_field *ksl_type_find_field(const struct ksl_event_type *type, const char *name);

enum ksl_field_kind { KSL_FIELD_NUMBER, KSL_FIELD_TEXT, KSL_FIELD_ARRAY };

const char *ksl_field_name(const struct ksl_field *field);
enum ksl_field_kind ksl_field_kind(const struct ksl_field *field);

/* `field` must be one of the event's type, and of the kind that the call reads. */
int64_t ksl_event_number(const struct ksl_event *event, const struct ksl_field *field);
struct ksl_text ksl_event_text(const struct ksl_event *event, const struct ksl_field *field);
size_t ksl_event_array_length(const struct ksl_event *event, const struct ksl_field *field);
int64_t ksl_event_array_at(const struct ksl_event *event, const struct ksl_field *field,
			   size_t index);

/* A cursor walks all events once, in time order, never reordering those of one CPU. */
struct ksl_cursor *ksl_cursor_open(struct ksl_trace *trace, struct ksl_error *error);
/*
 * Gives only what a whole walk gives from `from` to `to`, both included, and in the same order.
 * Once a cursor or an analysis has read this `trace` to its end, it seeks, in any format but CTF.
 * Before that, only a trace.dat or perf.data of over some 64 MiB of events seeks, and by time. It
 * then sees no damage far from the range, may miss events where a CPU's time goes far back, and may
 * differ in the order of three CPUs' events of the same time.
 */
struct ksl_cursor *ksl_cursor_open_range(struct ksl_trace *trace, int64_t from, int64_t to,
					 struct ksl_error *error);
/* NULL at the end. The event is valid until the next call. */
const struct ksl_event *ksl_cursor_next(struct ksl_cursor *cursor);
/* The fields of the cursor's current event as one printable line, valid until the next call. */
struct ksl_text ksl_cursor_describe(struct ksl_cursor *cursor);
/* The same as the kernel prints it, or as name=value where the trace does not tell how. */
struct ksl_text ksl_cursor_print(struct ksl_cursor *cursor);
/* Why the events so far are not all that the file should hold, or NULL. Ask at the end. */
const char *ksl_cursor_damage(const struct ksl_cursor *cursor);
void ksl_cursor_close(struct ksl_cursor *cursor);

/* ---- Arm CoreSight ---- */

struct ksl_register {
	const char *name; /* "TRCCONFIGR" */
	uint64_t value;
};

#define KSL_MAX_REGISTERS 16
#define KSL_NO_TRACE_ID (-1)

struct ksl_coresight_cpu {
	int cpu;
	const char *protocol; /* "ETMv3", "PTM", "ETMv4" or "ETE" */
	int trace_id;	      /* or KSL_NO_TRACE_ID */
	struct ksl_register registers[KSL_MAX_REGISTERS];
	size_t register_count;
};

struct ksl_coresight {
	unsigned int header_version;
	uint32_t pmu_type;
	bool snapshot;
	const struct ksl_coresight_cpu *cpus;
	size_t cpu_count;
};

/* How the trace units were set up. NULL if the trace has no CoreSight data. */
const struct ksl_coresight *ksl_trace_coresight(const struct ksl_trace *trace);
/*
 * Gives the rate of CoreSight's timestamps, which turns ticks into nanoseconds. Call it before the
 * trace is read. It refuses a trace whose times are not such ticks.
 */
bool ksl_trace_set_tick_rate(struct ksl_trace *trace, uint64_t hertz, struct ksl_error *error);

/* ---- Statistics ---- */

struct ksl_total {
	uint64_t low, high; /* high * 2^64 + low; high is 0 below 584 years */
};

struct ksl_stats {
	uint64_t count;
	int64_t min, max;
	int64_t min_at, max_at; /* when the first such sample ended */
	struct ksl_total total;
	double mean;
	double stddev; /* divides by count - 1 */
};

double ksl_total_value(struct ksl_total total);
struct ksl_label ksl_format_total(struct ksl_total total); /* plain digits */

/* Each is the sample of rank ceil(p / 100 * count). */
struct ksl_percentiles {
	int64_t p50, p90, p99, p999;
};

/* These reorder `durations`, which must not be negative. They give 0 for no durations. */
struct ksl_percentiles ksl_percentiles_of(int64_t *durations, size_t count);
int64_t ksl_percentile_of(int64_t *durations, size_t count, unsigned int parts_per_million);

/* Four buckets for each power of two; 0 to 7 have a bucket each. */
#define KSL_HISTOGRAM_BUCKETS 248

struct ksl_histogram {
	uint64_t counts[KSL_HISTOGRAM_BUCKETS];
};

size_t ksl_histogram_bucket(int64_t duration);
/* The least and the greatest duration that a bucket holds. */
int64_t ksl_histogram_low(size_t bucket);
int64_t ksl_histogram_high(size_t bucket);

/* ---- The delta engine: time between a start and a stop, by key ---- */

struct ksl_deltas;
struct ksl_delta;

/* One part of a key: a string if `string` is set, else a number. */
struct ksl_key {
	const char *string;
	int64_t number;
};

enum ksl_delta_option {
	KSL_KEEP_SAMPLES = 1 << 0, /* for percentiles and histograms, at 8 bytes a sample */
};

#define KSL_MAX_KEY_PARTS 8

/* Every `key` below is an array of `key_parts` parts, 1 to KSL_MAX_KEY_PARTS. Strings are copied.
 */
struct ksl_deltas *ksl_deltas_new(size_t key_parts, unsigned int options);
void ksl_deltas_free(struct ksl_deltas *deltas);

/* Opens an interval. If one is open, start replaces it and continue keeps it. */
bool ksl_deltas_start(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t time);
bool ksl_deltas_continue(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t time);

enum ksl_stop_result {
	KSL_NOT_STARTED = -1,
	KSL_STOPPED_BEFORE_START = -2, /* the interval is closed and not counted */
	KSL_STOP_NO_MEMORY = -3,
};

/* Closes the interval and counts it. Returns its duration, or an enum ksl_stop_result. */
int64_t ksl_deltas_stop(struct ksl_deltas *deltas, const struct ksl_key *key, int64_t time);

/*
 * Keys are listed as they were first started, or as last sorted; removing one moves the last into
 * its place. A struct ksl_delta is valid until the next start, continue, remove or sort.
 */
size_t ksl_deltas_count(const struct ksl_deltas *deltas);
const struct ksl_delta *ksl_deltas_at(const struct ksl_deltas *deltas, size_t index);
const struct ksl_delta *ksl_deltas_find(const struct ksl_deltas *deltas, const struct ksl_key *key);
/* False if there was no such key. */
bool ksl_deltas_remove(struct ksl_deltas *deltas, const struct ksl_key *key);

typedef int ksl_delta_order(const struct ksl_delta *a, const struct ksl_delta *b, void *context);

/* With a NULL `order`, by the parts of the key: numbers first, then strings, both ascending. */
bool ksl_deltas_sort(struct ksl_deltas *deltas, ksl_delta_order *order, void *context);

struct ksl_key ksl_delta_key(const struct ksl_delta *delta, size_t part);
struct ksl_stats ksl_delta_stats(const struct ksl_delta *delta);
/* Whether an interval is open, and if so and `since` is given, when it began. */
bool ksl_delta_is_open(const struct ksl_delta *delta, int64_t *since);
/* False without KSL_KEEP_SAMPLES. */
bool ksl_delta_percentiles(const struct ksl_delta *delta, struct ksl_percentiles *percentiles);
bool ksl_delta_histogram(const struct ksl_delta *delta, struct ksl_histogram *histogram);

/* ---- Pairs: metrics that users define. docs/pairs.md has the syntax. ---- */

struct ksl_pair;

/* What a start does while one with its key is open. */
enum ksl_pair_mode { KSL_PAIR_REPLACE, KSL_PAIR_FIRST, KSL_PAIR_NESTED };

/* The pieces of a pair's text; "" where one is left out. */
struct ksl_pair_parts {
	const char *name;
	struct {
		const char *event;
		const char *keys; /* "dev, sector" */
		const char *filter;
	} start, end;
	const char *by;
	enum ksl_pair_mode mode;
};

struct ksl_pair *ksl_pair_parse(const char *text, struct ksl_error *error);
void ksl_pair_free(struct ksl_pair *pair);
const char *ksl_pair_text(const struct ksl_pair *pair);
const struct ksl_pair_parts *ksl_pair_get_parts(const struct ksl_pair *pair);
/*
 * Whether the trace has the pair's events and fields. It only reads the trace's types, so any
 * thread may ask about the trace of a finished analysis.
 */
bool ksl_pair_check(const struct ksl_pair *pair, const struct ksl_trace *trace,
		    struct ksl_error *error);
/* The fields that a pair may use on any event: "common_pid", ... NULL past the last. */
const char *ksl_pair_common_field(size_t index);

/* The likely rest of a pair that starts with some event. It lasts as long as the trace. */
struct ksl_pair_guess {
	char name[65];
	const struct ksl_event_type *end; /* NULL if none is likely */
	const char *keys;		  /* of both events; "" without an end */
};

/* Given an `end`, which may be NULL, it guesses only the name and the keys. */
struct ksl_pair_guess ksl_guess_pair(const struct ksl_trace *trace,
				     const struct ksl_event_type *start,
				     const struct ksl_event_type *end);

/* ---- The config file ---- */

struct ksl_config;

/* The duration from which a metric's markers stand out. */
struct ksl_threshold {
	const char *metric;
	int64_t duration;
	enum ksl_unit unit;
};

struct ksl_config *ksl_config_new(void);
/* The error names the line. */
struct ksl_config *ksl_config_load(const char *path, struct ksl_error *error);
/* The file appears whole or not at all. */
bool ksl_config_save(const struct ksl_config *config, const char *path, struct ksl_error *error);
void ksl_config_free(struct ksl_config *config);

/* These copy what they are given. A pair's name must be new; a threshold replaces its metric's. */
bool ksl_config_add_pair(struct ksl_config *config, const struct ksl_pair *pair,
			 struct ksl_error *error);
bool ksl_config_set_threshold(struct ksl_config *config, const struct ksl_threshold *threshold);
/* NULL past the last. */
const struct ksl_pair *ksl_config_pair(const struct ksl_config *config, size_t index);
const struct ksl_threshold *ksl_config_threshold(const struct ksl_config *config, size_t index);

/* Whether the name is that of a built-in metric, or of one of the config's pairs. */
bool ksl_config_check_metric(const struct ksl_config *config, const char *name,
			     struct ksl_error *error);

/* ---- Metrics ---- */

struct ksl_metric {
	const char *name;
	const char *summary;   /* "from a task's wake until it runs" */
	const char *row_title; /* what a row is: "task", "CPU", "syscall" */
	const char *record;    /* a command that records its events */
};

size_t ksl_builtin_metric_count(void);
/* The first is the one to show when the user has named none. */
const struct ksl_metric *ksl_builtin_metric(size_t index);

struct ksl_options;
struct ksl_analysis;
struct ksl_series; /* the samples of one metric */

/* Called now and then with the share that is done, 0 to 1. Returning false cancels the work. */
typedef bool ksl_progress(double done, void *context);

struct ksl_options *ksl_options_new(void);
void ksl_options_free(struct ksl_options *options);
/* Measures only the metrics named this way. Without any, all are measured. */
bool ksl_options_add_metric(struct ksl_options *options, const char *name);
/* Adds a copy of the pair as a metric. Its name must be new. */
bool ksl_options_add_pair(struct ksl_options *options, const struct ksl_pair *pair,
			  struct ksl_error *error);
/* Names syscalls as on this architecture ("x86_64", "aarch64", ...), whatever the trace says. */
bool ksl_options_set_arch(struct ksl_options *options, const char *arch, struct ksl_error *error);
/* Keeps what every CPU and task was doing, which ksl_explain() and ksl_blame_new() need. */
void ksl_options_keep_history(struct ksl_options *options, bool keep);
/* Past this, samples and history go to a temporary file in $TMPDIR. 0 is the usual 256 MiB. */
void ksl_options_set_memory_limit(struct ksl_options *options, size_t bytes);
void ksl_options_set_progress(struct ksl_options *options, ksl_progress *progress, void *context);

/* Reads the whole trace, which must outlive the analysis. `options` may be NULL. */
struct ksl_analysis *ksl_analyse(struct ksl_trace *trace, const struct ksl_options *options,
				 struct ksl_error *error);
void ksl_analysis_free(struct ksl_analysis *analysis);

/* The same analysis, for a program that feeds the events itself and wants results on the way. */
struct ksl_pass;

struct ksl_pass *ksl_pass_new(struct ksl_trace *trace, const struct ksl_options *options);
void ksl_pass_free(struct ksl_pass *pass);
bool ksl_pass_add(struct ksl_pass *pass, const struct ksl_event *event);
/*
 * A new analysis, as if the trace ended here. It is a copy, so it costs as much as all the samples
 * so far. `cursor` is the one that gave the events; it knows their gaps.
 */
struct ksl_analysis *ksl_pass_results(const struct ksl_pass *pass, const struct ksl_cursor *cursor,
				      struct ksl_error *error);
/*
 * For a pass without history that runs for long. The new analysis has the samples, drops, gaps and
 * counts of events since the last take, and the intervals that are open now. The pass forgets what
 * it gave, so the numbers of tasks and rows hold within one take only. Its summary starts with the
 * pass's first event.
 *
 * What only the end of a trace can show, such as a start without an end or a CPU that was not
 * recorded, comes with the take that `is_last`. After that or a failure, only free the pass.
 * `cursor` may be a new one each time. It must know every gap that began before the latest event
 * and that no take has given; one whose end is not known is given only with the last.
 *
 * The takes add up to the analysis of the whole trace, but for what would pile up: of more than
 * 65,536 starts of one metric, and two for each living task, the older half is dropped.
 */
struct ksl_analysis *ksl_pass_take_results(struct ksl_pass *pass, const struct ksl_cursor *cursor,
					   bool is_last, struct ksl_error *error);

/* Where a CPU's events are missing. An end that is not known is INT64_MIN or INT64_MAX. */
struct ksl_gap {
	int cpu;
	int64_t start, end;
	int64_t lost; /* or KSL_LOST_UNCOUNTED */
};

struct ksl_summary {
	const char *file; /* without its folder */
	const char *format;
	const char *clock;  /* these three are "" where the file does not say */
	const char *kernel; /* the release */
	const char *arch;
	enum ksl_unit unit;
	int cpus;
	uint64_t events;
	int64_t start, end;
	const struct ksl_gap *gaps; /* by start */
	size_t gap_count;
	const char *const *warnings;
	size_t warning_count;
	bool damaged; /* a part of the file could not be read; a warning says which */
	/* NULL, or the first warning of events that are missing outside the gaps. */
	const char *missing;
};

const struct ksl_summary *ksl_analysis_summary(const struct ksl_analysis *analysis);
const struct ksl_trace *ksl_analysis_trace(const struct ksl_analysis *analysis);
/* Where several types share a name, the first has the count of all. */
uint64_t ksl_analysis_event_count(const struct ksl_analysis *analysis,
				  const struct ksl_event_type *type);
/* The task that had this pid at this time, under its last name. NULL if none is known. */
const char *ksl_analysis_task_name(const struct ksl_analysis *analysis, int pid, int64_t time);

/* A pair whose events occur in the trace, and whose name no metric of the analysis has. */
struct ksl_offer {
	const char *name, *summary;
	const char *pair; /* for ksl_pair_parse() */
};

struct ksl_offers;

/* Recipes first, then events that enter and leave something. NULL when memory runs out. */
struct ksl_offers *ksl_offer_pairs(const struct ksl_analysis *analysis);
/* NULL past the last. It lasts until the offers are freed. */
const struct ksl_offer *ksl_offers_get(const struct ksl_offers *offers, size_t index);
void ksl_offers_free(struct ksl_offers *offers);

/* The metrics that were asked for and whose events the trace has. */
size_t ksl_analysis_series_count(const struct ksl_analysis *analysis);
const struct ksl_series *ksl_analysis_series(const struct ksl_analysis *analysis, size_t index);
/* The error names the nearest metric, or the missing events and how to record them. */
const struct ksl_series *ksl_analysis_find_series(const struct ksl_analysis *analysis,
						  const char *metric, struct ksl_error *error);

#define KSL_NO_SAMPLE SIZE_MAX

struct ksl_sample {
	const struct ksl_series *series;
	size_t index;
	int64_t start, end, duration;
	const char *row;  /* the metric's own row */
	const char *task; /* NULL, and KSL_NO_PID, if it has none */
	int pid;
	int prio;
	int cpu; /* the CPU that it counts for */
	int start_cpu, end_cpu;
	const struct ksl_event_type *start_event; /* NULL if it starts at no event */
	const struct ksl_event_type *end_event;
	uint32_t task_key;	       /* of its task's row, with KSL_BY_TASK */
	uint16_t start_rank, end_rank; /* with time, CPU and type, these identify its events */
	int64_t deadline; /* it missed that if its duration is longer; 0 if it has none */
};

/* Starts or ends that made no sample, over the whole trace. */
struct ksl_drop {
	const char *reason;
	uint64_t count;
};

const struct ksl_metric *ksl_series_metric(const struct ksl_series *series);
/* Whether its samples can miss a deadline: it is `response`, or a pair that was given one. */
bool ksl_series_has_deadlines(const struct ksl_series *series);
/* Samples are ordered by their ends. */
size_t ksl_series_count(const struct ksl_series *series);
struct ksl_sample ksl_series_sample(const struct ksl_series *series, size_t index);
/* The index of the first sample that ends at or after `time`, or the count. */
size_t ksl_series_seek(const struct ksl_series *series, int64_t time);
/*
 * The index of the sample that ends at an event, or KSL_NO_SAMPLE. Of the event it reads only time,
 * type, cpu and rank. `place` may be NULL; a walk over the trace is faster if it keeps one, first
 * 0.
 */
size_t ksl_series_ending_at(const struct ksl_series *series, const struct ksl_event *event,
			    size_t *place);
size_t ksl_series_drops(const struct ksl_series *series, const struct ksl_drop **drops);
/* For a pair without samples, why: how many starts and ends it saw, or what the trace lacks. Else
 * NULL. */
const char *ksl_series_note(const struct ksl_series *series);
/* That note if nothing is open either, so that there is nothing to compare. Else NULL. */
const char *ksl_series_why_missing(const struct ksl_series *series);

/* ---- Queries ---- */

/* Which samples count. A new or NULL selection takes all of them. */
struct ksl_selection;
struct ksl_row;

struct ksl_selection *ksl_selection_new(void);
struct ksl_selection *ksl_selection_copy(const struct ksl_selection *selection);
void ksl_selection_free(struct ksl_selection *selection);
/* A pid, a name or a glob. Several tasks, or several CPUs, are alternatives. */
bool ksl_selection_add_task(struct ksl_selection *selection, const char *task);
bool ksl_selection_add_row(struct ksl_selection *selection, const char *row); /* a name or a glob */
bool ksl_selection_add_cpu(struct ksl_selection *selection, int cpu);
void ksl_selection_set_realtime(struct ksl_selection *selection, bool only);
/* Samples that end from `from` to `to`, both included. INT64_MIN and INT64_MAX leave it open. */
void ksl_selection_set_range(struct ksl_selection *selection, int64_t from, int64_t to);
/* Narrows to one row of a table. Unless grouped by row or pattern, it suits every series. NULL
 * undoes it.
 */
void ksl_selection_set_row(struct ksl_selection *selection, const struct ksl_row *row);

enum ksl_grouping {
	KSL_BY_ROW, /* the metric's own */
	KSL_BY_TASK,
	KSL_BY_NAME, /* tasks that share a name */
	KSL_BY_CPU,
	KSL_BY_PRIO,
	KSL_BY_CLASS,	/* tasks that share a name, their real-time samples apart from the others */
	KSL_BY_PATTERN, /* the metric's own rows whose names differ only in their numbers */
};

/* Statistics sort largest first, names from A, and priorities strongest first. */
enum ksl_order {
	KSL_SORT_MAX,
	KSL_SORT_COUNT,
	KSL_SORT_MIN,
	KSL_SORT_MEAN,
	KSL_SORT_TOTAL,
	KSL_SORT_STDDEV,
	KSL_SORT_P50,
	KSL_SORT_P90,
	KSL_SORT_P99,
	KSL_SORT_P999,
	KSL_SORT_NAME,
	KSL_SORT_PRIO,
	KSL_SORT_MISSED,
	KSL_SORT_PERIOD,
	KSL_SORT_JITTER,
};

/* From the words of the command line. The error lists those that exist. */
bool ksl_parse_grouping(const char *text, enum ksl_grouping *grouping, struct ksl_error *error);
bool ksl_parse_order(const char *text, enum ksl_order *order, struct ksl_error *error);
const char *ksl_grouping_name(enum ksl_grouping grouping);
const char *ksl_order_name(enum ksl_order order);

struct ksl_row {
	const char *name;
	int pid;  /* KSL_NO_PID unless the row is one task */
	int cpu;  /* KSL_NO_CPU unless the row is one CPU */
	int prio; /* the one that a task held longest, or that most of a name's samples have */
	struct ksl_stats stats;
	struct ksl_percentiles percentiles;
	size_t worst; /* the index of the sample at stats.max_at */
	/* Together they identify the row within its series, under any selection. */
	enum ksl_grouping grouping;
	uint32_t key;
	/* Its open intervals, which the statistics leave out. */
	uint64_t open_count;
	int64_t longest_open;
	bool is_approximate; /* it is from a summary: percentiles may be up to 0.1% too high */
	/* Of `response`, and of a pair with a deadline: */
	bool has_deadline, has_jitter;
	int64_t deadline; /* for `response` the period; 0 unless all its samples have the same */
	uint64_t missed;  /* samples that are longer than their deadline */
	uint64_t open_missed; /* open intervals that already are */
	int64_t jitter; /* the longest less the shortest delay from a release until the task ran */
};

/* An interval that had not ended when the trace did. */
struct ksl_open_wait {
	const char *name; /* of its row */
	int pid;
	int prio;
	int cpu;
	int64_t since, at_least;
	struct ksl_sample sample; /* as if it ended with the trace, for ksl_explain() */
};

struct ksl_table;

/* Rows with at least one selected sample, the largest maximum first. */
struct ksl_table *ksl_table_new(const struct ksl_series *series,
				const struct ksl_selection *selection, enum ksl_grouping grouping);
void ksl_table_free(struct ksl_table *table);
void ksl_table_sort(struct ksl_table *table, enum ksl_order order);
size_t ksl_table_row_count(const struct ksl_table *table);
const struct ksl_row *ksl_table_row(const struct ksl_table *table, size_t index);
/* All selected samples together. */
const struct ksl_row *ksl_table_all(const struct ksl_table *table);
/* The selected open waits, longest first. They count as ending with the trace. */
size_t ksl_table_open_waits(const struct ksl_table *table, const struct ksl_open_wait **waits);
/* How many of those would be among the worst samples: they are longer than the p99. */
size_t ksl_table_long_open_waits(const struct ksl_table *table);

/* The longest selected samples, worst first. `count` is the room, and then what was found. */
bool ksl_series_worst(const struct ksl_series *series, const struct ksl_selection *selection,
		      struct ksl_sample *worst, size_t *count);
bool ksl_series_histogram(const struct ksl_series *series, const struct ksl_selection *selection,
			  struct ksl_histogram *histogram);

/* How the time of the selected tasks divides, wherever the trace shows their state. */
enum ksl_activity { KSL_RUNNING, KSL_WAITING_FOR_CPU, KSL_BLOCKED, KSL_ASLEEP, KSL_ACTIVITIES };

struct ksl_time_split {
	double durations[KSL_ACTIVITIES]; /* each sample cut to the selection's time range */
	double shares[KSL_ACTIVITIES];
	bool known[KSL_ACTIVITIES]; /* false where the trace lacks the events */
};

const char *ksl_activity_name(enum ksl_activity activity);
/* For options that name their metrics: adds those that ksl_analysis_split_time() reads. */
bool ksl_options_add_activities(struct ksl_options *options);
/* Whether the samples of the series are time spent in that activity. */
bool ksl_series_is_activity(const struct ksl_series *series, enum ksl_activity activity);
bool ksl_analysis_split_time(const struct ksl_analysis *analysis,
			     const struct ksl_selection *selection, struct ksl_time_split *split);

/* An index for drawing: it finds the longest sample of each pixel without visiting the others. */
struct ksl_peaks;

enum ksl_lanes {
	KSL_ONE_LANE, /* its number is 0 */
	KSL_LANE_PER_CPU,
	KSL_LANE_PER_PID,
};

struct ksl_peaks *ksl_peaks_new(const struct ksl_series *series,
				const struct ksl_selection *selection, enum ksl_lanes lanes);
void ksl_peaks_free(struct ksl_peaks *peaks);
/* longest[i] becomes the longest sample that ends in [from + i * width, from + (i + 1) * width). */
void ksl_peaks_find(const struct ksl_peaks *peaks, int lane, int64_t from, int64_t width,
		    size_t bins, size_t *longest);
/* The longest sample that starts before `time` and ends at or after it, or KSL_NO_SAMPLE. */
size_t ksl_peaks_crossing(const struct ksl_peaks *peaks, int lane, int64_t time);

/* ---- Explanations. docs/explain.md says how time is attributed. ---- */

enum ksl_actor_kind {
	KSL_ACTOR_UNKNOWN,
	KSL_ACTOR_IDLE,
	KSL_ACTOR_TASK,
	KSL_ACTOR_SOFTIRQ,
	KSL_ACTOR_IRQ,
	KSL_ACTOR_TIMER,   /* an hrtimer's callback, as a waker */
	KSL_ACTOR_REQUEST, /* a block request; its pid is its issuer's */
};

/* Who held a CPU or a device, or ended a sleep. */
struct ksl_actor {
	enum ksl_actor_kind kind;
	const char *name;
	int pid;  /* or KSL_NO_PID */
	int prio; /* or KSL_NO_PRIO */
};

enum ksl_part_kind {
	KSL_PART_HELD,	     /* the actor had the CPU or the device that the sample is about */
	KSL_PART_RUNNING,    /* the sample's own task, handler or request was being served */
	KSL_PART_PREEMPTED,  /* within a longer job; the actor held the CPU */
	KSL_PART_WOKEN,	     /* the same, after a wake */
	KSL_PART_BLOCKED,    /* the actor ended it */
	KSL_PART_ASLEEP,     /* the same */
	KSL_PART_TIMER_LATE, /* it was due; the actor had the CPU, or is the unarmed timer */
	KSL_PART_TIMER_RUN,  /* from its expiry to the wake */
	/* Only on a critical path, beside KSL_PART_HELD: */
	KSL_PART_RAN,	    /* the actor ran, and the sample had to wait for that */
	KSL_PART_AWAITED,   /* the actor is the interrupt or request that ended a sleep */
	KSL_PART_OWN_TIMER, /* the actor slept until a timer woke it */
	KSL_PART_OWN_SLEEP, /* the actor slept, and its waker is not known */
	KSL_PART_RECLAIM,   /* the actor ran direct reclaim */
	KSL_PART_FAULT,	    /* the actor handled a page fault */
	KSL_PART_THROTTLED, /* the actor had used up its CPU quota; this is inferred */
	KSL_PART_SUSPENDED,
	KSL_PART_IN_FUNCTION, /* only by function: tasks slept in the one that the actor names */
};

/* All the time that has one cause. */
struct ksl_part {
	enum ksl_part_kind kind;
	struct ksl_actor actor;
	const char *label; /* "sensor-poll-167 (RT 90)", "blocked, woken by jbd2/vda-8-142" */
	int64_t duration;
	double share;
	uint64_t samples; /* how many it occurs in */
	/* Its longest stretch, as a place to go to. The CPU may be KSL_NO_CPU. */
	int64_t start, end;
	int cpu;
	uint32_t tasks; /* how many it pools by their name; 0 if its actor is no task */
};

/* "task", "irq", "softirq", "idle", "running", "blocked", ...: its "kind" in JSON. */
const char *ksl_part_kind_name(const struct ksl_part *part);
const char *ksl_actor_kind_name(enum ksl_actor_kind kind);

/* One step of a critical path. */
struct ksl_path_step {
	enum ksl_part_kind kind;
	struct ksl_actor actor; /* who or what used the time */
	struct ksl_actor on;	/* the task that the path runs through; unknown if there is none */
	const char *label;	/* "video-141 (RT 50)", "logger-143 (RT 10) running" */
	const char *inside;	/* NULL, or what `on` was inside: "cycle, futex 0x4bd420" */
	int64_t start, end;
	int cpu;	    /* or KSL_NO_CPU */
	unsigned int depth; /* how many wakes lie between `on` and the sample's own task */
	size_t cause;	    /* its place among the explanation's `causes` */
};

/* As ksl_part_kind_name(). */
const char *ksl_step_kind_name(const struct ksl_path_step *step);

struct ksl_waker {
	struct ksl_actor actor;
	const char *label;
	int64_t time;
	int cpu;
};

struct ksl_migration {
	int64_t time;
	int from, to;
};

struct ksl_stack {
	const char *title;
	int64_t time;
	int cpu;
	const char *frames; /* one on each line, the innermost first */
};

struct ksl_explanation {
	struct ksl_sample sample;
	const char *sentence;
	const struct ksl_part *parts; /* largest first; they add up to the sample's duration */
	size_t part_count;
	const struct ksl_waker *wakers; /* the waker, then who woke that one, and so on */
	size_t waker_count;
	const struct ksl_migration *migrations;
	size_t migration_count;
	struct ksl_flags flags; /* at the start of a wait for a CPU; else not KSL_FLAGS_KNOWN */
	const char *const *findings; /* sentences on what the events prove */
	size_t finding_count;
	const char *const *missing; /* sentences on the events that would have told more */
	size_t missing_count;
	const struct ksl_stack *stacks;
	size_t stack_count;
	const struct ksl_path_step *path; /* in time order; it covers the sample once */
	size_t step_count;
	const struct ksl_part *causes; /* the steps pooled by kind and name, largest first */
	size_t cause_count;
};

/* The result must not outlive the sample's analysis. */
struct ksl_explanation *ksl_explain(const struct ksl_sample *sample, struct ksl_error *error);
/* The same, for work that may take long. `progress` may be NULL. */
struct ksl_explanation *ksl_explain_with_progress(const struct ksl_sample *sample,
						  ksl_progress *progress, void *context,
						  struct ksl_error *error);
/*
 * A task's time from `from` to `to`, cut to the trace, as a sample for ksl_explain(). `task` is a
 * pid, a name or a glob, and must fit one task that lived then.
 */
bool ksl_analysis_span(const struct ksl_analysis *analysis, const char *task, int64_t from,
		       int64_t to, struct ksl_sample *span, struct ksl_error *error);
void ksl_explanation_free(struct ksl_explanation *explanation);

/* The parts of many samples, added up. */
struct ksl_blame {
	int64_t threshold;
	uint64_t samples; /* selected, and at or above the threshold */
	int64_t total;
	const struct ksl_part *causes; /* largest first */
	size_t cause_count;
	/* The `causes` of the samples' critical paths, added up. */
	const struct ksl_part *root_causes;
	size_t root_cause_count;
};

/* As a threshold: the p99 of the selected samples. */
#define KSL_ABOVE_P99 (-1)

struct ksl_blame *ksl_blame_new(const struct ksl_series *series,
				const struct ksl_selection *selection, int64_t threshold,
				struct ksl_error *error);
/* How `causes` takes the time in which the samples' tasks slept. */
enum ksl_blame_by {
	KSL_BLAME_BY_WAKER,
	KSL_BLAME_BY_FUNCTION, /* of the kernel, in which they went to sleep */
};

/*
 * Over one or more series of one analysis. Each has its own p99, and the lowest is reported.
 * `progress` may be NULL. It hears of each series in turn.
 */
struct ksl_blame *ksl_blame_together(const struct ksl_series *const *series, size_t count,
				     const struct ksl_selection *selection, int64_t threshold,
				     enum ksl_blame_by by, ksl_progress *progress, void *context,
				     struct ksl_error *error);
/* Of one sample alone, such as a span. `progress` may be NULL. */
struct ksl_blame *ksl_blame_of_sample(const struct ksl_sample *sample, enum ksl_blame_by by,
				      ksl_progress *progress, void *context,
				      struct ksl_error *error);
void ksl_blame_free(struct ksl_blame *blame);

/* As text, for people and bug reports. False when memory runs out. */
bool ksl_explanation_write(const struct ksl_explanation *explanation, FILE *stream);
bool ksl_blame_write(const struct ksl_blame *blame, enum ksl_unit unit, FILE *stream);

/* ---- Comparing two runs ---- */

/* The statistics that are compared. */
enum ksl_compared {
	KSL_COMPARED_COUNT,
	KSL_COMPARED_P50,
	KSL_COMPARED_P99,
	KSL_COMPARED_MAX,
	KSL_COMPARED_STATISTICS
};

struct ksl_difference {
	int64_t before, after;
	double change;		    /* (after - before) / before; NAN without a baseline */
	bool few_before, few_after; /* the percentile rests on too few samples */
};

/* The samples of both runs that share a row's name and, for tasks, a scheduling class. */
struct ksl_change {
	const char *name;
	bool realtime;
	const struct ksl_row *before, *after; /* NULL where the row came or went */
	struct ksl_difference differences[KSL_COMPARED_STATISTICS];
};

/* A cause, matched by kind and name, and its part in each run's blame. */
struct ksl_blame_change {
	const char *kind, *name, *label;
	int64_t before, after;
	double share_before, share_after;
};

struct ksl_comparison {
	struct ksl_change all;
	const struct ksl_change
		*rows; /* by growth of the maximum; then those that came, and went */
	size_t row_count;
	const struct ksl_blame_change *blame; /* none unless both analyses kept their history */
	size_t blame_count;
	const char *const *notes; /* what makes the runs hard to compare */
	size_t note_count;
	const struct ksl_blame_change *causes; /* as `blame`, from the critical paths */
	size_t cause_count;
};

/*
 * Two series of one metric. Refuses clocks that do not compare. It must not outlive either.
 * ksl_selection_set_row() has no effect here, since a row belongs to one run.
 */
struct ksl_comparison *ksl_compare(const struct ksl_series *before, const struct ksl_series *after,
				   const struct ksl_selection *selection, struct ksl_error *error);
/* The same. `progress` may be NULL. It hears of each run's blame in turn. */
struct ksl_comparison *ksl_compare_with_progress(const struct ksl_series *before,
						 const struct ksl_series *after,
						 const struct ksl_selection *selection,
						 ksl_progress *progress, void *context,
						 struct ksl_error *error);
void ksl_comparison_free(struct ksl_comparison *comparison);

/* ---- Budgets. docs/budgets.md has the syntax. ---- */

struct ksl_budget;

struct ksl_budget *ksl_budget_parse(const char *text, struct ksl_error *error);
void ksl_budget_free(struct ksl_budget *budget);
const char *ksl_budget_text(const struct ksl_budget *budget);
const char *ksl_budget_metric(const struct ksl_budget *budget);
/* The line of the config file that it was loaded from, or 0. */
size_t ksl_budget_line(const struct ksl_budget *budget);
/* Whether its limit is relative, and so needs a baseline. */
bool ksl_budget_is_relative(const struct ksl_budget *budget);
/* Whether both limit one statistic of the same rows from one side, and both or neither relatively.
 */
bool ksl_budget_same_subject(const struct ksl_budget *a, const struct ksl_budget *b);
/*
 * Whether the budget names this row of `series`, and the row breaks its absolute limit. A budget
 * without a row names ksl_table_all() and, if it is "max <" or "min >", every row.
 */
bool ksl_budget_broken_by(const struct ksl_budget *budget, const struct ksl_series *series,
			  const struct ksl_row *row);

struct ksl_check {
	const struct ksl_budget *const *budgets;
	size_t budget_count;
	const struct ksl_selection *selection;
	bool allow_gaps;
};

struct ksl_budget_counts {
	size_t broken, unproven, held;
};

/*
 * Tests budgets as `kslatency check` does, and writes its verdicts unless `stream` is NULL. They
 * name causes if the analysis kept its history. False when memory runs out.
 */
bool ksl_budgets_check(const struct ksl_analysis *analysis, const struct ksl_check *check,
		       struct ksl_budget_counts *counts, FILE *stream);
/* The same, and false if `progress` cancels the search for a cause. It may be NULL. */
bool ksl_budgets_check_with_progress(const struct ksl_analysis *analysis,
				     const struct ksl_check *check, ksl_progress *progress,
				     void *context, struct ksl_budget_counts *counts, FILE *stream);

bool ksl_config_add_budget(struct ksl_config *config, const struct ksl_budget *budget);
/* NULL past the last. */
const struct ksl_budget *ksl_config_budget(const struct ksl_config *config, size_t index);
/* Whether the budget's metric is a built-in one, or one of the config's pairs. */
bool ksl_config_check_budget(const struct ksl_config *config, const struct ksl_budget *budget,
			     struct ksl_error *error);
/* A new config that has only the budgets of this one. */
struct ksl_config *ksl_config_copy_budgets(const struct ksl_config *config);

/* ---- What a command asks: which runs, metrics, samples and budgets ---- */

struct ksl_query;

/* The selection is copied, and may be NULL. Analyses and budgets must outlive the query. */
struct ksl_query *ksl_query_new(const struct ksl_selection *selection);
void ksl_query_free(struct ksl_query *query);
/* A query takes one run, and at most one baseline. Each must have the metrics that it names. */
bool ksl_query_add_run(struct ksl_query *query, const struct ksl_analysis *analysis,
		       struct ksl_error *error);
bool ksl_query_add_baseline(struct ksl_query *query, const struct ksl_analysis *analysis,
			    struct ksl_error *error);
/* Without any, it covers all that were measured. This has no effect on budgets. */
bool ksl_query_add_metric(struct ksl_query *query, const char *name, struct ksl_error *error);
bool ksl_query_add_budget(struct ksl_query *query, const struct ksl_budget *budget);
/* Whether a budget can hold although events were lost. */
void ksl_query_allow_gaps(struct ksl_query *query, bool allow);

/*
 * The run's longest selected sample or, if there is none, that of its longest open wait. If there
 * is neither, the error says why.
 */
bool ksl_query_find_worst(const struct ksl_query *query, struct ksl_sample *worst,
			  struct ksl_error *error);

struct ksl_verdicts;

/* Judges the query's budgets. The result must not outlive the query. */
struct ksl_verdicts *ksl_verdicts_new(const struct ksl_query *query, struct ksl_error *error);
void ksl_verdicts_free(struct ksl_verdicts *verdicts);
struct ksl_budget_counts ksl_verdicts_count(const struct ksl_verdicts *verdicts);
/* Whether any budget, even a broken one, lacks evidence. If so, `reason` tells of the first. */
bool ksl_verdicts_lack_evidence(const struct ksl_verdicts *verdicts, struct ksl_error *reason);
/* The verdicts alone, as for a log. */
void ksl_verdicts_write_text(const struct ksl_verdicts *verdicts, FILE *stream);

/* ---- Summaries: results that stand in for their traces. docs/summaries.md says what they keep.
 * ---- */

struct ksl_digest;

/* It pools the selected samples of what is added. The selection is copied, and may be NULL. */
struct ksl_digest *ksl_digest_new(const struct ksl_selection *selection);
void ksl_digest_free(struct ksl_digest *digest);
/* After a failure of either, the digest is fit only to be freed. A run may be a summary. */
bool ksl_digest_add_run(struct ksl_digest *digest, const struct ksl_analysis *analysis,
			struct ksl_error *error);
/* The next results of one pass. Their open intervals replace those before, and tasks keep their
 * pids. */
bool ksl_digest_add_part(struct ksl_digest *digest, const struct ksl_analysis *analysis,
			 struct ksl_error *error);
/* A new summary, which needs neither the digest nor a trace. Reports call it `name`. */
struct ksl_analysis *ksl_digest_results(const struct ksl_digest *digest, const char *name,
					struct ksl_error *error);
/* The same for one run. */
struct ksl_analysis *ksl_summarise(const struct ksl_analysis *run,
				   const struct ksl_selection *selection, struct ksl_error *error);
/* One summary of one or more, which it takes over unless it fails. Reports and budgets tell their
 * spread. */
struct ksl_analysis *ksl_merge(struct ksl_analysis *const *summaries, size_t count,
			       struct ksl_error *error);
/* Tables, histograms, comparisons and budgets take a summary. Its samples are only each pool's
 * worst. */
bool ksl_analysis_is_summary(const struct ksl_analysis *analysis);

/* A sample of which a clip was kept. */
struct ksl_caught {
	const char *file; /* beside the summary */
	const char *metric, *row;
	const char *task; /* NULL, and KSL_NO_PID, if it has none */
	int pid, cpu;
	int64_t start, end;
	bool is_open;
	const char *cause; /* a sentence */
};

/* Writes any analysis as a file that ksl_trace_open() and ksl_analyse() turn into a summary. */
bool ksl_summary_save(const struct ksl_analysis *analysis, const struct ksl_caught *clips,
		      size_t count, FILE *stream, struct ksl_error *error);
/* Those that such a file lists; none for any other. */
size_t ksl_trace_caught(const struct ksl_trace *trace, const struct ksl_caught **clips);

/* ---- Reports ---- */

enum ksl_format {
	KSL_FORMAT_TEXT,
	KSL_FORMAT_JSON,
	KSL_FORMAT_CSV,
	KSL_FORMAT_SUMMARY, /* only for ksl_write_report() */
	KSL_FORMAT_JUNIT,   /* only for ksl_write_check() and ksl_write_compare() */
	KSL_FORMAT_HTML,    /* for those three, and ksl_report_write(). Paths need a history */
};

/* The rows of each metric that a writer puts on a page, unless its top is set. */
#define KSL_HTML_ROWS 15

/* Its word on the command line, or NULL past the last. */
const char *ksl_format_name(enum ksl_format format);

/* Zero is the default of every member. */
struct ksl_report {
	const struct ksl_series *const *series; /* NULL for all that the analysis has */
	size_t series_count;
	const struct ksl_selection *selection;
	enum ksl_grouping grouping;
	enum ksl_order order;
	size_t top; /* rows for each metric; 0 for all */
	bool histogram;
	enum ksl_format format;
};

/* The tables alone. ksl_write_report() gives all that the command does. */
bool ksl_report_write(const struct ksl_analysis *analysis, const struct ksl_report *report,
		      FILE *stream, struct ksl_error *error);
/* The same. `progress` may be NULL. Several threads may call it at once. */
bool ksl_report_write_with_progress(const struct ksl_analysis *analysis,
				    const struct ksl_report *report, ksl_progress *progress,
				    void *context, FILE *stream, struct ksl_error *error);

/* Where and how a command's results are written. A setting that does not apply is ignored. */
struct ksl_writer;

/* Errors call the stream `name`, which is copied. */
struct ksl_writer *ksl_writer_new(FILE *stream, const char *name, enum ksl_format format);
void ksl_writer_free(struct ksl_writer *writer);
/* How many rows of each metric, or samples to explain; 0 for all. Unset, all rows or 10 samples. */
void ksl_writer_set_top(struct ksl_writer *writer, size_t top);
/* Unless the top is set, cuts tables in text to a screen of this many lines. 0 undoes it. */
void ksl_writer_fit_screen(struct ksl_writer *writer, int lines);
/* In text, a report begins with such metrics, and no screen is too short for them. */
bool ksl_writer_put_first(struct ksl_writer *writer, const char *metric);
void ksl_writer_set_grouping(struct ksl_writer *writer, enum ksl_grouping grouping);
void ksl_writer_set_order(struct ksl_writer *writer, enum ksl_order order);
void ksl_writer_set_histogram(struct ksl_writer *writer, bool histogram);
/* In text, events show their fields as name=value, and not as the kernel prints them. */
void ksl_writer_set_raw(struct ksl_writer *writer, bool raw);
/* As for ksl_blame_new(). Unset, it is the p99, and text says so if few samples reach that. */
void ksl_writer_set_blame_threshold(struct ksl_writer *writer, int64_t threshold);
void ksl_writer_set_blame_by(struct ksl_writer *writer, enum ksl_blame_by by);
/* Explains the selection's one task over its range, in place of the worst samples. */
void ksl_writer_set_span(struct ksl_writer *writer, bool span);

/* Why the results hold less than the user may expect. `run` is NULL unless it is about one. */
typedef void ksl_warning(const char *text, const struct ksl_analysis *run, void *context);

enum ksl_stage {
	KSL_STAGE_NONE,	   /* the stage before has ended */
	KSL_STAGE_BLAME,   /* nothing is written meanwhile */
	KSL_STAGE_EXPLAIN, /* samples are explained and written */
	KSL_STAGE_LIST,	   /* events are read and written */
};

/* As ksl_progress, for each of the stages that can take long. */
typedef bool ksl_stage_progress(enum ksl_stage stage, double done, void *context);

void ksl_writer_set_warnings(struct ksl_writer *writer, ksl_warning *warning, void *context);
void ksl_writer_set_progress(struct ksl_writer *writer, ksl_stage_progress *progress,
			     void *context);

/* Each writes what the command of its name does, and flushes the stream. */
bool ksl_write_report(const struct ksl_writer *writer, const struct ksl_query *query,
		      struct ksl_error *error);
bool ksl_write_info(const struct ksl_writer *writer, const struct ksl_query *query,
		    struct ksl_error *error);
/* The run must have kept its history. */
bool ksl_write_explain(const struct ksl_writer *writer, const struct ksl_query *query,
		       struct ksl_error *error);
/* `trace` is that of the query's run. It is read again. */
bool ksl_write_events(const struct ksl_writer *writer, const struct ksl_query *query,
		      struct ksl_trace *trace, struct ksl_error *error);
bool ksl_write_check(const struct ksl_writer *writer, const struct ksl_query *query,
		     const struct ksl_verdicts *verdicts, struct ksl_error *error);
/* The query needs a baseline. `verdicts` may be NULL. */
bool ksl_write_compare(const struct ksl_writer *writer, const struct ksl_query *query,
		       const struct ksl_verdicts *verdicts, struct ksl_error *error);

/* A file that appears whole or not at all, and replaces the old one only then. */
struct ksl_output;

/*
 * Refuses a `path` that is a binary trace or one of `inputs`, a list that ends in NULL and in which
 * "-" is standard input.
 */
struct ksl_output *ksl_output_open(const char *path, const char *const *inputs,
				   struct ksl_error *error);
FILE *ksl_output_stream(struct ksl_output *output);
/* Both free `output`. */
bool ksl_output_commit(struct ksl_output *output, struct ksl_error *error);
void ksl_output_discard(struct ksl_output *output);

/* ---- Clips: a part of a trace, as a file of its own ---- */

struct ksl_range {
	int64_t from, to; /* both included */
};

/* A trace.dat gives a trace.dat that trace-cmd and KernelShark open; all others, ftrace text. */
bool ksl_clip_is_text(const struct ksl_trace *trace);
/* Of `options`, which may be NULL, it uses only the progress. */
bool ksl_clip_range(struct ksl_trace *trace, const struct ksl_options *options,
		    struct ksl_range range, FILE *stream, struct ksl_error *error);
/*
 * At least `margin` on each side of the sample, or 10 ms if that is negative, and as much more as
 * gives it the same explanation. `options` are those of its analysis. It tells the `range` taken.
 * The sample may be that of an open wait.
 */
bool ksl_clip_sample(struct ksl_trace *trace, const struct ksl_options *options,
		     const struct ksl_sample *sample, int64_t margin, FILE *stream,
		     struct ksl_range *range, struct ksl_error *error);

/* ---- Watching: measures events as they come, and keeps clips of the worst ---- */

struct ksl_watch;
struct ksl_page_source;
struct ksl_caught;

/* What the members point to must outlive the watch. Only `folder` is needed. */
struct ksl_watch_settings {
	const struct ksl_options *options; /* every metric that is measured, those of budgets too */
	const struct ksl_selection *selection;
	/* The metrics whose worst samples are kept. Without any, all that are measured. */
	const char *const *metrics;
	size_t metric_count;
	int64_t above;	    /* no shorter sample is kept */
	size_t keep;	    /* how many clips, up to KSL_MOST_CLIPS */
	const char *folder; /* it is made, or must be empty */
	bool sets_owner;    /* of the folder and its files */
	uint32_t uid, gid;
	int own_pid; /* the thread that watches, to be named if it is a cause; or 0 */
	/* Optional. Hears of each clip that becomes the worst, once it is in the folder. */
	void (*new_worst)(const struct ksl_caught *clip, void *context);
	void *context;
};

#define KSL_MOST_CLIPS 1000

/* Makes the folder. The source must outlive the watch. */
struct ksl_watch *ksl_watch_new(const struct ksl_watch_settings *settings,
				struct ksl_page_source *source, struct ksl_error *error);
void ksl_watch_free(struct ksl_watch *watch);
/*
 * Reads what has been recorded, measures it, and brings the folder up to date. Call it a few times
 * a second, and before the kernel's buffer is full. After a failure, only finish the watch.
 */
bool ksl_watch_step(struct ksl_watch *watch, struct ksl_error *error);
/* Call it once recording has stopped. It measures the rest, and writes the last summary. */
bool ksl_watch_finish(struct ksl_watch *watch, struct ksl_error *error);
/* All that has been measured, without history. Free it before the watch. */
struct ksl_analysis *ksl_watch_results(struct ksl_watch *watch, struct ksl_error *error);
/* For the types of its events, as in ksl_pair_check(). */
const struct ksl_trace *ksl_watch_trace(const struct ksl_watch *watch);
/* The clips in the folder, worst first; NULL past the last. Valid until the next step. */
const struct ksl_caught *ksl_watch_clip(const struct ksl_watch *watch, size_t index);

/* ---- Recording: the running kernel as a watch's source. It needs the right to trace ---- */

struct ksl_recording;

/* In which `kslatency watch` gives its command the ksl_recording_marker_file(). */
#define KSL_MARKER_VARIABLE "KSLATENCY_MARKER"

/* Only `options` is needed, and it must name its metrics. */
struct ksl_recording_settings {
	const struct ksl_options *options;
	const struct ksl_selection
		*selection;	   /* the calling thread moves off its CPUs, if it can */
	const char *const *events; /* further ones: a system, a name or system:name */
	size_t event_count;
	size_t buffer_size; /* in bytes for each CPU */
	/* Hears of what this kernel lacks. */
	void (*warn)(const char *text, void *context);
	void *context;
};

/*
 * Makes a tracing instance with the events that the metrics and their explanations need, switched
 * off. It first removes the instances of recordings whose processes were killed.
 */
struct ksl_recording *ksl_recording_new(const struct ksl_recording_settings *settings,
					struct ksl_error *error);
/* Frees it in any case. False if its instance had to stay. */
bool ksl_recording_close(struct ksl_recording *recording, struct ksl_error *error);
struct ksl_page_source *ksl_recording_source(struct ksl_recording *recording);
/* The trace_marker of its instance. */
const char *ksl_recording_marker_file(const struct ksl_recording *recording);
/* The calling thread's pid in events, or 0 if a pid namespace hides that. */
int ksl_recording_own_pid(void);
bool ksl_recording_switch(struct ksl_recording *recording, bool on, struct ksl_error *error);
/* Sleeps until a buffer should be read, the time is up, or `file` can be read; that may be -1. */
void ksl_recording_wait(struct ksl_recording *recording, int file, int timeout_ms);

/* ---- Starting KernelShark with the plugin, as `kslatency view` does ---- */

struct ksl_launch;

struct ksl_launch *ksl_launch_new(void);
void ksl_launch_free(struct ksl_launch *launch);
/*
 * Further traces are appended to the first. A pipe, or "-" for standard input, is copied to a file
 * that lasts as long as this process. It returns the open trace, for the caller to close.
 * A summary, or a watch's folder, must be the only one; the panel then opens its clips.
 */
struct ksl_trace *ksl_launch_add_trace(struct ksl_launch *launch, const char *path,
				       struct ksl_error *error);
bool ksl_launch_set_config(struct ksl_launch *launch, const char *path, struct ksl_error *error);
bool ksl_launch_set_kallsyms(struct ksl_launch *launch, const char *path, struct ksl_error *error);
bool ksl_launch_add_pair(struct ksl_launch *launch, const struct ksl_pair *pair);
/*
 * Makes the panel open on the worst selected sample of the traces. Call it once they are added.
 * `metrics` holds `count` names, at least one. ksl_selection_set_row() has no effect here.
 */
bool ksl_launch_select(struct ksl_launch *launch, const struct ksl_selection *selection,
		       const char *const *metrics, size_t count);
/*
 * Replaces this process with the `kernelshark` on the PATH, so it returns only on failure. It may
 * then have set KSLATENCY_CONFIG, _KALLSYMS, _PAIRS, _RUN and _SELECTION in the environment.
 */
void ksl_launch_exec(const struct ksl_launch *launch, struct ksl_error *error);
/* The shell command that opens the trace at `path` on this sample, for the caller to free. */
char *ksl_view_command(const char *path, const struct ksl_sample *sample);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
