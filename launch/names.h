/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * How a file reaches KernelShark, for `kslatency view` and for the File menu. KernelShark gives
 * every *.dat to its own reader and any other name to input plugins, so the name decides who reads
 * it.
 *
 * A file whose name does not suit is passed as a symbolic link, in a folder that is removed when
 * KernelShark ends. A session cannot use that link: KernelShark saves the path that it leads to.
 * Nor will a hard link do, which cannot cross file systems and would keep a deleted trace's space.
 * So a *.dat that needs our reader is saved as a bookmark: a small file that holds the path.
 * So is a member of an archive, since KernelShark takes only a file that exists.
 */
#ifndef KSL_LAUNCH_NAMES_H
#define KSL_LAUNCH_NAMES_H

#include "readers/scratch.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KSL_DAT_SUFFIX ".dat"

/* ---- reader-choice.c ---- */

/*
 * The name under which KernelShark gives the trace to its own reader if that can take it, and
 * otherwise to ours. It has none of the `separators`.
 */
bool ksl_name_for_kernelshark(struct ksl_trace *trace, const char *separators,
			      struct ksl_path *name, struct ksl_error *error);

/* ---- names.c ---- */

/*
 * The file's absolute path if that suits KernelShark, or else a link in a scratch folder. It ends
 * in `suffix`; for NULL, in anything but KSL_DAT_SUFFIX.
 */
bool ksl_suitable_name(const char *path, const char *separators, const char *suffix,
		       struct ksl_path *name, struct ksl_error *error);
/* Writes a bookmark if the file is a *.dat or a member. False if it wrote none. */
bool ksl_bookmark(const char *path, struct ksl_path *bookmark);
/* The file that one of our links or bookmarks stands for. Any other path stands for itself. */
struct ksl_path ksl_original_name(const char *path);
/* As mkdir -p. */
void ksl_make_folders(const char *path);

#ifdef __cplusplus
}
#endif

#endif
