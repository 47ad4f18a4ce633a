// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/starts.h"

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
		node_at(starts, chain->first)->start = start;
		if (repeat == KSL_REPLACE)
			ksl_series_drop(series, KSL_DROP_NO_END);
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

bool ksl_starts_take(struct ksl_starts *starts, struct ksl_start *start)
{
	const struct ksl_buffer *key = &starts->key.bytes;

	return ksl_key_finish(&starts->key) &&
	       take_from(starts, ksl_map_find(&starts->chains, key->items, key->count), start);
}

void ksl_starts_close(struct ksl_starts *starts, struct ksl_series *series,
		      const struct ksl_event *end)
{
	struct ksl_start start;

	if (ksl_starts_take(starts, &start))
		ksl_series_add(series, start.mark, ksl_mark_at(end), start.subject);
	else
		ksl_series_drop(series, KSL_DROP_NO_START);
	series->out_of_memory |= starts->key.bytes.failed;
}

static bool take_any(struct ksl_starts *starts, struct ksl_start *start)
{
	return starts->chains.count && take_from(starts, (uint32_t)starts->chains.count - 1, start);
}

void ksl_starts_drop_all(struct ksl_starts *starts, struct ksl_series *series, const char *reason)
{
	for (struct ksl_start start; take_any(starts, &start);) {
		if (reason)
			ksl_series_drop(series, reason);
	}
}

void ksl_starts_list_as_open(struct ksl_starts *starts, struct ksl_series *series)
{
	for (struct ksl_start start; take_any(starts, &start);)
		ksl_series_add_open(series, start.mark, start.subject);
}

void ksl_starts_release(struct ksl_starts *starts)
{
	ksl_buffer_release(&starts->key.bytes);
	ksl_map_release(&starts->chains);
	free(starts->nodes.items);
}
