// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/folders.h"

#include "readers/ctf/protocol.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A relay daemon's HOST/SESSION/archives/CHUNK/ust/uid/0/64-bit is this deep. */
#define MAX_DEPTH 8
#define MAX_ENTRIES 200000

static bool is_metadata(const char *path)
{
	const char *slash = strrchr(path, '/');

	return strcmp(slash ? slash + 1 : path, "metadata") == 0;
}

static bool find_root(struct ksl_ctf_folders *folders, const char *path, bool is_folder,
		      struct ksl_error *error)
{
	char *file = is_folder || is_metadata(path) ? strdup(path) : realpath(path, NULL);
	bool has_folder = is_folder || (file && is_metadata(file));

	if (file && has_folder)
		folders->root = realpath(is_folder ? file : dirname(file), NULL);
	free(file);
	if (!has_folder)
		return KSL_FAIL(error, "this is only one part of a CTF trace; name its folder");
	return folders->root || KSL_FAIL(error, "%s", strerror(errno));
}

static bool has_beside(const FTSENT *file, const char *before, const char *name, const char *after)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%.*s%s%s%s", file->fts_pathlen - file->fts_namelen,
		 file->fts_path, before, name, after);
	return access(path, F_OK) == 0;
}

/* libbabeltrace2 passes over empty files, and is never shown a folder without metadata. */
static bool note_missing_parts(struct ksl_ctf_folders *folders, const FTSENT *file)
{
	const char *name = file->fts_path + strlen(folders->root);

	name += *name == '/';
	if (file->fts_name[0] == '.')
		return true;
	if (has_beside(file, "", "metadata", ""))
		return file->fts_statp->st_size || ksl_ctf_cpu_in_name(file->fts_name) < 0 ||
		       has_beside(file, "index/", file->fts_name, ".idx") ||
		       ksl_strings_adopt(&folders->empty_files, strdup(name));
	return file->fts_level < 2 || !ksl_ctf_is_stream(AT_FDCWD, file->fts_path) ||
	       ksl_strings_adopt(&folders->without_metadata,
				 strndup(name, strlen(name) - file->fts_namelen));
}

static bool note_file(struct ksl_ctf_folders *folders, const FTSENT *file)
{
	if (!is_metadata(file->fts_name)) {
		file->fts_parent->fts_number += file->fts_statp->st_size;
		return note_missing_parts(folders, file);
	}

	char *folder = ksl_strings_adopt(&folders->traces, strdup(file->fts_path));

	if (!folder)
		return false;
	*strrchr(folder, '/') = '\0';
	file->fts_parent->fts_pointer = folder;
	return true;
}

static bool visit(struct ksl_ctf_folders *folders, FTS *tree, FTSENT *entry, int depth,
		  struct ksl_error *error)
{
	switch (entry->fts_info) {
	case FTS_D:
		if (entry->fts_level > depth || (entry->fts_level && entry->fts_name[0] == '.'))
			fts_set(tree, entry, FTS_SKIP);
		return true;
	case FTS_DP:
		folders->bytes += entry->fts_pointer ? (uint64_t)entry->fts_number : 0;
		return true;
	case FTS_DNR:
		/* LTTng's kernel/ often belongs to root, and must not go missing in silence. */
		return entry->fts_level > depth ||
		       KSL_FAIL(error, "cannot read %s: %s", entry->fts_path,
				strerror(entry->fts_errno));
	case FTS_F:
		return note_file(folders, entry) || ksl_no_memory(error);
	default:
		return true;
	}
}

static bool search(struct ksl_ctf_folders *folders, int depth, struct ksl_error *error)
{
	FTS *tree = fts_open((char *[]){folders->root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
	bool good = tree || ksl_no_memory(error);
	size_t seen = 0;

	for (FTSENT *entry; good && (entry = fts_read(tree));) {
		good = visit(folders, tree, entry, depth, error);
		if (++seen > MAX_ENTRIES)
			good = KSL_FAIL(error,
					"more than %d files are in it; name the trace's own folder",
					MAX_ENTRIES);
	}
	if (tree)
		fts_close(tree);
	return good;
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

bool ksl_ctf_folders_find(struct ksl_ctf_folders *folders, const char *path, bool is_folder,
			  struct ksl_error *error)
{
	if (!find_root(folders, path, is_folder, error) || !search(folders, 0, error))
		return false;
	if (!folders->traces.count && !search(folders, MAX_DEPTH, error))
		return false;
	ksl_sort(folders->traces.items, folders->traces.count, sizeof(char *), by_name);
	return folders->traces.count ||
	       KSL_FAIL(
		       error,
		       "this directory holds no CTF trace: there is no metadata file in it, or up to %d folders below",
		       MAX_DEPTH);
}

void ksl_ctf_folders_release(struct ksl_ctf_folders *folders)
{
	ksl_strings_release(&folders->traces);
	ksl_strings_release(&folders->without_metadata);
	ksl_strings_release(&folders->empty_files);
	free(folders->root);
}
