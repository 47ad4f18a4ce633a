// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/names.h"

#include "libcore/base/text.h"

#include <stdlib.h>

uint32_t ksl_names_add(struct ksl_names *names, struct ksl_text raw)
{
	uint32_t number = ksl_map_add(&names->numbers, raw.bytes, raw.length);

	if (number == KSL_MAP_NONE || number < names->texts.count)
		return number;
	if (ksl_strings_adopt(&names->texts, ksl_printable(raw)))
		return number;
	ksl_map_remove(&names->numbers, number);
	return KSL_MAP_NONE;
}

void ksl_names_release(struct ksl_names *names)
{
	ksl_strings_release(&names->texts);
	ksl_map_release(&names->numbers);
}
