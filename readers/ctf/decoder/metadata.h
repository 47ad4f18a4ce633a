/* SPDX-License-Identifier: LGPL-2.1-only */

/* The metadata's text. libbabeltrace2 hangs on one whose packets are cut. */
#ifndef KSL_CTF_METADATA_H
#define KSL_CTF_METADATA_H

#include "libcore/base/text.h"

/* Fails if it is cut. `name` is the folder as messages call it, or "". */
struct ksl_buffer read_metadata(int folder, const char *name);

#endif
