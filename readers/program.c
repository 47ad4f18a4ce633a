// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/program.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

/* From the folder of the program or library that holds this code, so that a tree can be moved. */
static const char *const places[] = {KSL_PROGRAM_PLACES};

char *ksl_own_file(void)
{
	struct link_map *object = NULL;
	Dl_info unused;

	dladdr1(places, &unused, (void **)&object, RTLD_DL_LINKMAP);
	return realpath(object && object->l_name[0] ? object->l_name : "/proc/self/exe", NULL);
}

bool ksl_find_program(const char *name, struct ksl_buffer *path)
{
	char *file = ksl_own_file();
	const char *folder = file ? dirname(file) : "";
	bool found = false;

	for (size_t i = 0; !found && i < KSL_LENGTH(places); i++) {
		path->count = 0;
		if (places[i][0] != '/')
			ksl_buffer_printf(path, "%s/", folder);
		ksl_buffer_printf(path, "%s/%s", places[i], name);
		found = access(ksl_buffer_string(path), X_OK) == 0;
	}
	free(file);
	return found;
}

int ksl_start_program(pid_t *pid, char **arguments, int input)
{
	posix_spawn_file_actions_t files;
	int failure = posix_spawn_file_actions_init(&files);

	if (failure)
		return failure;
	if (posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO) ||
	    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
	    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO) ||
	    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1))
		failure = ENOMEM;
	else
		failure = posix_spawn(pid, arguments[0], &files, NULL, arguments, environ);
	posix_spawn_file_actions_destroy(&files);
	return failure;
}
