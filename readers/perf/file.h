/* SPDX-License-Identifier: LGPL-2.1-only */

/* An open perf.data. */
#ifndef KSL_PERF_FILE_H
#define KSL_PERF_FILE_H

#include "readers/perf/attrs.h"
#include "readers/perf/auxtrace.h"
#include "readers/perf/chains.h"
#include "readers/perf/index.h"
#include "readers/perf/kernel.h"
#include "readers/tracepoint/symbols.h"

#include <stdio.h>

struct ksl_perf_file {
	struct ksl_trace *trace;
	int fd;
	uint64_t size;
	bool swap;
	uint64_t data_start, data_end;
	int present_cpus, online_cpus; /* or 0 */
	bool is_pipe, is_unfinished, has_other_files;
	const char *data_problem; /* NULL, or why the records end early */

	struct ksl_perf_attrs attrs;
	struct ksl_tracepoints points;
	bool has_formats;
	const char *format_problem;
	struct ksl_perf_kernel kernel;
	struct ksl_symbols symbols;
	struct ksl_perf_chains chains;
	struct ksl_perf_auxtrace auxtrace;

	struct ksl_storage *storage; /* for what grows with the file */
	struct ksl_perf_index index;
	FILE *unpacked; /* the samples that were compressed, or NULL */
};

/* header.c */
bool ksl_perf_read_header(struct ksl_perf_file *file, struct ksl_error *error);
/* These two take what file mode has in sections, and pipe mode in records. */
void ksl_perf_read_feature(struct ksl_perf_file *file, uint64_t feature, struct ksl_scan *scan);
void ksl_perf_read_formats(struct ksl_perf_file *file, struct ksl_scan *scan);

/* first-pass.c: goes through all records once, to fill in the index and the rest. */
bool ksl_perf_index_records(struct ksl_perf_file *file, struct ksl_error *error);

/* coverage.c: finds what the recording left out by its settings. */
void ksl_perf_check_coverage(struct ksl_perf_file *file);

/* kallsyms.c: symbols from the file that the user names, or from wherever one is found. */
bool ksl_perf_load_kallsyms(struct ksl_trace *trace, const char *path, struct ksl_error *error);
void ksl_perf_find_kallsyms(struct ksl_perf_file *file);

/* kallsyms-fit.c. `is_same_build` says that a build id vouches for the symbols. */
bool ksl_perf_fit_symbols(struct ksl_perf_file *file, struct ksl_symbols *symbols,
			  bool is_same_build, struct ksl_error *error);

#define KSL_OTHER_KERNEL "it is not a whole list of the recorded kernel's symbols: "

/* kallsyms-check.c. `callbacks` is set to the number of different ones that the symbols name. */
bool ksl_perf_check_addresses(struct ksl_trace *trace, const struct ksl_symbols *symbols,
			      bool is_same_build, size_t *callbacks, struct ksl_error *error);

/* walk.c */
void *ksl_perf_walk_begin(struct ksl_trace *trace, struct ksl_cursor *cursor,
			  struct ksl_error *error);
double ksl_perf_walk_progress(const void *state);
void ksl_perf_walk_end(void *state);

#endif
