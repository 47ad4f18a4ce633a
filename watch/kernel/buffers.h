/* SPDX-License-Identifier: LGPL-2.1-only */

/* An instance's ring buffers, as a source of pages. */
#ifndef KSL_KERNEL_BUFFERS_H
#define KSL_KERNEL_BUFFERS_H

#include "watch/kernel/instance.h"
#include "watch/page-source.h"

#include <poll.h>

/* A zeroed one is closed. */
struct ksl_kernel_buffers {
	struct ksl_page_source source; /* without its header */
	int cpus;
	size_t page_size;
	struct pollfd *files; /* one for each CPU, or -1; then one for the caller of the wait */
	int64_t clock_offset; /* of our time namespace */
};

/* `size` is for each CPU, or 0 for the default. Close them even after a failure. */
bool ksl_kernel_buffers_open(struct ksl_kernel_buffers *buffers,
			     const struct ksl_instance *instance, size_t size,
			     struct ksl_error *error);
void ksl_kernel_buffers_close(struct ksl_kernel_buffers *buffers);
/* As ksl_recording_wait(). */
void ksl_kernel_buffers_wait(struct ksl_kernel_buffers *buffers, int file, int timeout_ms);

#endif
