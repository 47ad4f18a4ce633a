// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/load/offsets.h"

#include <stdlib.h>

#define COUNT_SIZE 4

static bool list_blocks_to(struct ksl_offsets *offsets, const struct ksl_dat_file *file,
			   struct ksl_dat_place place)
{
	struct ksl_block_start block = {place.stream->offset + COUNT_SIZE, 0};

	if (offsets->blocks.count)
		block = offsets->blocks.items[offsets->blocks.count - 1];
	else if (!KSL_PUSH(offsets->blocks, block))
		return false;
	while (block.in_file < place.batch_offset) {
		uint32_t sizes[2];

		if (ksl_read_at(file->fd, sizes, sizeof(sizes), block.in_file))
			return false;
		block.in_file += sizeof(sizes) + ksl_load32(&sizes[0], file->points.swap);
		block.unpacked += ksl_load32(&sizes[1], file->points.swap);
		if (!KSL_PUSH(offsets->blocks, block))
			return false;
	}
	return true;
}

static int by_place_in_file(const void *left, const void *right)
{
	const struct ksl_block_start *a = left, *b = right;

	return KSL_COMPARE(a->in_file, b->in_file);
}

bool ksl_offsets_enter_batch(struct ksl_offsets *offsets, const struct ksl_dat_file *file,
			     struct ksl_dat_place place)
{
	struct ksl_block_start batch = {place.batch_offset,
					place.batch_offset - place.stream->offset};
	const struct ksl_block_start *found = &batch;

	if (place.stream->buffer->compressed && batch.unpacked)
		found = list_blocks_to(offsets, file, place)
				? bsearch(&batch, offsets->blocks.items, offsets->blocks.count,
					  sizeof(batch), by_place_in_file)
				: NULL;
	if (found)
		offsets->batch = *found;
	return found != NULL;
}
