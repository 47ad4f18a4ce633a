// SPDX-License-Identifier: LGPL-2.1-only
#include "watch/folder.h"

#include "libcore/base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct ksl_folder {
	const char *path;
	bool sets_owner;
	uid_t uid;
	gid_t gid;
	int parent, fd;
	bool is_made;
	const char *name; /* in its parent */
	char parts[];	  /* of the path */
};

static bool cannot_use(const struct ksl_folder *folder, struct ksl_error *error)
{
	return KSL_FAIL(error, "cannot use the folder %s: %s", folder->path, strerror(errno));
}

/* Root could be led anywhere by what another user has put in its way. */
static bool is_trusted(const struct ksl_folder *folder, const struct stat *status)
{
	return geteuid() != 0 || status->st_uid == 0 ||
	       (folder->sets_owner && status->st_uid == folder->uid);
}

/* Opens a folder in the parent, or gives -1. */
static int open_part(const struct ksl_folder *folder, const char *name, int mode,
		     struct ksl_error *error)
{
	struct stat status;
	bool is_link = fstatat(folder->parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
		       S_ISLNK(status.st_mode);

	if (is_link && !is_trusted(folder, &status)) {
		ksl_error_set(error, "cannot use the folder %s: '%s' is another user's link",
			      folder->path, name);
		return -1;
	}

	int fd = openat(folder->parent, name,
			mode | O_DIRECTORY | O_CLOEXEC | (is_link ? 0 : O_NOFOLLOW));

	if (fd < 0)
		cannot_use(folder, error);
	return fd;
}

static bool open_parent(struct ksl_folder *folder, struct ksl_error *error)
{
	char *rest = NULL;

	folder->parent = open(*folder->path == '/' ? "/" : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (folder->parent < 0)
		return cannot_use(folder, error);
	folder->name = strtok_r(folder->parts, "/", &rest);
	if (!folder->name)
		return KSL_FAIL(error, "'%s' is no name for a new folder", folder->path);
	for (const char *next; (next = strtok_r(NULL, "/", &rest)); folder->name = next) {
		int inner = open_part(folder, folder->name, O_PATH, error);

		if (inner < 0)
			return false;
		close(folder->parent);
		folder->parent = inner;
	}
	return true;
}

static bool check_empty(const struct ksl_folder *folder, struct ksl_error *error)
{
	struct dirent **entries;
	int count = scandirat(folder->fd, ".", &entries, NULL, NULL);
	bool is_empty = true;

	if (count < 0)
		return cannot_use(folder, error);
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		is_empty &=
			!strcmp(name, ".") || !strcmp(name, "..") || !strcmp(name, "lost+found");
		free(entries[i]);
	}
	free(entries);
	return is_empty ||
	       KSL_FAIL(error, "%s is not empty, and nothing is overwritten; name a new folder",
			folder->path);
}

static bool give_to_owner(const struct ksl_folder *folder, int fd)
{
	/* Some file systems, such as FAT, have no owners. */
	return !folder->sets_owner || fchown(fd, folder->uid, folder->gid) == 0 || errno == EPERM;
}

static bool take_folder(struct ksl_folder *folder, struct ksl_error *error)
{
	struct stat status;

	folder->is_made = mkdirat(folder->parent, folder->name, S_IRWXU) == 0;
	if (!folder->is_made && errno != EEXIST)
		return cannot_use(folder, error);
	folder->fd = open_part(folder, folder->name, O_RDONLY, error);
	if (folder->fd < 0)
		return false;
	if (fstat(folder->fd, &status) != 0)
		return cannot_use(folder, error);
	if (!folder->is_made && !is_trusted(folder, &status))
		return KSL_FAIL(error, "%s belongs to another user; name a new folder",
				folder->path);
	if (flock(folder->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
		return KSL_FAIL(error, "another watch is writing to %s", folder->path);
	return check_empty(folder, error) &&
	       (!folder->is_made || give_to_owner(folder, folder->fd) || cannot_use(folder, error));
}

struct ksl_folder *ksl_folder_open(const struct ksl_watch_settings *settings,
				   struct ksl_error *error)
{
	size_t size = strlen(settings->folder) + 1;
	struct ksl_folder *folder = malloc(sizeof(*folder) + size);

	if (!folder) {
		ksl_no_memory(error);
		return NULL;
	}
	*folder = (struct ksl_folder){.path = settings->folder,
				      .sets_owner = settings->sets_owner,
				      .uid = settings->uid,
				      .gid = settings->gid,
				      .fd = -1};
	memcpy(folder->parts, settings->folder, size);
	if (open_parent(folder, error) && take_folder(folder, error))
		return folder;
	ksl_folder_close(folder);
	return NULL;
}

void ksl_folder_close(struct ksl_folder *folder)
{
	if (!folder)
		return;
	if (folder->is_made)
		unlinkat(folder->parent, folder->name, AT_REMOVEDIR);
	if (folder->fd >= 0)
		close(folder->fd);
	if (folder->parent >= 0)
		close(folder->parent);
	free(folder);
}

static bool cannot_write(const struct ksl_folder *folder, struct ksl_error *error)
{
	return KSL_FAIL(error, "cannot write to %s: %s; what was caught before is still there",
			folder->path, strerror(errno));
}

FILE *ksl_folder_create(struct ksl_folder *folder, const char *name, struct ksl_error *error)
{
	int fd = openat(folder->fd, name, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC,
			S_IRUSR | S_IWUSR);
	FILE *stream = fd >= 0 && give_to_owner(folder, fd) ? fdopen(fd, "w") : NULL;

	if (!stream)
		cannot_write(folder, error);
	if (!stream && fd >= 0) {
		close(fd);
		ksl_folder_remove(folder, name);
	}
	return stream;
}

/* It does not wait for the disk: the disk may be what hangs, and events would be lost meanwhile. */
bool ksl_folder_end_file(struct ksl_folder *folder, const char *name, FILE *stream, bool is_whole,
			 struct ksl_error *error)
{
	if (fflush(stream) != 0 || ferror(stream))
		is_whole = cannot_write(folder, error);
	if (fclose(stream) != 0 && is_whole)
		is_whole = cannot_write(folder, error);
	if (!is_whole)
		ksl_folder_remove(folder, name);
	return is_whole;
}

bool ksl_folder_rename(struct ksl_folder *folder, const char *from, const char *to,
		       struct ksl_error *error)
{
	return renameat(folder->fd, from, folder->fd, to) == 0 || cannot_write(folder, error);
}

void ksl_folder_remove(struct ksl_folder *folder, const char *name)
{
	unlinkat(folder->fd, name, 0);
}
