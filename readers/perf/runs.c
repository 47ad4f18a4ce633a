// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/runs.h"

#include "libcore/base/parallel.h"

#include <stdlib.h>

#define STRETCH_SIZE (1 << 20)
#define WINDOW_SIZE (128 * 1024) /* any record fits */
#define RECORD_ALIGNMENT 8
/* Shorter runs are left to the pass, so that the list stays small. */
#define SHORTEST_RUN 1024

struct search {
	struct ksl_perf_stretch *stretch;
	struct ksl_perf_parser parser;
	struct ksl_perf_piece run;
	char window[WINDOW_SIZE];
};

/* A run that finds no memory is left to the pass too. */
static void keep_run(struct ksl_perf_stretch *stretch, struct ksl_perf_piece run)
{
	if (run.size >= SHORTEST_RUN)
		(void)KSL_PUSH(stretch->runs, run);
}

/* Goes through the records that begin before `limit`. Returns where the next one would. */
static size_t search_window(struct search *search, uint64_t offset, size_t length, size_t limit)
{
	struct ksl_perf_piece run = search->run;
	bool swap = search->parser.attrs->swap;
	size_t at = 0;

	while (at < limit) {
		struct ksl_perf_record record = ksl_perf_record_at(search->window + at, swap);
		struct ksl_perf_sample sample;

		if (record.type == KSL_PERF_SAMPLE && record.size > length - at)
			break;
		if (record.type != KSL_PERF_SAMPLE ||
		    ksl_perf_parse_sample(&search->parser, &record, &sample) !=
			    KSL_PERF_TRACEPOINT ||
		    !sample.has_cpu) {
			at += RECORD_ALIGNMENT;
			continue;
		}

		struct ksl_perf_piece next = ksl_perf_piece_of(&sample, offset + at, record.size);

		if (!ksl_perf_extend(&run, &next, 0)) {
			keep_run(search->stretch, run);
			run = next;
		}
		at += record.size;
	}
	search->run = run;
	return at;
}

static void search_stretch(size_t index, void *context)
{
	struct ksl_perf_runs *runs = context;
	const struct ksl_perf_file *file = runs->file;
	uint64_t offset = runs->start + index * STRETCH_SIZE;
	uint64_t end = KSL_MIN(offset + STRETCH_SIZE, runs->end);
	struct search *search = malloc(sizeof(*search));

	if (!search)
		return;
	search->stretch = &runs->stretches[index];
	search->parser = (struct ksl_perf_parser){.attrs = &file->attrs};
	search->run = (struct ksl_perf_piece){.cpu = KSL_NO_CPU};
	for (size_t done = 1; done && offset < end; offset += done) {
		size_t wanted = (size_t)(end - offset);
		size_t length = (size_t)KSL_MIN(KSL_MIN(wanted + UINT16_MAX, WINDOW_SIZE),
						file->data_end - offset);

		if (length < KSL_PERF_HEADER_SIZE ||
		    ksl_read_at(file->fd, search->window, length, offset))
			break;
		done = search_window(search, offset, length,
				     KSL_MIN(wanted, length - KSL_PERF_HEADER_SIZE + 1));
	}
	keep_run(search->stretch, search->run);
	free(search);
}

void ksl_perf_runs_search(struct ksl_perf_runs *runs, uint64_t offset)
{
	if (offset < runs->end)
		return;

	uint64_t size =
		KSL_MIN(runs->file->data_end - offset, (uint64_t)KSL_PERF_STRETCHES * STRETCH_SIZE);

	ksl_perf_runs_forget(runs);
	runs->start = offset;
	runs->end = offset + size;
	ksl_in_parallel((size_t)((size + STRETCH_SIZE - 1) / STRETCH_SIZE), search_stretch, runs);
}

const struct ksl_perf_piece *ksl_perf_run_at(struct ksl_perf_runs *runs, uint64_t offset)
{
	if (offset >= runs->end)
		return NULL;

	struct ksl_perf_stretch *stretch = &runs->stretches[(offset - runs->start) / STRETCH_SIZE];

	for (; stretch->passed < stretch->runs.count; stretch->passed++) {
		const struct ksl_perf_piece *run = &stretch->runs.items[stretch->passed];

		if (run->offset >= offset)
			return run->offset == offset ? run : NULL;
	}
	return NULL;
}

void ksl_perf_runs_forget(struct ksl_perf_runs *runs)
{
	for (size_t i = 0; i < KSL_PERF_STRETCHES; i++) {
		free(runs->stretches[i].runs.items);
		runs->stretches[i] = (struct ksl_perf_stretch){0};
	}
}
