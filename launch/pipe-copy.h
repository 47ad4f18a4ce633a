/* SPDX-License-Identifier: LGPL-2.1-only */

/* KernelShark opens a trace by its name, and more than once, so it cannot read a pipe. */
#ifndef KSL_PIPE_COPY_H
#define KSL_PIPE_COPY_H

#include "readers/scratch.h"

/* Sets `file` to `path` or, for "-" or a pipe, to a copy that lasts while KernelShark runs. */
bool ksl_copy_if_pipe(const char *path, struct ksl_path *file, struct ksl_error *error);

#endif
