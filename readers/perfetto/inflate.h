/* SPDX-License-Identifier: LGPL-2.1-only */

/* Unpacks a compressed packet, which does not say how large it is. */
#ifndef KSL_PF_INFLATE_H
#define KSL_PF_INFLATE_H

#include "libcore/base/text.h"

/* Fills `bytes`, which is empty. Returns NULL, or why it could not. */
const char *ksl_pf_inflate(struct ksl_text packed, bool is_zstd, struct ksl_buffer *bytes);

#endif
