// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/scout.h"

#include <pthread.h>
#include <stdlib.h>

#define SHORTEST_RUN 4096
#define RECORD_ALIGNMENT 4

struct ksl_perf_scout {
	int fd;
	uint64_t start, end;
	pthread_t thread;
	bool joined;
	size_t next;

	/* The thread's own until it is joined. */
	struct ksl_perf_parser parser;
	KSL_ARRAY(struct ksl_perf_piece) runs;
	char window[KSL_PERF_READ_SIZE];
};

/* A run that is not kept is just read again. */
static void keep(struct ksl_perf_scout *scout, const struct ksl_perf_piece *run)
{
	if (run->size >= SHORTEST_RUN)
		(void)KSL_PUSH(scout->runs, *run);
}

/* Returns how far it came. */
static size_t search_window(struct ksl_perf_scout *scout, uint64_t offset, size_t length)
{
	bool swap = scout->parser.attrs->swap;
	struct ksl_perf_piece run = {.cpu = KSL_NO_CPU};
	size_t at = 0;

	while (length - at >= KSL_PERF_HEADER_SIZE) {
		struct ksl_perf_record record = ksl_perf_record_at(scout->window + at, swap);
		enum ksl_perf_sample_kind kind = KSL_PERF_BAD_SAMPLE;
		struct ksl_perf_sample sample;

		if (record.type == KSL_PERF_SAMPLE && record.size > length - at)
			break;
		if (record.type == KSL_PERF_SAMPLE)
			kind = ksl_perf_parse_sample(&scout->parser, &record, &sample);
		if (kind == KSL_PERF_TRACEPOINT && sample.has_cpu) {
			struct ksl_perf_piece next =
				ksl_perf_piece_of(&sample, offset + at, record.size);

			if (!ksl_perf_extend(&run, &next, 0)) {
				keep(scout, &run);
				run = next;
			}
		}
		at += kind >= KSL_PERF_BAD_SAMPLE ? RECORD_ALIGNMENT : record.size;
	}
	keep(scout, &run);
	return at;
}

static void *search(void *argument)
{
	struct ksl_perf_scout *scout = argument;
	size_t done = 1;

	for (uint64_t offset = scout->start; done > 0; offset += done) {
		size_t length = (size_t)KSL_MIN(sizeof(scout->window), scout->end - offset);

		if (ksl_read_at(scout->fd, scout->window, length, offset))
			break;
		done = search_window(scout, offset, length);
	}
	return NULL;
}

struct ksl_perf_scout *ksl_perf_scout_start(const struct ksl_perf_attrs *attrs, int fd,
					    uint64_t start, uint64_t end)
{
	struct ksl_perf_scout *scout =
		end - start >= KSL_PERF_WORTH_A_THREAD ? calloc(1, sizeof(*scout)) : NULL;

	if (!scout)
		return NULL;
	scout->fd = fd;
	scout->start = start + (end - start) / 2 / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
	scout->end = end;
	scout->parser.attrs = attrs;
	if (pthread_create(&scout->thread, NULL, search, scout) == 0)
		return scout;
	free(scout);
	return NULL;
}

static void join(struct ksl_perf_scout *scout)
{
	if (!scout->joined)
		pthread_join(scout->thread, NULL);
	scout->joined = true;
}

const struct ksl_perf_piece *ksl_perf_scout_next(struct ksl_perf_scout *scout, uint64_t offset)
{
	if (!scout || offset < scout->start)
		return NULL;
	join(scout);
	while (scout->next < scout->runs.count && scout->runs.items[scout->next].offset < offset)
		scout->next++;
	return scout->next < scout->runs.count ? &scout->runs.items[scout->next] : NULL;
}

void ksl_perf_scout_free(struct ksl_perf_scout *scout)
{
	if (!scout)
		return;
	join(scout);
	free(scout->runs.items);
	free(scout);
}
