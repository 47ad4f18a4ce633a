/* SPDX-License-Identifier: LGPL-2.1-only */

/* A watch's clip is about the sample that it was kept for, and its folder about the worst. */
#ifndef KSL_CLI_KEPT_CLIP_H
#define KSL_CLI_KEPT_CLIP_H

#include "cli/command.h"

#include <limits.h>

struct kept_clip {
	char path[PATH_MAX];
	struct ksl_label metric, pid;
};

/* False unless `path` is a watch's folder, or a clip that the summary beside it lists. */
bool kept_clip_find(const char *path, struct kept_clip *kept);

#endif
