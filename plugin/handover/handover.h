/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * How a file reaches KernelShark, for `kslatency view` and for the File menu. KernelShark gives
 * every *.dat to its own reader and any other name to input plugins, so the name decides who reads
 * it.
 */
#ifndef KSL_HANDOVER_H
#define KSL_HANDOVER_H

#include "readers/scratch.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KSL_HOST_SUFFIX ".dat"

/* ---- choose.c ---- */

/* Reads all events, or only the first. Fails if there is nothing to show. `damaged` may be NULL. */
bool ksl_survey(struct ksl_trace *trace, bool whole, bool *damaged, struct ksl_error *error);
/*
 * The name under which KernelShark gives the trace to its own reader if that can take it, and
 * otherwise to ours. It has none of the `separators`.
 */
bool ksl_hand_over(struct ksl_trace *trace, const char *separators, struct ksl_path *name,
		   struct ksl_error *error);

/* ---- links.c ---- */

/*
 * The file's absolute path if that suits KernelShark, or else a link in a scratch folder. It ends
 * in `suffix`; for NULL, in anything but KSL_HOST_SUFFIX.
 */
bool ksl_suitable_name(const char *path, const char *separators, const char *suffix,
		       struct ksl_path *name, struct ksl_error *error);
/*
 * A session saves where a link leads, and would give a *.dat to KernelShark's reader after all. For
 * such a file this writes a bookmark, which lasts and holds the path. False if it wrote none.
 */
bool ksl_bookmark(const char *path, struct ksl_path *bookmark);
/* The file that one of our links or bookmarks stands for. Any other path stands for itself. */
struct ksl_path ksl_original_name(const char *path);
/* As mkdir -p. */
void ksl_make_folders(const char *path);

#ifdef __cplusplus
}
#endif

#endif
