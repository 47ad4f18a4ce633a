// SPDX-License-Identifier: LGPL-2.1-only

/* Runs two commands in turns, without their output, and compares their best times. */
#include "bench/stopwatch.h"
#include "libcore/base/array.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct runner {
	char **command;
	double best_ms;
	long peak_kb;
};

static bool run(struct runner *runner, const posix_spawn_file_actions_t *quiet)
{
	double start = milliseconds();
	struct rusage usage;
	pid_t child;
	int status;

	if (posix_spawnp(&child, runner->command[0], quiet, NULL, runner->command, environ) != 0 ||
	    wait4(child, &status, 0, &usage) != child || status != 0) {
		printf("%s failed\n", runner->command[0]);
		return false;
	}
	runner->best_ms = fmin(runner->best_ms, milliseconds() - start);
	runner->peak_kb = KSL_MAX(runner->peak_kb, usage.ru_maxrss);
	return true;
}

int main(int argc, char **argv)
{
	posix_spawn_file_actions_t quiet;
	int divider = 3;

	while (divider < argc && strcmp(argv[divider], "--") != 0)
		divider++;
	if (divider + 2 >= argc) {
		fputs("usage: bench-race ROUNDS COMMAND... -- PEER'S-NAME COMMAND...\n", stderr);
		return 2;
	}
	argv[divider] = NULL;
	posix_spawn_file_actions_init(&quiet);
	posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);

	struct runner ours = {argv + 2, INFINITY, 0}, peer = {argv + divider + 2, INFINITY, 0};

	for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
		if (!run(&ours, &quiet) || !run(&peer, &quiet))
			return 1;
	}
	printf("%7.0f ms %5ld MB  %5.2fx as fast as %7.0f ms %5ld MB  %s\n", ours.best_ms,
	       ours.peak_kb / 1024, peer.best_ms / ours.best_ms, peer.best_ms, peer.peak_kb / 1024,
	       argv[divider + 1]);
	return 0;
}
