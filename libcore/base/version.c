// SPDX-License-Identifier: LGPL-2.1-only
#include <kslatency.h>

const char *ksl_version(void)
{
	return KSL_VERSION;
}
