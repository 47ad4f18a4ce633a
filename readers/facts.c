// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/facts.h"

#include "readers/words.h"

bool ksl_is_out_of_line(uint64_t before, uint64_t time, uint64_t after)
{
	return before < after && ((time < before && before - time > KSL_MAX_STUMBLE) ||
				  (time > after && time - after > KSL_MAX_STUMBLE));
}

void ksl_infer_arch(struct ksl_trace *trace)
{
	static const char *const machines[][2] = {
		{"x86_64", "x86_64"}, {"amd64", "x86_64"},    {"aarch64", "aarch64"},
		{"arm64", "aarch64"}, {"riscv64", "riscv64"}, {"ppc64le", "ppc64le"},
		{"s390x", "s390x"},
	};

	for (size_t i = 0; !*trace->arch && i < KSL_LENGTH(machines); i++) {
		if (strstr(trace->kernel, machines[i][0]))
			ksl_trace_set_fact(trace->arch, ksl_text_of(machines[i][1]));
	}
}

bool ksl_is_within_task(struct ksl_text system)
{
	return ksl_text_equals(system, "syscalls") || ksl_text_equals(system, "raw_syscalls") ||
	       ksl_text_equals(system, "exceptions") || ksl_text_equals(system, "user_events") ||
	       ksl_starts_with(system, "probe_") || ksl_starts_with(system, "sdt_");
}
