// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/engine/starts.h"

#include <stdlib.h>

/* Nodes are numbered from 1, so that 0 ends a list. */
struct ksl_start_node {
	struct ksl_start start;
	uint32_t next;
};

/* A key's starts, in the order in which they will end. */
struct chain {
	uint32_t first, last;
};

static struct ksl_start_node *node_at(const struct ksl_starts *starts, uint32_t number)
{
	return &starts->nodes.items[number - 1];
}

static uint32_t new_node(struct ksl_starts *starts, struct ksl_start start)
{
	struct ksl_start_node node = {.start = start};
	uint32_t number = starts->free_node;

	if (!number)
		return starts->nodes.count < UINT32_MAX && KSL_PUSH(starts->nodes, node)
			       ? (uint32_t)starts->nodes.count
			       : 0;
	starts->free_node = node_at(starts, number)->next;
	*node_at(starts, number) = node;
	return number;
}

void ksl_starts_key_field(struct ksl_starts *starts, const struct ksl_event *event,
			  const struct ksl_field *field)
{
	ksl_key_begin(&starts->key);
	if (field->kind == KSL_FIELD_TEXT)
		ksl_key_add_text(&starts->key, ksl_event_text(event, field));
	else
		ksl_key_add_number(&starts->key, ksl_number(event, field));
}

static bool add_start(struct ksl_starts *starts, struct chain *chain, enum ksl_repeat repeat,
		      struct ksl_start start)
{
	uint32_t number = new_node(starts, start);

	if (!number)
		return false;
	if (!chain->first) {
		chain->first = chain->last = number;
	} else if (repeat == KSL_NEST) {
		node_at(starts, number)->next = chain->first;
		chain->first = number;
	} else {
		node_at(starts, chain->last)->next = number;
		chain->last = number;
	}
	return true;
}

void ksl_starts_open(struct ksl_starts *starts, struct ksl_series *series, enum ksl_repeat repeat,
		     struct ksl_start start)
{
	const struct ksl_buffer *key = &starts->key.bytes;

	starts->chains.value_size = sizeof(struct chain);

	struct chain *chain = ksl_key_finish(&starts->key)
				      ? ksl_map_put(&starts->chains, key->items, key->count)
				      : NULL;

	if (!chain || !chain->first || repeat == KSL_NEST || repeat == KSL_QUEUE) {
		series->out_of_memory |= !chain || !add_start(starts, chain, repeat, start);
	} else if (repeat != KSL_KEEP_FIRST) {
		struct ksl_start *old = &node_at(starts, chain->first)->start;

		if (repeat == KSL_REPLACE)
			ksl_series_drop(series, old->mark, start.mark, old->subject,
					old->called_off ? KSL_DROP_NEVER_ENDS : KSL_DROP_NO_END);
		*old = start;
	}
}

static bool take_from(struct ksl_starts *starts, uint32_t entry, struct ksl_start *start)
{
	struct chain *chain = ksl_map_value(&starts->chains, entry);

	if (!chain || !chain->first)
		return false;

	uint32_t number = chain->first;
	struct ksl_start_node *node = node_at(starts, number);

	*start = node->start;
	chain->first = node->next;
	node->next = starts->free_node;
	starts->free_node = number;
	if (!chain->first)
		ksl_map_remove(&starts->chains, entry);
	return true;
}

static uint32_t find_entry(struct ksl_starts *starts)
{
	const struct ksl_buffer *key = &starts->key.bytes;

	return ksl_key_finish(&starts->key) ? ksl_map_find(&starts->chains, key->items, key->count)
					    : KSL_MAP_NONE;
}

struct ksl_start *ksl_starts_find(struct ksl_starts *starts)
{
	const struct chain *chain = ksl_map_value(&starts->chains, find_entry(starts));

	return chain && chain->first ? &node_at(starts, chain->first)->start : NULL;
}

bool ksl_starts_take(struct ksl_starts *starts, struct ksl_start *start)
{
	return take_from(starts, find_entry(starts), start);
}

bool ksl_starts_take_any(struct ksl_starts *starts, struct ksl_start *start)
{
	return starts->chains.count && take_from(starts, (uint32_t)starts->chains.count - 1, start);
}

void ksl_starts_drop_end(struct ksl_starts *starts, struct ksl_series *series,
			 const struct ksl_event *end, struct ksl_subject subject)
{
	const struct ksl_buffer *key = &starts->key.bytes;
	size_t known = starts->lone_ends.count;

	series->out_of_memory |=
		!ksl_key_finish(&starts->key) ||
		ksl_map_add(&starts->lone_ends, key->items, key->count) == KSL_MAP_NONE;
	ksl_series_drop(series, (struct ksl_mark){0}, ksl_mark_at(end), subject,
			starts->lone_ends.count > known ? KSL_DROP_START_OUTSIDE
							: KSL_DROP_NO_START);
}

void ksl_starts_drop_all(struct ksl_starts *starts, struct ksl_series *series,
			 enum ksl_drop_reason reason)
{
	for (struct ksl_start start; ksl_starts_take_any(starts, &start);)
		ksl_series_drop(series, start.mark, (struct ksl_mark){0}, start.subject, reason);
}

void ksl_starts_release(struct ksl_starts *starts)
{
	ksl_buffer_release(&starts->key.bytes);
	ksl_map_release(&starts->chains);
	ksl_map_release(&starts->lone_ends);
	free(starts->nodes.items);
}
