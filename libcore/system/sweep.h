/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * After a take, forgets the dead tasks, names and rows that nothing refers to, so that a pass does
 * not grow. A task keeps its number until it is forgotten; names and rows get new ones.
 */
#ifndef KSL_SWEEP_H
#define KSL_SWEEP_H

#include "libcore/system/system.h"

/* Up to this many starts or tasks that seem to be over are kept, in case they are not. */
#define KSL_FEW_LEFT_OVER 1024
/* Past this many that may not be over, the older half is given up. */
#define KSL_MOST_LEFT_OVER 65536

/* The series must have been emptied. What is dropped here goes to the next take. */
void ksl_system_sweep(struct ksl_system *system);

void ksl_sweep_keep_task(struct ksl_sweep *sweep, uint32_t task);
/* Changes its numbers, so call it once for each subject, and add no sample or drop with it then. */
void ksl_sweep_keep_subject(struct ksl_sweep *sweep, struct ksl_subject *subject);

/* How many starts of one kind may stay. Each living task may well have some in flight. */
size_t ksl_sweep_most_starts(const struct ksl_sweep *sweep);

typedef KSL_ARRAY(int64_t) ksl_time_list;

/* The latest of the older half. It sorts them. */
int64_t ksl_middle_time(ksl_time_list *times);

#endif
