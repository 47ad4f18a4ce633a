/* SPDX-License-Identifier: LGPL-2.1-only */

/* Chrome's JSON traces, which hold the kernel's text in the string systemTraceEvents. */
#ifndef KSL_TEXT_CHROME_H
#define KSL_TEXT_CHROME_H

#include "readers/text/lines.h"

bool ksl_is_chrome_json(struct ksl_text head);
/* Copies the text to a temporary file, which takes the place of the input's own. */
bool ksl_unwrap_chrome_json(struct ksl_text_input *input, struct ksl_error *error);

#endif
