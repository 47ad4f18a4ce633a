/* SPDX-License-Identifier: LGPL-2.1-only */

/* Plays a trace.dat to a watch as a kernel would: a CPU gives only what it has recorded by now. */
#ifndef KSL_TEST_REPLAY_H
#define KSL_TEST_REPLAY_H

#include "readers/tracedat/page-writer.h"
#include "tests/cli/shell.h"
#include "watch/page-source.h"

#define MS INT64_C(1000000)
#define MOST_CPUS 16

struct replay {
	struct ksl_page_source source;
	struct ksl_watch_settings settings;
	struct ksl_watch *watch;
	struct ksl_error error;
	int64_t now;
	int stalled_cpu; /* it gives no pages; or KSL_NO_CPU */
	bool fails_to_read;

	struct ksl_options *options;
	struct ksl_selection *selection;
	struct ksl_trace *trace;
	struct ksl_cursor *cursor;
	const struct ksl_event *next;
	struct ksl_page_writer cpus[MOST_CPUS];
	size_t bytes_read[MOST_CPUS];
	struct ksl_label folder;
	struct ksl_buffer header, news; /* a line for each new worst */
};

/* It keeps 3 clips in a new folder. `metric` may be NULL. The settings can still be changed. */
struct replay *replay_new(const char *path, const char *metric);
void replay_free(struct replay *replay);
/* Steps until `time`, or until no event is left. False once the watch fails. */
bool replay_until(struct replay *replay, int64_t time, int64_t step);
/* Plays the rest and finishes, which must succeed. */
void replay_all(struct replay *replay, int64_t step);

/* The folder has these clips, each of its length in ms, and a summary that lists them; no more. */
void assert_clips(const struct replay *replay, const char *lengths);
/* What `kslatency explain` says of the sample in its clip. */
const char *sentence_in_clip(const struct replay *replay, size_t index);

#endif
