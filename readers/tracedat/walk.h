/* SPDX-License-Identifier: LGPL-2.1-only */

/* Turns each CPU's pages into a lane of events, and whatever is missing into gaps. */
#ifndef KSL_DAT_WALK_H
#define KSL_DAT_WALK_H

#include "libcore/event/source.h"

/* As in struct ksl_source. */
void *ksl_dat_walk_begin(struct ksl_trace *trace, struct ksl_cursor *cursor,
			 struct ksl_error *error);
double ksl_dat_walk_progress(const void *walk);
void ksl_dat_walk_end(void *state);

#endif
