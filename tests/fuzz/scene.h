/* SPDX-License-Identifier: LGPL-2.1-only */

/* A trace of a few KB that reaches many analysers and kinds of field. */
#ifndef KSL_FUZZ_SCENE_H
#define KSL_FUZZ_SCENE_H

#include "tests/support/perf-writer.h"

struct ksl_buffer scene_as_dat(struct dat_machine machine);
struct ksl_buffer scene_as_perf(struct dat_machine machine, struct perf_style style);
/* A trace.dat with a few events of one type, which has this print format. */
struct ksl_buffer scene_of_print_format(struct dat_machine machine, const char *print_format);

#endif
