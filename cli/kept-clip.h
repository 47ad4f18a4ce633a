/* SPDX-License-Identifier: LGPL-2.1-only */

/* A watch's clip is about the sample that it was kept for, and its folder about the worst. */
#ifndef KSL_CLI_KEPT_CLIP_H
#define KSL_CLI_KEPT_CLIP_H

#include "cli/command.h"

#include <limits.h>

struct kept_clip {
	char path[PATH_MAX];
	struct ksl_label metric, pid;
	char *pair; /* NULL for a built-in metric */
};

/* False unless `path` is a clip that the summary beside it lists. */
bool kept_clip_find(const char *path, struct kept_clip *kept);
bool kept_clip_find_worst(const char *folder, struct kept_clip *kept);
/* For one that was found. */
void kept_clip_release(struct kept_clip *kept);

/* Fails if the runs hold both a watch and one of its clips, which would count samples twice. */
bool kept_clips_check_apart(const char *const *paths, size_t count, struct ksl_error *error);

#endif
