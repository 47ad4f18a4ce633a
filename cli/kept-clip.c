/* SPDX-License-Identifier: LGPL-2.1-only */
#include "cli/kept-clip.h"

#include <string.h>
#include <sys/stat.h>

#define CLIP_PREFIX "worst-"

/* A pair would need its definition too. */
static bool is_builtin(const char *metric)
{
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (strcmp(ksl_builtin_metric(i)->name, metric) == 0)
			return true;
	}
	return false;
}

/* `name` is NULL for the worst. */
static bool find_in(const char *folder, const char *name, struct kept_clip *kept)
{
	struct stat status;

	if (snprintf(kept->path, sizeof(kept->path), "%s/summary.json", folder) >= PATH_MAX ||
	    stat(kept->path, &status) != 0 || !S_ISREG(status.st_mode))
		return false;

	struct ksl_trace *summary = ksl_trace_open(kept->path, NULL);
	const struct ksl_caught *clip = NULL;
	size_t count = summary ? ksl_trace_caught(summary, &clip) : 0;

	for (; count && name && strcmp(clip->file, name) != 0; count--)
		clip++;

	bool found =
		count && !strchr(clip->file, '/') && is_builtin(clip->metric) &&
		snprintf(kept->path, sizeof(kept->path), "%s/%s", folder, clip->file) < PATH_MAX;

	if (found) {
		snprintf(kept->metric.text, sizeof(kept->metric.text), "%s", clip->metric);
		kept->pid = (struct ksl_label){""};
		if (clip->pid != KSL_NO_PID)
			snprintf(kept->pid.text, sizeof(kept->pid.text), "%d", clip->pid);
	}
	ksl_trace_close(summary);
	return found;
}

bool kept_clip_find(const char *path, struct kept_clip *kept)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	char folder[PATH_MAX] = ".";

	if (find_in(path, NULL, kept))
		return true;
	if (slash)
		snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
	return strncmp(name, CLIP_PREFIX, strlen(CLIP_PREFIX)) == 0 && find_in(folder, name, kept);
}
