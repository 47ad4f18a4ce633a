// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/system/syscall-names.h"

#include <fnmatch.h>
#include <seccomp.h>
#include <stdlib.h>

/* Where uname, Debian or Android has another name than libseccomp. */
static const struct {
	const char *glob, *name;
} aliases[] = {
	{"i[3-6]86", "x86"}, {"amd64", "x86_64"}, {"x86-64", "x86_64"}, {"arm64*", "aarch64"},
	{"armv*", "arm"},    {"arm32", "arm"},	  {"armhf", "arm"},	{"ppc64el", "ppc64le"},
};

uint32_t ksl_arch_token(const char *machine)
{
	for (size_t i = 0; i < KSL_LENGTH(aliases); i++) {
		if (fnmatch(aliases[i].glob, machine, FNM_CASEFOLD) == 0)
			return seccomp_arch_resolve_name(aliases[i].name);
	}
	return seccomp_arch_resolve_name(machine);
}

static uint32_t arch_of(const struct ksl_system *system)
{
	return system->arch ? system->arch : ksl_arch_token(system->trace->arch);
}

int ksl_syscall_number(const struct ksl_system *system, const char *name)
{
	return arch_of(system) ? seccomp_syscall_resolve_name_arch(arch_of(system), name) : -1;
}

void ksl_name_syscall(const struct ksl_system *system, int64_t number, struct ksl_buffer *name)
{
	uint32_t arch = arch_of(system);
	/* To libseccomp, no architecture means ours, and negative numbers are its own inventions.
	 */
	bool can_ask = arch && number >= 0 && number <= INT32_MAX;
	char *known = can_ask ? seccomp_syscall_resolve_num_arch(arch, (int)number) : NULL;

	ksl_buffer_add_string(name, known ? known : "syscall ");
	if (!known)
		ksl_buffer_add_signed(name, number);
	free(known);
}
