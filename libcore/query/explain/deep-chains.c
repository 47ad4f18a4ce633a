/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Where thousands of tasks each wake the next, every sample's path runs down the same chain. So
 * links are taken from the latest wake backwards, and the samples that reach one go on together.
 */
#include "libcore/query/explain/batch.h"

#include <stdlib.h>

struct sample_set {
	int64_t count;
	struct ksl_sample_bits bits;
};

/* Samples whose paths enter a link at one time, and stay to its end. */
struct entry {
	int64_t start;
	struct sample_set *samples;
};

typedef KSL_ARRAY(struct entry) entry_list;

struct ksl_link_group {
	struct ksl_link link; /* from its earliest entry */
	entry_list entries;
	int64_t latest_start;
	struct sample_set all;
};

static void add_set(struct sample_set *set, const struct sample_set *more)
{
	set->count += more->count;
	ksl_add_sample_bits(&set->bits, &more->bits);
}

static void free_group(struct ksl_link_group *group)
{
	for (size_t i = 0; i < group->entries.count; i++)
		free(group->entries.items[i].samples);
	free(group->entries.items);
	free(group);
}

static struct ksl_link_group *new_group(struct ksl_batch *batch, struct ksl_link link)
{
	struct ksl_link_group *group = calloc(1, sizeof(*group));

	batch->walk.stops |= !group;
	if (group) {
		group->link = link;
		group->latest_start = link.start;
	}
	return group;
}

static void add_entry(struct ksl_batch *batch, struct ksl_link_group *group, int64_t start,
		      const struct sample_set *samples)
{
	struct entry entry = {start, malloc(sizeof(*samples))};

	if (!entry.samples || !KSL_PUSH(group->entries, entry)) {
		free(entry.samples);
		batch->walk.stops = true;
		return;
	}
	*entry.samples = *samples;
	group->latest_start = KSL_MAX(group->latest_start, start);
	add_set(&group->all, samples);
}

/* ---- The queue ---- */

/* Links that compare equal go on in the same way. */
static int order_links(const struct ksl_link_group *a, const struct ksl_link_group *b)
{
	if (a->link.at != b->link.at)
		return KSL_COMPARE(b->link.at, a->link.at);
	if (a->link.ties != b->link.ties)
		return KSL_COMPARE(a->link.ties, b->link.ties);
	return a->link.task != b->link.task ? KSL_COMPARE(a->link.task, b->link.task)
					    : KSL_COMPARE(a->link.end, b->link.end);
}

static void enqueue(struct ksl_batch *batch, struct ksl_link_group *group)
{
	size_t at = batch->links.count;

	if (!KSL_PUSH(batch->links, group)) {
		batch->walk.stops = true;
		free_group(group);
		return;
	}
	for (; at && order_links(group, batch->links.items[(at - 1) / 2]) < 0; at = (at - 1) / 2)
		batch->links.items[at] = batch->links.items[(at - 1) / 2];
	batch->links.items[at] = group;
}

static struct ksl_link_group *dequeue(struct ksl_batch *batch)
{
	struct ksl_link_group **heap = batch->links.items, *first = heap[0];
	size_t count = --batch->links.count, at = 0;

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		child += child + 1 < count && order_links(heap[child + 1], heap[child]) < 0;
		if (order_links(heap[child], heap[count]) >= 0)
			break;
		heap[at] = heap[child];
	}
	heap[at] = heap[count];
	return first;
}

void ksl_batch_keep_link(struct ksl_link link, void *context)
{
	struct ksl_batch *batch = context;
	struct ksl_link_group *group = new_group(batch, link);
	struct sample_set one = {.count = 1};

	if (!group)
		return;
	ksl_set_sample_bit(&one.bits, batch->current);
	add_entry(batch, group, link.start, &one);
	enqueue(batch, group);
}

/* Gives the larger one, with the entries of both. */
static struct ksl_link_group *merge(struct ksl_batch *batch, struct ksl_link_group *a,
				    struct ksl_link_group *b)
{
	struct ksl_link_group *large = a->entries.count < b->entries.count ? b : a,
			      *small = large == a ? b : a;

	large->link.start = KSL_MIN(a->link.start, b->link.start);
	for (size_t i = 0; i < small->entries.count; i++)
		add_entry(batch, large, small->entries.items[i].start,
			  small->entries.items[i].samples);
	free_group(small);
	return large;
}

/* ---- One link ---- */

/* A stretch, or a link that lies deeper. */
struct piece {
	struct ksl_link link; /* of a stretch, only the times */
	struct ksl_stretch stretch;
};

struct cutting {
	struct ksl_batch *batch;
	KSL_ARRAY(struct piece) pieces;
	struct ksl_link_group *group;
	size_t entered; /* how many of its entries are in `inside` */
	bool is_sorted;
	struct sample_set inside;
};

static void keep_stretch(const struct ksl_stretch *stretch, void *context)
{
	struct cutting *cutting = context;

	cutting->batch->walk.stops |=
		!KSL_PUSH(cutting->pieces,
			  (struct piece){{.start = stretch->start, .end = stretch->end}, *stretch});
}

static void keep_deeper_link(struct ksl_link link, void *context)
{
	struct cutting *cutting = context;

	cutting->batch->walk.stops |= !KSL_PUSH(cutting->pieces, (struct piece){.link = link});
}

/* For pieces and entries alike, which both begin with their start. */
static int order_by_start(const void *a, const void *b)
{
	return KSL_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* The next entry, if it starts before `time`; it is then inside. */
static const struct entry *enter_before(struct cutting *cutting, int64_t time)
{
	entry_list *entries = &cutting->group->entries;

	if (!cutting->is_sorted)
		ksl_sort(entries->items, entries->count, sizeof(*entries->items), order_by_start);
	cutting->is_sorted = true;
	if (cutting->entered >= entries->count || entries->items[cutting->entered].start >= time)
		return NULL;
	add_set(&cutting->inside, entries->items[cutting->entered].samples);
	return &entries->items[cutting->entered++];
}

static void add_stretch(struct cutting *cutting, const struct ksl_stretch *stretch)
{
	double estimate =
		(double)cutting->group->all.count * (double)(stretch->end - stretch->start);
	uint64_t total =
		(uint64_t)cutting->inside.count * (uint64_t)(stretch->end - stretch->start);

	for (const struct entry *entry; (entry = enter_before(cutting, stretch->end));)
		total += (uint64_t)entry->samples->count * (uint64_t)(stretch->end - entry->start);

	struct ksl_sample_bits *met = ksl_batch_add_time(
		cutting->batch, stretch, estimate < (double)INT64_MAX ? (int64_t)total : INT64_MAX);

	if (met)
		ksl_add_sample_bits(met, &cutting->inside.bits);
}

static void pass_on(struct cutting *cutting, struct ksl_link link)
{
	struct ksl_batch *batch = cutting->batch;
	struct ksl_link_group *group = cutting->group, *deeper = new_group(batch, link);

	if (!deeper)
		return;
	if (!cutting->inside.count && group->latest_start < link.end) {
		/* All enter within this piece. Their list is handed on whole, however long it is.
		 */
		*deeper = *group;
		deeper->link = link;
		cutting->inside = group->all;
		group->entries = (entry_list){0};
	} else if (cutting->inside.count)
		add_entry(batch, deeper, link.start, &cutting->inside);
	for (const struct entry *entry; (entry = enter_before(cutting, link.end));)
		add_entry(batch, deeper, entry->start, entry->samples);
	enqueue(batch, deeper);
}

static void add_group(struct cutting *cutting)
{
	struct ksl_walk *walk = &cutting->batch->walk;

	cutting->pieces.count = cutting->entered = 0;
	cutting->is_sorted = false;
	cutting->inside = (struct sample_set){0};
	ksl_walk_link(walk, cutting->group->link);
	ksl_sort(cutting->pieces.items, cutting->pieces.count, sizeof(struct piece),
		 order_by_start);
	for (size_t i = 0; i < cutting->pieces.count && !walk->stops; i++) {
		const struct piece *piece = &cutting->pieces.items[i];

		if (piece->link.task)
			pass_on(cutting, piece->link);
		else
			add_stretch(cutting, &piece->stretch);
	}
}

void ksl_batch_add_links(struct ksl_batch *batch)
{
	struct cutting cutting = {.batch = batch};

	batch->walk.visit = keep_stretch;
	batch->walk.put_off = NULL;
	batch->walk.put_off_link = keep_deeper_link;
	batch->walk.link_depth = 1;
	batch->walk.context = &cutting;
	while (batch->links.count) {
		cutting.group = dequeue(batch);
		while (batch->links.count && !order_links(cutting.group, batch->links.items[0]))
			cutting.group = merge(batch, cutting.group, dequeue(batch));
		if (!batch->walk.stops)
			add_group(&cutting);
		free_group(cutting.group);
	}
	batch->walk.context = batch;
	free(cutting.pieces.items);
}
