/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_OUTPUT_H
#define KSL_OUTPUT_H

#include <kslatency.h>

/* False if this or any earlier write failed. The error calls the stream `name`. */
bool ksl_stream_flush(FILE *stream, const char *name, struct ksl_error *error);

#endif
