/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_FORMATS_TRANSLATE_H
#define KSL_FORMATS_TRANSLATE_H

#include "libcore/base/text.h"

struct tep_print_fmt;

/* Writes libtraceevent's tree of a prepared format as terms. False if some part has no term. */
bool translate_format(const struct tep_print_fmt *format, uint16_t long_size,
		      struct ksl_buffer *terms);

#endif
