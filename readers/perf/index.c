// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/index.h"

#include <stdlib.h>

/* Passing over this many bytes of other records is quicker than another read. */
#define LARGEST_HOLE 2048

static struct ksl_perf_cpu *cpu_of(struct ksl_perf_index *index, int cpu)
{
	if (KSL_COVER(index->cpus, cpu))
		return &index->cpus.items[cpu];
	index->out_of_memory = true;
	return NULL;
}

void ksl_perf_index_lose(struct ksl_perf_index *index, int cpu, int64_t lost)
{
	if (cpu == KSL_NO_CPU) {
		ksl_add_loss(&index->lost_on_next_cpu, lost);
		return;
	}

	struct ksl_perf_cpu *own = cpu_of(index, cpu);

	if (!own)
		return;
	ksl_add_loss(&own->lost, lost);
	own->placed_losses += (uint64_t)KSL_MAX(lost, 0);
}

static void place_loss(struct ksl_perf_index *index)
{
	if (index->lost_on_next_cpu)
		ksl_perf_index_lose(index, index->last_cpu, index->lost_on_next_cpu);
	index->lost_on_next_cpu = 0;
}

void ksl_perf_index_add(struct ksl_perf_index *index, const struct ksl_perf_piece *samples)
{
	struct ksl_perf_cpu *cpu = cpu_of(index, samples->cpu);

	if (!cpu)
		return;
	index->last_cpu = samples->cpu;
	index->is_in_round = true;
	index->latest = KSL_MAX(index->latest, samples->last_time);
	place_loss(index);
	if (cpu->pieces.count && !cpu->lost &&
	    ksl_perf_extend(&cpu->pieces.items[cpu->pieces.count - 1], samples, LARGEST_HOLE))
		return;

	struct ksl_perf_piece piece = *samples;

	piece.lost = cpu->lost;
	piece.order = cpu->pieces.count;
	cpu->lost = 0;
	if (!KSL_STORE(index->storage, cpu->pieces, piece))
		index->out_of_memory = true;
}

void ksl_perf_index_count_losses(struct ksl_perf_index *index, int cpu, uint64_t lost)
{
	struct ksl_perf_cpu *own = cpu_of(index, cpu);

	if (own)
		own->all_losses += lost;
}

static void add_thinned(struct ksl_perf_index *index, int cpu, int64_t start, int64_t end)
{
	if (!KSL_PUSH(index->thinned, ((struct ksl_gap){cpu, start, end, KSL_LOST_UNCOUNTED})))
		index->out_of_memory = true;
}

void ksl_perf_index_throttle(struct ksl_perf_index *index, int cpu, int64_t time)
{
	struct ksl_perf_cpu *own = cpu_of(index, cpu);

	if (own && own->throttled_events++ == 0)
		own->throttled_since = time;
}

void ksl_perf_index_unthrottle(struct ksl_perf_index *index, int cpu, int64_t time)
{
	struct ksl_perf_cpu *own = cpu_of(index, cpu);

	if (!own || !own->throttled_events || --own->throttled_events)
		return;
	add_thinned(index, cpu, own->throttled_since, KSL_MAX(time, own->throttled_since));
	/* The next event must carry the loss, which ends what is known of the tasks. */
	ksl_perf_index_lose(index, cpu, KSL_LOST_UNCOUNTED);
}

void ksl_perf_index_thin_all(struct ksl_perf_index *index)
{
	for (size_t cpu = 0; cpu < index->cpus.count; cpu++)
		add_thinned(index, (int)cpu, INT64_MIN, INT64_MAX);
}

/* A round empties every buffer, so it brings all that happened before the last one ended. */
void ksl_perf_index_end_round(struct ksl_perf_index *index)
{
	index->complete_until = index->latest_of_last_round;
	index->latest_of_last_round = index->latest;
	index->is_in_round = false;
}

/* A sample whose time is far from both its neighbours' is a piece of its own. */
static bool drop_stray_times(struct ksl_perf_cpu *cpu)
{
	struct ksl_perf_piece *pieces = cpu->pieces.items;
	size_t count = cpu->pieces.count, kept = 0;

	for (size_t i = 0; i < count; i++) {
		if (i + 1 < count && pieces[i].first_time == pieces[i].last_time &&
		    ksl_is_out_of_line(kept ? (uint64_t)pieces[kept - 1].last_time : 0,
				       (uint64_t)pieces[i].first_time,
				       (uint64_t)pieces[i + 1].first_time))
			pieces[i + 1].lost = KSL_LOST_UNCOUNTED;
		else
			pieces[kept++] = pieces[i];
	}
	cpu->pieces.count = kept;
	return kept < count;
}

bool ksl_perf_index_drop_stray_times(struct ksl_perf_index *index)
{
	bool any = false;

	for (size_t i = 0; i < index->cpus.count; i++)
		any |= drop_stray_times(&index->cpus.items[i]);
	return any;
}

static int compare_pieces(const void *left, const void *right, void *context)
{
	const struct ksl_perf_piece *a = left, *b = right;

	(void)context;
	return a->first_time != b->first_time ? KSL_COMPARE(a->first_time, b->first_time)
					      : KSL_COMPARE(a->order, b->order);
}

void ksl_perf_index_finish(struct ksl_perf_index *index, int cpus, bool overwritten)
{
	place_loss(index);
	if (cpus > 0)
		cpu_of(index, cpus - 1);
	for (size_t i = 0; i < index->cpus.count; i++) {
		struct ksl_perf_cpu *cpu = &index->cpus.items[i];

		/* The kernel reports a loss with the next record, so the last one has none. */
		if (cpu->all_losses > cpu->placed_losses)
			ksl_add_loss(&cpu->lost, (int64_t)(cpu->all_losses - cpu->placed_losses));
		if (!ksl_storage_sort(index->storage, cpu->pieces.items, cpu->pieces.count,
				      sizeof(*cpu->pieces.items), compare_pieces, NULL))
			index->out_of_memory = true;
		if (cpu->throttled_events)
			add_thinned(index, (int)i, cpu->throttled_since, INT64_MAX);
		if (overwritten && cpu->pieces.count)
			cpu->pieces.items[0].lost = KSL_LOST_UNCOUNTED;
		for (size_t piece = 0; piece < cpu->pieces.count; piece++)
			index->bytes += cpu->pieces.items[piece].size;
	}
}

void ksl_perf_index_release(struct ksl_perf_index *index)
{
	for (size_t i = 0; i < index->cpus.count; i++)
		KSL_UNSTORE(index->storage, index->cpus.items[i].pieces);
	free(index->cpus.items);
	free(index->thinned.items);
}
