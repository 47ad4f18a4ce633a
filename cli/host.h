/* SPDX-License-Identifier: LGPL-2.1-only */

/* What it takes to start the installed KernelShark. */
#ifndef KSL_CLI_HOST_H
#define KSL_CLI_HOST_H

#include <kslatency.h>

/* Replaces this process with KernelShark, our plugin and the traces. Returns only on failure. */
void host_start(const char *const *traces, size_t count, struct ksl_error *error);

#endif
