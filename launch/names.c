// SPDX-License-Identifier: LGPL-2.1-only

/* The links and bookmarks that stand for a file, and how to find the file from them. */
#include "launch/names.h"
#include "libcore/base/text.h"
#include "readers/archive/members.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define OUR_SUFFIX ".trace"
#define BOOKMARK_SUFFIX ".kslatency-bookmark"

static bool ends_with(const char *text, const char *suffix)
{
	const char *dot = strrchr(text, '.');

	return dot && strcmp(dot, suffix) == 0;
}

static bool has_suffix(const char *path, const char *suffix)
{
	return suffix ? ends_with(path, suffix) : !ends_with(path, KSL_DAT_SUFFIX);
}

/* KernelShark splits an argument at `separators`, and mangles bad UTF-8. */
static bool is_clean(const char *path, const char *separators)
{
	char *printable = ksl_printable(ksl_text_of(path));
	bool clean = printable && strcmp(printable, path) == 0;

	free(printable);
	return clean && !strpbrk(path, separators);
}

static bool make_link(const char *target, const char *suffix, struct ksl_path *link,
		      struct ksl_error *error)
{
	const char *name = strrchr(target, '/') + 1;
	const char *added = suffix ? suffix : OUR_SUFFIX;

	if (!ksl_scratch_folder(P_tmpdir, link, error))
		return false;

	size_t length = strlen(link->text);

	snprintf(link->text + length, sizeof(link->text) - length, "/%.200s", name);
	for (char *at = link->text + length; *at; at++, length++) {
		if (!isgraph((unsigned char)*at) || *at == ',')
			*at = '_';
	}
	if (!has_suffix(link->text, suffix))
		snprintf(link->text + length, sizeof(link->text) - length, "%s", added);
	return symlink(target, link->text) == 0 ||
	       KSL_FAIL(error, "cannot make the link %s: %s", link->text, strerror(errno));
}

bool ksl_suitable_name(const char *path, const char *separators, const char *suffix,
		       struct ksl_path *name, struct ksl_error *error)
{
	struct ksl_path absolute, bookmark;

	if (*ksl_split_member(path, &absolute)) {
		if (!ksl_bookmark(path, &bookmark))
			return KSL_FAIL(
				error, "cannot write a bookmark for %s (see XDG_CACHE_HOME)", path);
		path = bookmark.text;
	}
	if (!realpath(path, absolute.text))
		return KSL_FAIL(error, "%s: %s", path, strerror(errno));
	if (!is_clean(absolute.text, separators) || !has_suffix(absolute.text, suffix))
		return make_link(absolute.text, suffix, name, error);
	*name = absolute;
	return true;
}

void ksl_make_folders(const char *path)
{
	struct ksl_path folder;

	for (size_t length = 1; length <= strlen(path); length++) {
		if (path[length] == '/' || !path[length]) {
			snprintf(folder.text, sizeof(folder.text), "%.*s", (int)length, path);
			mkdir(folder.text, S_IRWXU);
		}
	}
}

/* It is named after the inode, so a file has one bookmark however often it is opened. */
static bool place_bookmark(const struct stat *file, const char *member, struct ksl_path *bookmark)
{
	const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
	bool has_cache = cache && *cache == '/';

	if (!has_cache && !home)
		return false;
	snprintf(bookmark->text, sizeof(bookmark->text), "%.2048s%s/kslatency",
		 has_cache ? cache : home, has_cache ? "" : "/.cache");
	ksl_make_folders(bookmark->text);

	size_t length = strlen(bookmark->text);
	char of_member[NAME_MAX] = "";

	if (*member)
		snprintf(of_member, sizeof(of_member), "-%lx-%.100s",
			 crc32(0, (const Bytef *)member, (uInt)strlen(member)),
			 strrchr(member, '/') + 1);
	snprintf(bookmark->text + length, sizeof(bookmark->text) - length,
		 "/%jx-%jx%s" BOOKMARK_SUFFIX, (uintmax_t)file->st_dev, (uintmax_t)file->st_ino,
		 of_member);
	return true;
}

bool ksl_bookmark(const char *path, struct ksl_path *bookmark)
{
	struct ksl_path outer, absolute;
	const char *member = ksl_split_member(path, &outer);
	struct stat file;

	if (!realpath(outer.text, absolute.text) ||
	    !(*member || ends_with(absolute.text, KSL_DAT_SUFFIX)) ||
	    stat(outer.text, &file) != 0 || !place_bookmark(&file, member, bookmark))
		return false;

	int fd = open(bookmark->text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
	/* A session compares the bookmark's time to see whether the trace has changed. */
	const struct timespec times[] = {file.st_atim, file.st_mtim};
	bool written = fd >= 0 && dprintf(fd, "%s%s", absolute.text, member) > 0 &&
		       futimens(fd, times) == 0;

	if (fd >= 0)
		close(fd);
	return written;
}

struct ksl_path ksl_original_name(const char *path)
{
	struct ksl_path original = {""};
	bool found = false;

	if (ends_with(path, BOOKMARK_SUFFIX)) {
		int fd = open(path, O_RDONLY | O_CLOEXEC);

		if (fd >= 0) {
			found = read(fd, original.text, sizeof(original.text) - 1) > 0;
			close(fd);
		}
	} else if (fnmatch(P_tmpdir KSL_SCRATCH_PREFIX "*/*", path, FNM_PATHNAME) == 0) {
		found = realpath(path, original.text) != NULL;
	}
	if (!found)
		snprintf(original.text, sizeof(original.text), "%s", path);
	return original;
}
