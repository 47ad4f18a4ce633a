/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_GLOB_H
#define KSL_GLOB_H

#include <kslatency.h>

/*
 * A shell's glob, over the characters of UTF-8. fnmatch() would follow the locale, which differs
 * between the command and KernelShark.
 */
bool ksl_glob_matches(const char *glob, struct ksl_text text);

#endif
