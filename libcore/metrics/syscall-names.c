// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/syscall-names.h"

#include "libcore/analysis/options.h"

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

static uint32_t arch_token(const char *machine)
{
	for (size_t i = 0; i < KSL_LENGTH(aliases); i++) {
		if (fnmatch(aliases[i].glob, machine, FNM_CASEFOLD) == 0)
			return seccomp_arch_resolve_name(aliases[i].name);
	}
	return seccomp_arch_resolve_name(machine);
}

bool ksl_options_set_arch(struct ksl_options *options, const char *arch, struct ksl_error *error)
{
	options->arch = arch_token(arch);
	return options->arch ||
	       KSL_FAIL(
		       error,
		       "'%s' is not a known architecture, such as x86_64, i686, aarch64, arm, riscv64, ppc64le or s390x",
		       arch);
}

void ksl_name_syscall(const struct ksl_tap *tap, int64_t number, struct ksl_buffer *name)
{
	const struct ksl_analysis *analysis = tap->meter.analysis;
	uint32_t arch = analysis->arch ? analysis->arch : arch_token(analysis->trace->arch);
	/* To libseccomp, no architecture means ours, and negative numbers are its own inventions.
	 */
	bool can_ask = arch && number >= 0 && number <= INT32_MAX;
	char *known = can_ask ? seccomp_syscall_resolve_num_arch(arch, (int)number) : NULL;

	ksl_buffer_add_string(name, known ? known : "syscall ");
	if (!known)
		ksl_buffer_add_signed(name, number);
	free(known);
}
