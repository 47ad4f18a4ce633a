// SPDX-License-Identifier: LGPL-2.1-only

/* Exits with 0 if KernelShark's reader, which may crash or hang instead, opens the file. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#define HOST_LIBRARY "libtracecmd.so.1"
#define LOAD_NO_PLUGINS 1
#define PATIENCE_SECONDS 20

/* What KernelShark does to open a file. If the library is absent, the file passes. */
static bool open_as_host(const char *path)
{
	void *library = dlopen(HOST_LIBRARY, RTLD_NOW);
	void *(*open_head)(const char *, int);
	int (*init_data)(void *);
	int (*count_buffers)(void *);
	void *(*open_buffer)(void *, int);

	if (!library)
		return true;
	*(void **)&open_head = dlsym(library, "tracecmd_open_head");
	*(void **)&init_data = dlsym(library, "tracecmd_init_data");
	*(void **)&count_buffers = dlsym(library, "tracecmd_buffer_instances");
	*(void **)&open_buffer = dlsym(library, "tracecmd_buffer_instance_handle");

	void *input = open_head(path, LOAD_NO_PLUGINS);
	bool opened = input && init_data(input) >= 0;

	for (int i = 0; opened && i < count_buffers(input); i++)
		opened = open_buffer(input, i) != NULL;
	return opened;
}

int main(int argc, char **argv)
{
	prctl(PR_SET_DUMPABLE, 0);
	alarm(PATIENCE_SECONDS);
	/* The library's own clean-up is among the things that crash. */
	_exit(argc == 2 && open_as_host(argv[1]) ? EXIT_SUCCESS : EXIT_FAILURE);
}
