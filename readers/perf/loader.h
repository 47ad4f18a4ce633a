/* SPDX-License-Identifier: LGPL-2.1-only */

/* Reads each CPU's pieces in turn and finds their samples. Other threads do so ahead. */
#ifndef KSL_PERF_LOADER_H
#define KSL_PERF_LOADER_H

#include "readers/perf/file.h"

/* The places are in `bytes`. */
struct ksl_perf_entry {
	int64_t time;
	uint16_t fields_at, fields_size, chain_at, chain_size;
};

/* A zeroed one is empty. */
struct ksl_perf_load {
	KSL_ARRAY(char) bytes;
	KSL_ARRAY(struct ksl_perf_entry) entries;
	const char *problem; /* NULL, or why it has no entries */
};

struct ksl_perf_loader;

/* NULL when memory runs out. */
struct ksl_perf_loader *ksl_perf_loader_new(const struct ksl_perf_file *file);
void ksl_perf_loader_seek(struct ksl_perf_loader *loader, size_t cpu, size_t piece);
/* Comes after any seeks. False when memory runs out. */
bool ksl_perf_loader_start(struct ksl_perf_loader *loader);
/* Exchanges `load`, whose memory is used again, for the CPU's next piece. There must be one. */
void ksl_perf_loader_next(struct ksl_perf_loader *loader, size_t cpu, struct ksl_perf_load *load);
void ksl_perf_loader_free(struct ksl_perf_loader *loader);
void ksl_perf_load_release(struct ksl_perf_load *load);

#endif
