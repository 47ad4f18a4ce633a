// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/kept-clip.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CLIP_PREFIX "worst-"
#define SUMMARY "summary.json"

static bool is_builtin(const char *metric)
{
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		if (strcmp(ksl_builtin_metric(i)->name, metric) == 0)
			return true;
	}
	return false;
}

static bool find_pair(struct ksl_trace *summary, const char *metric, struct kept_clip *kept)
{
	struct ksl_analysis *run = ksl_analyse(summary, NULL, NULL);
	const struct ksl_series *series = run ? ksl_analysis_find_series(run, metric, NULL) : NULL;

	if (series &&
	    asprintf(&kept->pair, "%s: %s", metric, ksl_series_metric(series)->summary) < 0)
		kept->pair = NULL;
	ksl_analysis_free(run);
	return kept->pair != NULL;
}

/* `name` is NULL for the worst. */
static bool find_in(const char *folder, const char *name, struct kept_clip *kept)
{
	struct stat status;

	*kept = (struct kept_clip){0};
	if (snprintf(kept->path, sizeof(kept->path), "%s/" SUMMARY, folder) >= PATH_MAX ||
	    stat(kept->path, &status) != 0 || !S_ISREG(status.st_mode))
		return false;

	struct ksl_trace *summary = ksl_trace_open(kept->path, NULL);
	const struct ksl_caught *clip = NULL;
	size_t count = summary ? ksl_trace_caught(summary, &clip) : 0;

	for (; count && name && strcmp(clip->file, name) != 0; count--)
		clip++;

	bool found =
		count && !strchr(clip->file, '/') &&
		snprintf(kept->path, sizeof(kept->path), "%s/%s", folder, clip->file) < PATH_MAX &&
		(is_builtin(clip->metric) || find_pair(summary, clip->metric, kept));

	if (found) {
		snprintf(kept->metric.text, sizeof(kept->metric.text), "%s", clip->metric);
		if (clip->pid != KSL_NO_PID)
			snprintf(kept->pid.text, sizeof(kept->pid.text), "%d", clip->pid);
	}
	ksl_trace_close(summary);
	return found;
}

/* Its last part. The rest goes to `folder`. */
static const char *split_path(const char *path, char folder[PATH_MAX])
{
	const char *slash = strrchr(path, '/');

	snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash - path) : 1, slash ? path : ".");
	return slash ? slash + 1 : path;
}

static bool is_named_as_clip(const char *name)
{
	return strncmp(name, CLIP_PREFIX, strlen(CLIP_PREFIX)) == 0;
}

bool kept_clip_find(const char *path, struct kept_clip *kept)
{
	char folder[PATH_MAX];
	const char *name = split_path(path, folder);

	return is_named_as_clip(name) && find_in(folder, name, kept);
}

bool kept_clip_find_worst(const char *folder, struct kept_clip *kept)
{
	return find_in(folder, NULL, kept);
}

void kept_clip_release(struct kept_clip *kept)
{
	free(kept->pair);
}

/* Whether `path` is that folder, or the summary in it. */
static bool names_watch(const char *path, const struct stat *watch)
{
	char folder[PATH_MAX];
	struct stat status;

	return stat(strcmp(split_path(path, folder), SUMMARY) == 0 ? folder : path, &status) == 0 &&
	       status.st_dev == watch->st_dev && status.st_ino == watch->st_ino;
}

bool kept_clips_check_apart(const char *const *paths, size_t count, struct ksl_error *error)
{
	for (size_t i = 0; i < count; i++) {
		char folder[PATH_MAX];
		struct stat watch;

		if (!is_named_as_clip(split_path(paths[i], folder)) || stat(folder, &watch) != 0)
			continue;
		for (size_t other = 0; other < count; other++) {
			if (names_watch(paths[other], &watch))
				return KSL_FAIL(
					error,
					"%s is a clip, whose samples %s counts already; name only the watch's folder",
					paths[i], paths[other]);
		}
	}
	return true;
}
