/* SPDX-License-Identifier: LGPL-2.1-only */

/* An open Perfetto trace. Opening reads all of it once, and lists its bundles. */
#ifndef KSL_PF_FILE_H
#define KSL_PF_FILE_H

#include "readers/perfetto/types.h"
#include "readers/reader.h"

/* Where a bundle with events lies, and what is known of it. */
struct ksl_pf_entry {
	uint64_t offset;
	struct ksl_range span;
	struct ksl_range gap; /* before it, if `follows_gap` */
	uint32_t size;
	uint32_t sequence, pass, symbol_table;
	int16_t cpu;
	bool is_unpacked; /* it lies in the temporary file */
	bool follows_gap;
	bool is_left_out;
};

struct ksl_pf_file {
	struct ksl_trace *trace;
	int fd;
	FILE *unpacked; /* the bundles of compressed packets, or NULL */
	struct ksl_pf_types types;
	struct ksl_pf_symbols symbols;
	uint64_t bundle_bytes;
	KSL_ARRAY(struct ksl_gap) last_gaps; /* those that no event ends */

	struct ksl_storage *storage;		/* for the symbols and what follows */
	KSL_ARRAY(struct ksl_pf_entry) entries; /* by CPU, and then by their first time */
	KSL_ARRAY(int64_t) pass_ends;		/* the time of each pass's last event */
};

/* index.c */
bool ksl_pf_read_index(struct ksl_pf_file *file, const struct ksl_input *input,
		       struct ksl_error *error);

/* machine.c */
void ksl_pf_read_system(struct ksl_trace *trace, struct ksl_text system_info);
bool ksl_pf_read_names(struct ksl_trace *trace, struct ksl_text process_tree);
/* Every bit that some switch of the bundle has in its prev_state. */
uint64_t ksl_pf_state_bits(const struct ksl_pf_bundle *bundle);
void ksl_pf_set_states(struct ksl_trace *trace, uint64_t state_bits);

/* walk.c */
void *ksl_pf_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error);
double ksl_pf_progress(const void *state);
void ksl_pf_end(void *state);

#endif
