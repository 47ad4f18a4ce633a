/* SPDX-License-Identifier: LGPL-2.1-only */

/* The running kernel's formats and symbols, as the header of a trace.dat. */
#ifndef KSL_DESCRIPTION_H
#define KSL_DESCRIPTION_H

#include "watch/kernel/choice.h"

/* The events of all CPUs are on this clock, which is also that of most timers. */
#define KSL_RECORDING_CLOCK "mono"

/* `hides_symbols` tells whether /proc/kallsyms gave no addresses. */
bool ksl_describe_kernel(struct ksl_buffer *header, const struct ksl_event_choice *choice, int cpus,
			 size_t page_size, bool *hides_symbols, struct ksl_error *error);
/* Adds a file that does not know its size, as those of /proc. False, with errno, on failure. */
bool ksl_read_kernel_file(struct ksl_buffer *text, const char *path);

#endif
