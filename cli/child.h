/* SPDX-License-Identifier: LGPL-2.1-only */

/* The COMMAND of `watch`. */
#ifndef KSL_CLI_CHILD_H
#define KSL_CLI_CHILD_H

#include "libcore/base/error.h"

#include <sys/types.h>

/* A zeroed one stands for no command: it never ends, and never fails. */
struct child {
	const char *name;
	pid_t pid;  /* 0 once it has ended */
	int socket; /* to it, until it runs */
	bool waits_to_start;
	int status; /* of wait(), if it ended by itself */
};

/*
 * Forks, so call it before changing our signals and CPUs, which it would inherit. It then waits for
 * child_start(). `user` may be NULL.
 */
bool child_prepare(struct child *child, const char *const *words, const char *user,
		   struct ksl_error *error);
bool child_start(struct child *child, const char *marker_file, struct ksl_error *error);
bool child_has_ended(struct child *child);
/* Ends it if it still runs, and kills it if that takes long. Signal 0 is for one that has had it.
 */
void child_stop(struct child *child, int signal);
/* False if it failed by itself. */
bool child_check(const struct child *child, struct ksl_error *error);

#endif
