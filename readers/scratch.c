// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/scratch.h"

#include "libcore/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A shell waits on a pipe that only we hold open, so the folder goes even after a crash. */
static int remove_at_end(char *folder)
{
	char shell[] = "/bin/sh", option[] = "-c";
	/* A program of ours may write a last file as it dies with us, so a failure is tried again.
	 */
	char script[] = "exec >/dev/null 2>&1; read -r _; for _ in 1 2; do "
			"command -p rm -rf -- \"$0\" && exit; command -p sleep 1; done";
	char *arguments[] = {shell, option, script, folder, NULL}, *environment[] = {NULL};
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return errno;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID); /* out of reach of Ctrl+C */

	int failure = posix_spawn(NULL, shell, &actions, &attributes, arguments, environment);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[0]);
	if (failure)
		close(ends[1]);
	else
		fcntl(ends[1], F_SETFD, 0);
	return failure;
}

bool ksl_scratch_folder(const char *parent, struct ksl_path *folder, struct ksl_error *error)
{
	snprintf(folder->text, sizeof(folder->text), "%s" KSL_SCRATCH_PREFIX "XXXXXX", parent);
	if (!mkdtemp(folder->text))
		return KSL_FAIL(error, "cannot make a folder in %s: %s", parent, strerror(errno));

	int failure = remove_at_end(folder->text);

	if (failure)
		rmdir(folder->text);
	return !failure || KSL_FAIL(error, "cannot start /bin/sh: %s", strerror(failure));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status;
	(void)kind;
	(void)place;
	remove(path);
	return 0;
}

void ksl_remove_tree(const char *path)
{
	const int open_folders = 16;

	nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}
