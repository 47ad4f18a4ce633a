// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/names.h"

#include "libcore/base/text.h"

#include <stdlib.h>

uint32_t ksl_names_add(struct ksl_names *names, struct ksl_text raw)
{
	uint32_t number = ksl_map_add(&names->numbers, raw.bytes, raw.length);

	if (number == KSL_MAP_NONE || number < names->texts.count)
		return number;

	char *text = ksl_printable(raw);

	if (text && KSL_PUSH(names->texts, text))
		return number;
	free(text);
	ksl_map_remove(&names->numbers, number);
	return KSL_MAP_NONE;
}

void ksl_names_release(struct ksl_names *names)
{
	for (size_t i = 0; i < names->texts.count; i++)
		free(names->texts.items[i]);
	free(names->texts.items);
	ksl_map_release(&names->numbers);
}
