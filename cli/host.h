/* SPDX-License-Identifier: LGPL-2.1-only */

/* What it takes to start the installed KernelShark. */
#ifndef KSL_CLI_HOST_H
#define KSL_CLI_HOST_H

#include "plugin/handover/handover.h"

/* The name under which KernelShark is to get the trace at this place on its command line. */
bool host_name_trace(struct ksl_trace *trace, size_t place, struct ksl_path *name,
		     struct ksl_error *error);
/* Replaces this process with KernelShark, our plugin and the traces. Returns only on failure. */
void host_start(const struct ksl_path *traces, size_t count, struct ksl_error *error);

#endif
