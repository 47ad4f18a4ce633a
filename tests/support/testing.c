// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/testing.h"

#include <string.h>
#include <unistd.h>

uint64_t random_below(uint64_t *seed, uint64_t limit)
{
	*seed = *seed * 6364136223846793005U + 1442695040888963407U;
	return ((*seed >> 32) ^ (*seed << 21)) % limit;
}

void assert_contains(const char *text, const char *part)
{
	if (!text || !strstr(text, part))
		fail_msg("\"%s\" is not in \"%s\"", part, text ? text : "(null)");
}

void skip_without_more_traces(void)
{
	if (access(MORE_TRACES, F_OK) != 0)
		skip();
}

void skip_without_ctf(void)
{
	if (!KSL_WITH_CTF)
		skip();
}
