// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/checkpoints.h"

#include "libcore/event/warnings.h"

#include <stdlib.h>

#define FIRST_SPACING 1024 /* events */
#define MAX_COUNT 2048
#define MAX_BYTES ((size_t)8 << 20)

uint64_t ksl_checkpoints_spacing(const struct ksl_checkpoints *checkpoints)
{
	return (uint64_t)FIRST_SPACING << checkpoints->halvings;
}

static void lower_earliest(struct ksl_checkpoint *checkpoint, int64_t time)
{
	checkpoint->earliest_after = KSL_MIN(checkpoint->earliest_after, time);
}

/* Until the finish, `earliest_after` covers only the events up to the next checkpoint. */
void ksl_checkpoints_note_earliest(struct ksl_checkpoints *checkpoints, int64_t time)
{
	if (checkpoints->list.count)
		lower_earliest(&checkpoints->list.items[checkpoints->list.count - 1], time);
}

static size_t size_of(const struct ksl_checkpoint *checkpoint)
{
	return checkpoint->lanes.capacity * sizeof(*checkpoint->lanes.items) +
	       checkpoint->places.capacity;
}

static void release(struct ksl_checkpoint *checkpoint)
{
	free(checkpoint->lanes.items);
	ksl_buffer_release(&checkpoint->places);
}

static void drop_every_second(struct ksl_checkpoints *checkpoints)
{
	struct ksl_checkpoint *list = checkpoints->list.items;

	for (size_t i = 0; i < checkpoints->list.count; i++) {
		if (i % 2 == 0) {
			list[i / 2] = list[i];
			continue;
		}
		lower_earliest(&list[i / 2], list[i].earliest_after);
		checkpoints->bytes -= size_of(&list[i]);
		release(&list[i]);
	}
	checkpoints->list.count = (checkpoints->list.count + 1) / 2;
	checkpoints->halvings++;
}

void ksl_checkpoints_add(struct ksl_checkpoints *checkpoints, struct ksl_checkpoint checkpoint)
{
	if (checkpoints->list.count == MAX_COUNT || checkpoints->bytes > MAX_BYTES)
		drop_every_second(checkpoints);
	checkpoint.earliest_after = INT64_MAX;
	if (KSL_PUSH(checkpoints->list, checkpoint))
		checkpoints->bytes += size_of(&checkpoint);
	else
		release(&checkpoint);
}

void ksl_checkpoints_finish(struct ksl_checkpoints *checkpoints, bool can_resume)
{
	struct ksl_checkpoint *list = checkpoints->list.items;

	for (size_t i = checkpoints->list.count; i-- > 0;) {
		if (i > 0)
			lower_earliest(&list[i - 1], list[i].earliest_after);
		if (!can_resume)
			list[i].lanes.count = 0;
	}
}

const struct ksl_checkpoint *ksl_checkpoints_before(const struct ksl_checkpoints *checkpoints,
						    int64_t from)
{
	const struct ksl_checkpoint *list = checkpoints->list.items;
	size_t end;

	KSL_BISECT(end, 0, checkpoints->list.count, list[end].latest_before < from);
	while (end > 0 && !list[end - 1].lanes.count)
		end--;
	return end > 0 ? &list[end - 1] : NULL;
}

int64_t ksl_checkpoints_time_to_stop(const struct ksl_checkpoints *checkpoints, int64_t to)
{
	const struct ksl_checkpoint *list = checkpoints->list.items;
	size_t at;

	KSL_BISECT(at, 0, checkpoints->list.count, list[at].earliest_after <= to);
	return at < checkpoints->list.count ? list[at].latest_before : INT64_MAX;
}

void ksl_checkpoints_free(struct ksl_checkpoints *checkpoints)
{
	if (!checkpoints)
		return;
	for (size_t i = 0; i < checkpoints->list.count; i++)
		release(&checkpoints->list.items[i]);
	free(checkpoints->list.items);
	free(checkpoints->gaps.items);
	ksl_warnings_release(&checkpoints->warnings);
	free(checkpoints);
}
