// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/pair.h"

#include <ctype.h>
#include <stdlib.h>

#define BYTES_AROUND_PLACE 150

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

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* On one line, and safe for a terminal. */
static void add_excerpt(struct ksl_buffer *line, const char *text, size_t from, size_t to)
{
	while (from < to) {
		size_t length = KSL_MIN(strcspn(text + from, "\t\r\n"), to - from);

		ksl_buffer_add_printable(line, (struct ksl_text){text + from, length});
		from += length + 1;
		ksl_buffer_add(line, " ", from <= to);
	}
}

void ksl_pair_show_place(const char *text, size_t position, struct ksl_error *error)
{
	if (!position)
		return;

	size_t at = position - 1;
	size_t from = at - KSL_MIN(at, BYTES_AROUND_PLACE);
	size_t to = at + strnlen(text + at, BYTES_AROUND_PLACE);
	struct ksl_buffer line = {0};
	int column = 0;

	while (from && continues_character(text[from]))
		from--;
	while (to > at && continues_character(text[to]))
		to--;
	ksl_buffer_add_string(&line, from ? "..." : "");
	add_excerpt(&line, text, from, at);
	for (size_t i = 0; i < line.count; i++)
		column += !continues_character(line.items[i]);
	add_excerpt(&line, text, at, to);
	ksl_error_append(error, "\n  %s%s\n  %*s^", ksl_buffer_string(&line), text[to] ? "..." : "",
			 column, "");
	ksl_buffer_release(&line);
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
