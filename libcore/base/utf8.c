// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/utf8.h"

#include <fnmatch.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <uchar.h>

static locale_t utf8; /* constant once it is loaded */

static void load_utf8(void)
{
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* For this thread only. Returns the locale to go back to. */
static locale_t use_utf8(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load_utf8);
	return uselocale(utf8);
}

size_t ksl_utf8_decode(struct ksl_text text, uint32_t *code_point)
{
	locale_t own = use_utf8();
	size_t length = mbrtoc32(code_point, text.bytes, text.length, &(mbstate_t){0});

	uselocale(own);
	return length <= text.length ? length : 0;
}

bool ksl_glob_matches(const char *glob, const char *text)
{
	if (!strpbrk(glob, "*?[\\"))
		return strcmp(glob, text) == 0;

	locale_t own = use_utf8();
	bool matches = fnmatch(glob, text, 0) == 0;

	uselocale(own);
	return matches;
}
