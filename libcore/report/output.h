/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_OUTPUT_H
#define KSL_OUTPUT_H

#include <kslatency.h>

/* ksl_output_open(), given the test for a trace, which only the readers can make. */
struct ksl_output *ksl_output_open_unless(const char *path, const char *const *inputs,
					  bool (*is_trace)(const char *path),
					  struct ksl_error *error);

#endif
