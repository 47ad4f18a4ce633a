// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/pair.h"

#include <ctype.h>
#include <stdlib.h>

void ksl_pair_free(struct ksl_pair *pair)
{
	if (!pair)
		return;
	ksl_strings_release(&pair->strings);
	for (size_t side = 0; side < KSL_SIDES; side++)
		free(pair->sides[side].filter.items);
	free(pair->text);
	free(pair);
}

const char *ksl_pair_text(const struct ksl_pair *pair)
{
	return pair->text;
}

const struct ksl_pair_parts *ksl_pair_get_parts(const struct ksl_pair *pair)
{
	return &pair->parts;
}

struct folded_name {
	char bytes[KSL_MAX_PAIR_NAME + 1];
	size_t length;
};

static struct folded_name fold(const char *name)
{
	struct folded_name folded = {0};

	while (*name && folded.length < sizeof(folded.bytes))
		folded.bytes[folded.length++] = (char)tolower((uint8_t)*name++);
	return folded;
}

const struct ksl_pair *ksl_pair_list_find(const struct ksl_pair_list *list, const char *name)
{
	struct folded_name key = fold(name);
	uint32_t index = ksl_map_find(&list->names, key.bytes, key.length);

	return index == KSL_MAP_NONE ? NULL : list->all.items[index];
}

bool ksl_pair_list_add(struct ksl_pair_list *list, const struct ksl_pair *pair,
		       struct ksl_error *error)
{
	const char *name = pair->parts.name;
	struct folded_name key = fold(name);

	if (ksl_pair_list_find(list, name))
		return KSL_FAIL_AT(error, (size_t)(strstr(pair->text, name) - pair->text),
				   "there is already a pair called %s", name);

	struct ksl_pair *copy = ksl_pair_parse(pair->text, error);

	if (copy && KSL_RESERVE(list->all, list->all.count + 1) &&
	    ksl_map_add(&list->names, key.bytes, key.length) != KSL_MAP_NONE) {
		list->all.items[list->all.count++] = copy;
		return true;
	}
	ksl_pair_free(copy);
	return ksl_no_memory(error);
}

void ksl_pair_list_release(struct ksl_pair_list *list)
{
	for (size_t i = 0; i < list->all.count; i++)
		ksl_pair_free(list->all.items[i]);
	free(list->all.items);
	ksl_map_release(&list->names);
}
