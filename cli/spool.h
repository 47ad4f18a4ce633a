/* SPDX-License-Identifier: LGPL-2.1-only */

/* KernelShark opens a trace by its name, and more than once. */
#ifndef KSL_CLI_SPOOL_H
#define KSL_CLI_SPOOL_H

#include "plugin/handover/handover.h"

/* `operand` if it can be read again. For "-" or a pipe, a copy that lasts while KernelShark runs.
 */
bool spool_if_needed(const char *operand, struct ksl_path *file, struct ksl_error *error);

#endif
