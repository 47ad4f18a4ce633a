// SPDX-License-Identifier: LGPL-2.1-only

/* The text goes to a file without a name, which vanishes however the program ends. */
#include "libcore/report/output.h"

#include "libcore/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define MAX_LINKS 40 /* as in the kernel */
#define SEND_AT_ONCE (1 << 30)

struct ksl_output {
	FILE *stream;
	char *path;
	int folder; /* that holds `name`; -1 if the stream leads straight to the path */
	char name[PATH_MAX];
	mode_t mode;
	bool replaces;
	struct stat old;
};

static bool is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_input(const struct stat *file, const char *const *inputs)
{
	struct stat input;

	for (; inputs && *inputs; inputs++) {
		if (stat(*inputs, &input) == 0 && is_same(&input, file))
			return true;
		if (strcmp(*inputs, "-") == 0 && fstat(STDIN_FILENO, &input) == 0 &&
		    S_ISREG(input.st_mode) && is_same(&input, file))
			return true;
	}
	return false;
}

static void leave_folder(struct ksl_output *output)
{
	if (output->folder >= 0)
		close(output->folder);
	output->folder = -1;
}

/* Moves to the folder and the name in `path`, which counts from the present folder. */
static bool enter(struct ksl_output *output, char *path)
{
	const char *slash = strrchr(path, '/');

	snprintf(output->name, sizeof(output->name), "%s", slash ? slash + 1 : path);
	if (!*output->name) {
		errno = ENOENT;
		return false;
	}
	int folder = openat(output->folder < 0 ? AT_FDCWD : output->folder, dirname(path),
			    O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (folder < 0)
		return false;
	leave_folder(output);
	output->folder = folder;
	return true;
}

/* Finds the folder and the name behind any symbolic links, even where no file is there yet. */
static bool follow_links(struct ksl_output *output)
{
	char path[PATH_MAX];
	struct statfs system;

	snprintf(path, sizeof(path), "%s", output->path);
	for (int links = 0; links <= MAX_LINKS; links++) {
		if (!enter(output, path) || fstatfs(output->folder, &system) != 0)
			return false;
		/* A link such as /dev/stdout means an open file, which may be appended to. */
		if (system.f_type == PROC_SUPER_MAGIC) {
			leave_folder(output);
			return true;
		}
		ssize_t length = readlinkat(output->folder, output->name, path, sizeof(path) - 1);

		if (length < 0)
			return errno == EINVAL || errno == ENOENT;
		path[length] = '\0';
	}
	errno = ELOOP;
	return false;
}

static struct ksl_label temporary_name(void)
{
	struct ksl_label name;

	snprintf(name.text, sizeof(name.text), ".kslatency-%08x%08x", arc4random(), arc4random());
	return name;
}

static int create(const struct ksl_output *output, const char *name)
{
	return openat(output->folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, output->mode);
}

static int create_nameless(const struct ksl_output *output)
{
	int file = openat(output->folder, ".", O_RDWR | O_TMPFILE | O_CLOEXEC, output->mode);

	if (file >= 0 || errno != EOPNOTSUPP)
		return file;
	/* NFS and FAT, among others, have no O_TMPFILE. */
	struct ksl_label name = temporary_name();

	file = create(output, name.text);
	if (file >= 0)
		unlinkat(output->folder, name.text, 0);
	return file;
}

static bool open_stream(struct ksl_output *output)
{
	if (output->replaces ? access(output->path, W_OK) != 0 : errno != ENOENT)
		return false;
	if ((!output->replaces || S_ISREG(output->old.st_mode)) && !follow_links(output))
		return false;
	output->mode = output->replaces ? output->old.st_mode & ACCESSPERMS : DEFFILEMODE;
	int file = output->folder < 0 ? open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC)
				      : create_nameless(output);

	if (file < 0)
		return false;
	output->stream = fdopen(file, "w");
	if (!output->stream)
		close(file);
	return output->stream != NULL;
}

struct ksl_output *ksl_output_open_unless(const char *path, const char *const *inputs,
					  bool (*is_trace)(const char *path),
					  struct ksl_error *error)
{
	struct ksl_output *output = calloc(1, sizeof(*output));

	if (!output) {
		ksl_no_memory(error);
		return NULL;
	}
	output->folder = -1;
	output->path = strdup(path);
	output->replaces = stat(path, &output->old) == 0;
	if (!output->path)
		ksl_no_memory(error);
	else if (output->replaces && is_input(&output->old, inputs))
		ksl_error_set(error, "will not overwrite %s: it is being read as input", path);
	else if (output->replaces && S_ISREG(output->old.st_mode) && is_trace(path))
		ksl_error_set(
			error,
			"will not overwrite %s: it is a trace, or a part of one, or a packed file",
			path);
	else if (!open_stream(output))
		ksl_cannot_write(path, error);
	else
		return output;
	ksl_output_discard(output);
	return NULL;
}

FILE *ksl_output_stream(struct ksl_output *output)
{
	return output->stream;
}

/* Gives the file the old one's owner and mode, and puts it on the disk. */
static bool settle(const struct ksl_output *output, int file)
{
	if (output->replaces) {
		mode_t mode = output->mode;

		/* A group that we may not keep must not pass its rights on to ours. */
		if (fchown(file, output->old.st_uid, output->old.st_gid) != 0 &&
		    fchown(file, (uid_t)-1, output->old.st_gid) != 0)
			mode &= ~(mode_t)S_IRWXG;
		if (fchmod(file, mode) != 0 && errno != EPERM)
			return false;
	}
	return fsync(file) == 0;
}

static bool copy_as(const struct ksl_output *output, const char *name)
{
	int copy = create(output, name);
	off_t offset = 0;
	ssize_t sent;

	if (copy < 0)
		return false;
	do
		sent = sendfile(copy, fileno(output->stream), &offset, SEND_AT_ONCE);
	while (sent > 0);
	bool copied = sent == 0 && settle(output, copy);

	return close(copy) == 0 && copied;
}

static bool link_as(const struct ksl_output *output, const char *name)
{
	struct ksl_label self;

	snprintf(self.text, sizeof(self.text), "/proc/self/fd/%d", fileno(output->stream));
	return linkat(AT_FDCWD, self.text, output->folder, name, AT_SYMLINK_FOLLOW) == 0;
}

static bool publish(const struct ksl_output *output, struct ksl_error *error)
{
	struct ksl_label name = temporary_name();
	sigset_t all, before;

	if (!settle(output, fileno(output->stream)))
		return ksl_cannot_write(output->path, error);
	/* An interrupt waits while the temporary name exists. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	bool published = (link_as(output, name.text) || copy_as(output, name.text)) &&
			 renameat(output->folder, name.text, output->folder, output->name) == 0;

	if (!published) {
		ksl_cannot_write(output->path, error);
		unlinkat(output->folder, name.text, 0);
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return published;
}

bool ksl_output_commit(struct ksl_output *output, struct ksl_error *error)
{
	bool committed = ksl_stream_flush(output->stream, output->path, error) &&
			 (output->folder < 0 || publish(output, error));

	ksl_output_discard(output);
	return committed;
}

void ksl_output_discard(struct ksl_output *output)
{
	if (!output)
		return;
	if (output->stream)
		fclose(output->stream);
	leave_folder(output);
	free(output->path);
	free(output);
}
