/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SYSCALL_NAMES_H
#define KSL_SYSCALL_NAMES_H

#include "libcore/metrics/keyed.h"

/* "read", or "syscall 0" if the architecture or the number is not known. */
ksl_row_namer ksl_name_syscall;
/* libseccomp's token for a machine as uname, Debian or Android calls it; or 0. */
uint32_t ksl_arch_token(const char *machine);

#endif
