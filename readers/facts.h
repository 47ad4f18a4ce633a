/* SPDX-License-Identifier: LGPL-2.1-only */

/* What holds for traces of several formats. */
#ifndef KSL_FACTS_H
#define KSL_FACTS_H

#include "libcore/event/source.h"

/* A CPU's clock may stumble, but not by a second and back again. */
#define KSL_MAX_STUMBLE 1000000000

/* Whether a time lies far outside those of its neighbours, while theirs are in order. */
bool ksl_is_out_of_line(uint64_t before, uint64_t time, uint64_t after);
/* If the trace names no architecture, takes it from the kernel's release, where many do. */
void ksl_infer_arch(struct ksl_trace *trace);

/* Whether a system's events concern only the running task, so that recording that task gives all.
 */
bool ksl_is_within_task(struct ksl_text system);

#endif
