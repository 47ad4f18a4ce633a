/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Scripted traces. Events are separated by ";" or a newline, and each one is
 *
 *   TIME [cCPU] [(PID)] [<FLAGS>] EVENT [FIELD=VALUE]...
 *
 * Without a pid it happens in the task last switched in on its CPU. An event's first line declares
 * its fields: numbers, or texts if the value is none (quoted with ' if it has spaces). Short forms:
 *
 *   in PID, out PID STATE          a switch from idle, or to it. STATE is letters or a number
 *   switch PID STATE PID           from one task to another
 *   waking PID, wakeup PID, new PID
 *   lost                           events were lost before this CPU's next one
 *
 * Task 7 is called t7, and has priority 120 unless it is written as 7:19.
 */
#ifndef KSL_SCRIPT_H
#define KSL_SCRIPT_H

#include "tests/support/testing.h"

struct ksl_trace *script_trace(const char *script);

/* These keep their result until the next call of either. */
const struct ksl_analysis *analyse_script(const char *script);
const struct ksl_analysis *analyse_trace(struct ksl_trace *trace,
					 const struct ksl_options *options);
struct ksl_trace *open_trace(const char *path);

const struct ksl_series *series_of(const struct ksl_analysis *analysis, const char *metric);
/* "ROW=DURATION ..." in the order of their ends. The text lasts until the next call. */
const char *samples_of(const struct ksl_analysis *analysis, const char *metric);
const char *open_waits_of(const struct ksl_analysis *analysis, const char *metric);
uint64_t drops_of(const struct ksl_analysis *analysis, const char *metric, const char *reason);

#define assert_samples(analysis, metric, expected)                                                 \
	assert_string_equal(samples_of(analysis, metric), expected)

/* Every metric's report, and the explanation of its worst sample. The caller frees it. */
char *describe_analysis(const struct ksl_analysis *analysis);

#endif
