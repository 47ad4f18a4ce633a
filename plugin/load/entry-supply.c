// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/load/entry-supply.h"

#include "readers/read-ahead.h"

#include <stdlib.h>
#include <sys/mman.h>

#define BATCH_ENTRIES 16384 /* also those of a load that is too small for a thread */
#define BATCHES 8
#define PREPARED_BYTES ((size_t)96 << 10) /* less than malloc() maps apart, or gives back */
#define ENTRY_BYTES (sizeof(struct kshark_entry) + 2 * sizeof(size_t))
#define TAKEN_PER_PREPARATION 4096
#define SMALL_PAGE 4096

struct ksl_entry_batches {
	struct ksl_read_ahead *ahead;
	size_t current;
	struct kshark_entry *entries[BATCHES][BATCH_ENTRIES]; /* NULL once taken */
};

/*
 * A thread's heap grows by one system call and one fault for each page. Freeing a block that has
 * its pages leaves them for the next entries.
 */
static void prepare_heap(void)
{
#ifdef MADV_POPULATE_WRITE
	char *block = malloc(PREPARED_BYTES);

	if (block)
		madvise(block + (-(uintptr_t)block % SMALL_PAGE), PREPARED_BYTES - SMALL_PAGE,
			MADV_POPULATE_WRITE);
	free(block);
#endif
}

static bool fill(void *context, size_t channel, size_t slot, size_t thread)
{
	struct ksl_entry_batches *batches = context;

	(void)channel;
	(void)thread;
	for (size_t i = 0; i < BATCH_ENTRIES; i++) {
		if (i % (PREPARED_BYTES / ENTRY_BYTES) == 0)
			prepare_heap();
		batches->entries[slot][i] = malloc(sizeof(struct kshark_entry));
	}
	return true;
}

static bool next_batch(struct ksl_entry_supply *supply)
{
	if (!supply->batches)
		supply->batches = calloc(1, sizeof(*supply->batches));

	struct ksl_entry_batches *batches = supply->batches;

	if (batches && !batches->ahead)
		batches->ahead = ksl_read_ahead_start((struct ksl_read_ahead_plan){
			.channels = 1, .depth = BATCHES, .fill = fill, .context = batches});
	if (!batches || !batches->ahead)
		return false;
	batches->current = ksl_read_ahead_next(batches->ahead, 0);
	return true;
}

struct kshark_entry *ksl_entry_supply_take(struct ksl_entry_supply *supply)
{
	size_t index = supply->taken % BATCH_ENTRIES;

	if (supply->taken >= BATCH_ENTRIES && index == 0 && !next_batch(supply))
		return NULL;
	/* Plugins allocate for some entries too, on this thread. */
	if (supply->taken++ % TAKEN_PER_PREPARATION == 0)
		prepare_heap();
	if (!supply->batches)
		return malloc(sizeof(struct kshark_entry));

	struct kshark_entry **place = &supply->batches->entries[supply->batches->current][index];
	struct kshark_entry *entry = *place;

	*place = NULL;
	return entry;
}

void ksl_entry_supply_release(struct ksl_entry_supply *supply)
{
	struct ksl_entry_batches *batches = supply->batches;

	if (!batches)
		return;
	ksl_read_ahead_stop(batches->ahead);
	for (size_t slot = 0; slot < BATCHES; slot++) {
		for (size_t i = 0; i < BATCH_ENTRIES; i++)
			free(batches->entries[slot][i]);
	}
	free(batches);
	*supply = (struct ksl_entry_supply){0};
}
