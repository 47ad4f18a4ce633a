/* SPDX-License-Identifier: LGPL-2.1-only */

/* libc's handling of UTF-8, whatever the locale, which differs between the command and KernelShark.
 */
#ifndef KSL_UTF8_H
#define KSL_UTF8_H

#include <kslatency.h>

/* The length of the text's first character, or 0 if it starts with none. */
size_t ksl_utf8_decode(struct ksl_text text, uint32_t *code_point);
bool ksl_glob_matches(const char *glob, const char *text);

#endif
