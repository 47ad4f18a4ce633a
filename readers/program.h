/* SPDX-License-Identifier: LGPL-2.1-only */

/* Our programs in libexec. They keep libraries that can crash or hang out of the caller. */
#ifndef KSL_PROGRAM_H
#define KSL_PROGRAM_H

#include "libcore/base/text.h"

#include <sys/types.h>

/* The path of the program or library that holds this code, to be freed. NULL sets errno. */
char *ksl_own_file(void);
/* False if it is not installed; `path` is then where it should be. */
bool ksl_find_program(const char *name, struct ksl_buffer *path);
/* `input` becomes its standard input, and its output is discarded. Returns an errno, or 0. */
int ksl_start_program(pid_t *pid, char **arguments, int input);

#endif
