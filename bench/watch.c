// SPDX-License-Identifier: LGPL-2.1-only

/* Feeds a trace.dat's pages to a watch, and compares its CPU time with that of a report. */
#include "readers/tracedat/batch.h"
#include "watch/page-source.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define STEP 250000000

struct cpu {
	struct ksl_batch_reader reader;
	struct ksl_batch batch;
	size_t given; /* of the batch */
};

struct recording {
	struct ksl_page_source source;
	struct ksl_dat_file *file;
	struct cpu *cpus;
	int64_t now;
};

/* NULL at the end. */
static const char *next_page(struct recording *recording, struct cpu *cpu)
{
	while (cpu->reader.stream && cpu->given >= cpu->batch.pages.count && !cpu->batch.is_last) {
		ksl_batch_read(&cpu->reader, &recording->file->unpacker,
			       (struct ksl_batch_sizes){64 << 10, KSL_MAX_BLOCK}, &cpu->batch);
		cpu->given = 0;
	}
	return cpu->given < cpu->batch.pages.count ? cpu->batch.pages.items + cpu->given : NULL;
}

static int64_t time_of_next_page(struct recording *recording, int cpu)
{
	const char *page = next_page(recording, &recording->cpus[cpu]);

	return page ? (int64_t)ksl_load64(page, recording->file->points.swap) : INT64_MAX;
}

static enum ksl_page_result read_page(struct ksl_page_source *source, int number, void *page,
				      size_t size, struct ksl_error *error)
{
	struct recording *recording = (struct recording *)source;
	struct cpu *cpu = &recording->cpus[number];

	(void)error;
	if (time_of_next_page(recording, number) > recording->now)
		return KSL_NO_PAGE_YET;
	memcpy(page, next_page(recording, cpu), KSL_MIN(size, cpu->batch.pages.count - cpu->given));
	cpu->given += size;
	return KSL_PAGE_GIVEN;
}

static int64_t tell_time(struct ksl_page_source *source)
{
	return ((struct recording *)source)->now;
}

/* False once no page is left. */
static bool advance_time(struct recording *recording)
{
	int64_t next = INT64_MAX;

	for (int cpu = 0; cpu < recording->file->trace->cpus; cpu++)
		next = KSL_MIN(next, time_of_next_page(recording, cpu));
	if (next < INT64_MAX)
		recording->now = KSL_MAX(recording->now + STEP, next);
	return next < INT64_MAX;
}

static double cpu_seconds(long *peak_kib)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	*peak_kib = usage.ru_maxrss;
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void forget_peak_memory(void)
{
	FILE *file = fopen("/proc/self/clear_refs", "w");

	if (!file)
		return;
	fputs("5", file);
	fclose(file);
}

/* Version 7 has a part of its header at its end. */
static size_t header_size(const struct ksl_dat_file *file)
{
	return file->version == 6 && file->readable.count ? file->readable.items[0]->offset
							  : file->size;
}

static struct ksl_watch *start_watch(struct recording *recording,
				     const struct ksl_watch_settings *settings,
				     struct ksl_error *error)
{
	const struct ksl_dat_file *file = recording->file;
	size_t size = header_size(file);
	char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file->fd, 0);

	if (bytes == MAP_FAILED) {
		ksl_error_set(error, "cannot map the trace");
		return NULL;
	}
	recording->source = (struct ksl_page_source){{bytes, size}, read_page, tell_time};

	struct ksl_watch *watch = ksl_watch_new(settings, &recording->source, error);

	munmap(bytes, size);
	forget_peak_memory();
	for (size_t i = 0; i < file->readable.count; i++)
		recording->cpus[file->readable.items[i]->cpu].reader =
			ksl_batch_reader(file, file->readable.items[i]);
	return watch;
}

static bool report(struct ksl_trace *trace, const struct ksl_options *options, uint64_t *events,
		   struct ksl_error *error)
{
	struct ksl_analysis *analysis = ksl_analyse(trace, options, error);

	if (!analysis)
		return false;
	for (size_t i = 0; i < ksl_analysis_series_count(analysis); i++)
		ksl_table_free(ksl_table_new(ksl_analysis_series(analysis, i), NULL, KSL_BY_ROW));
	*events = ksl_analysis_summary(analysis)->events;
	ksl_analysis_free(analysis);
	return true;
}

static bool race(struct recording *recording, const struct ksl_watch_settings *settings,
		 struct ksl_error *error)
{
	struct ksl_watch *watch = start_watch(recording, settings, error);
	long peak, ignored;
	double start = cpu_seconds(&ignored);
	bool ok = watch != NULL;
	uint64_t events = 0;

	while (ok && advance_time(recording))
		ok = ksl_watch_step(watch, error);
	ok = ok && ksl_watch_finish(watch, error);
	ksl_watch_free(watch);

	double watching = cpu_seconds(&peak) - start;

	if (!ok || !report(recording->file->trace, settings->options, &events, error))
		return false;

	double reporting = cpu_seconds(&ignored) - start - watching;

	printf("CPU time for each event: watch %.0f ns, report %.0f ns (%.2fx); the watch took %ld MiB\n",
	       watching * 1e9 / (double)events, reporting * 1e9 / (double)events,
	       watching / reporting, peak >> 10);
	return true;
}

int main(int argc, char **argv)
{
	struct ksl_error error = {
		.message = "usage: bench-watch TRACE.dat NEW-FOLDER CLIPS [METRIC]..."};
	struct ksl_trace *trace = argc >= 4 ? ksl_trace_open(argv[1], &error) : NULL;
	struct ksl_options *options = ksl_options_new();
	struct recording recording = {0};
	bool ok = options && trace && !ksl_clip_is_text(trace) &&
		  (recording.cpus = ksl_array_new((size_t)trace->cpus, sizeof(struct cpu)));

	for (int i = 4; ok && i < argc; i++)
		ok = ksl_options_add_metric(options, argv[i]);
	if (ok) {
		recording.file = trace->source_data;
		ok = race(&recording,
			  &(struct ksl_watch_settings){.options = options,
						       .keep = strtoul(argv[3], NULL, 10),
						       .folder = argv[2]},
			  &error);
	}
	if (!ok)
		fprintf(stderr, "%s\n", error.message);
	for (int cpu = 0; recording.cpus && cpu < trace->cpus; cpu++) {
		ksl_scan_release(&recording.cpus[cpu].reader.scan);
		ksl_buffer_release(&recording.cpus[cpu].batch.pages);
	}
	free(recording.cpus);
	ksl_options_free(options);
	ksl_trace_close(trace);
	return ok ? 0 : 2;
}
