// SPDX-License-Identifier: LGPL-2.1-only

/* What libFuzzer calls. KSL_FUZZ_TARGET names the target. */
#include "tests/fuzz/targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *name = getenv("KSL_FUZZ_TARGET");
	fuzz_target *target = name ? find_fuzz_target(name) : NULL;

	if (!target) {
		fputs("KSL_FUZZ_TARGET must name a target; see scripts/fuzz --help\n", stderr);
		_Exit(2);
	}
	target((struct ksl_text){(const char *)data, size});
	return 0;
}
