/* SPDX-License-Identifier: LGPL-2.1-only */

/* Places for temporary files. */
#ifndef KSL_SCRATCH_H
#define KSL_SCRATCH_H

#include <kslatency.h>

#include <limits.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KSL_SCRATCH_PREFIX "/kslatency-"

struct ksl_path {
	char text[PATH_MAX];
};

/* A private folder that is removed once this process, or the program that replaces it, ends. */
bool ksl_scratch_folder(const char *parent, struct ksl_path *folder, struct ksl_error *error);
/* As rm -rf. */
void ksl_remove_tree(const char *path);

#ifdef __cplusplus
}
#endif

#endif
