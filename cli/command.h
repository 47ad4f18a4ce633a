/* SPDX-License-Identifier: LGPL-2.1-only */

/* The commands, and what a command line asks of one. */
#ifndef KSL_CLI_COMMAND_H
#define KSL_CLI_COMMAND_H

#include "libcore/base/array.h"
#include "libcore/base/error.h"
#include "libcore/base/string-list.h"

enum status { STATUS_DONE = 0, STATUS_BROKEN = 1, STATUS_BAD_INPUT = 2 };

enum budget_use { BUDGETS_IGNORED, BUDGETS_TOO, BUDGETS_ALONE };

/* A command takes whole groups of options. */
enum option_group {
	OPTIONS_GENERAL = 1 << 0,
	OPTIONS_SUBJECT = 1 << 1,
	OPTIONS_TABLE = 1 << 2,
	OPTIONS_OUTPUT = 1 << 3,
	OPTIONS_CONFIG = 1 << 4,
	OPTIONS_TOP = 1 << 5,
	OPTIONS_BLAME = 1 << 6,
	OPTIONS_BUDGETS = 1 << 7,
	OPTIONS_RAW = 1 << 8,
	OPTIONS_CLIP = 1 << 9,
	OPTIONS_ARCH = 1 << 10,
	OPTIONS_WATCH = 1 << 11,
	OPTIONS_KEEP = 1 << 12,
	OPTIONS_FOLDER = 1 << 13,
	OPTIONS_SIDES = 1 << 14,
	OPTIONS_RANGE = 1 << 15,
	OPTIONS_TICKS = 1 << 16,
	OPTIONS_SYMBOLS = 1 << 17,
	OPTIONS_SAMPLES = OPTIONS_SUBJECT | OPTIONS_RANGE,
	OPTIONS_SELECTION = OPTIONS_SAMPLES | OPTIONS_ARCH | OPTIONS_TICKS,
	OPTIONS_PAIRS = OPTIONS_CONFIG | OPTIONS_SYMBOLS,
};

struct request {
	const char *const *traces; /* ends in NULL */
	size_t trace_count;
	size_t baseline_count;		  /* how many of the traces, from the first, are before */
	KSL_ARRAY(const char *) operands; /* which `traces` points into */
	enum { NO_SIDE, BEFORE, AFTER } side; /* of the operands that follow */
	bool help, version;

	struct ksl_strings metrics;
	bool selects; /* any option of OPTIONS_SAMPLES was given */
	bool selects_tasks;
	struct ksl_selection *selection; /* without its range, which needs the trace's unit */
	const char *from, *to;

	KSL_ARRAY(const char *) pairs;
	const char *config;
	const char *kallsyms;
	const char *arch;
	uint64_t tick_rate; /* in Hz, or 0 */

	enum ksl_grouping grouping;
	const char *row_title; /* what --by said, if that is no grouping of all metrics */
	enum ksl_order order;
	size_t top;
	bool top_given;
	bool histogram;
	const char *above, *margin;
	bool span;

	KSL_ARRAY(const char *) budgets;
	enum budget_use budget_use;
	bool allow_gaps;
	bool keep_history;
	bool splits_time; /* the output needs the metrics of the time split, whatever --metric says
			   */

	enum ksl_format format;
	bool format_given;
	bool raw;
	const char *output;

	size_t keep;	    /* clips, or 0 */
	int64_t watch_time; /* in nanoseconds, or 0 */
	const char *user;
	KSL_ARRAY(const char *) events;
	size_t buffer_size;
};

struct command {
	const char *name;
	const char *operands;
	size_t min_traces, max_traces;
	bool runs_program;    /* its operands are a command line, so they end our options */
	unsigned int options; /* enum option_group */
	const char *summary;
	const char *details;
	const char *const *examples; /* the arguments after the name; ends in NULL */
	/* Sets the error if it gives STATUS_BAD_INPUT. */
	enum status (*run)(const struct request *request, struct ksl_error *error);
};

extern const struct command view_command, report_command, explain_command, compare_command,
	check_command, events_command, info_command, clip_command, watch_command;
extern const struct command *const commands[]; /* ends in NULL */

#endif
