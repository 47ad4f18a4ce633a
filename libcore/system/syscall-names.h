/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SYSCALL_NAMES_H
#define KSL_SYSCALL_NAMES_H

#include "libcore/system/system.h"

/* "read", or "syscall 0" if the architecture or the number is not known. */
void ksl_name_syscall(const struct ksl_system *system, int64_t number, struct ksl_buffer *name);
/* Its number on the traced machine, or a negative one. */
int ksl_syscall_number(const struct ksl_system *system, const char *name);
/* libseccomp's token for a machine as uname, Debian or Android calls it; or 0. */
uint32_t ksl_arch_token(const char *machine);

#endif
