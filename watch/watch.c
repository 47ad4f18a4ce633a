// SPDX-License-Identifier: LGPL-2.1-only

/* Reads pages, and measures them in rounds that end where no CPU can have an earlier event. */
#include "libcore/analysis/options.h"
#include "libcore/event/cursor.h"
#include "watch/clips.h"
#include "watch/page-source.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SECOND INT64_C(1000000000)
/* An event has its time before it can be read, and its CPU may stall in between. */
#define LAG (SECOND / 5)
#define RING_AGE (30 * SECOND)
#define RING_BYTES_PER_CPU ((size_t)16 << 20)
#define FEWEST_RING_BYTES ((size_t)64 << 20)
#define MOST_RING_BYTES ((size_t)1 << 30)
#define ROUNDS_IN_RING 8
#define TIME_BETWEEN_SUMMARIES (10 * SECOND)

#define ALL_READ INT64_MAX

struct ksl_watch {
	struct ksl_watch_settings settings;
	struct ksl_page_source *source;
	struct ksl_options options; /* the caller's, without a history */
	struct ksl_trace *trace;
	struct ksl_ring *ring;
	size_t ring_bytes;
	char *page;
	int64_t *read_until; /* by CPU, within a step: its latest page's time, or ALL_READ */
	struct ksl_cursor *cursor;
	struct ksl_pass *pass;
	struct ksl_digest *digest; /* NULL once it has failed */
	struct ksl_clips clips;
	int64_t began, next_summary;
	bool cannot_read, cannot_measure, cannot_keep;
};

/* ---- Setting up ---- */

static struct ksl_trace *open_header(struct ksl_text header, struct ksl_error *error)
{
	int fd = memfd_create("kslatency-header", MFD_CLOEXEC);
	struct ksl_trace *trace = NULL;
	struct ksl_label path;

	snprintf(path.text, sizeof(path.text), "/proc/self/fd/%d", fd);
	if (fd >= 0 && write(fd, header.bytes, header.length) == (ssize_t)header.length)
		trace = ksl_trace_open(path.text, error);
	else
		ksl_error_set(error, "cannot hold the recording's header: %s", strerror(errno));
	if (fd >= 0)
		close(fd);
	return trace;
}

static bool set_up(struct ksl_watch *watch, struct ksl_error *error)
{
	if (watch->settings.keep > KSL_MOST_CLIPS)
		return KSL_FAIL(error, "at most %d clips can be kept", KSL_MOST_CLIPS);
	watch->trace = open_header(watch->source->header, error);
	watch->ring = watch->trace ? ksl_ring_new(watch->trace, error) : NULL;
	watch->cursor = watch->ring ? ksl_cursor_open(watch->trace, error) : NULL;
	if (!watch->cursor)
		return false;

	size_t cpus = (size_t)watch->ring->cpu_count;

	free(watch->trace->path);
	watch->trace->path = strdup(watch->settings.folder);
	watch->ring_bytes =
		KSL_MAX(KSL_MIN(cpus, MOST_RING_BYTES / RING_BYTES_PER_CPU) * RING_BYTES_PER_CPU,
			FEWEST_RING_BYTES);
	watch->page = malloc(watch->ring->page_size);
	watch->read_until = ksl_array_new(cpus, sizeof(int64_t));
	watch->pass = ksl_pass_new(watch->trace, &watch->options);
	watch->digest = ksl_digest_new(watch->settings.selection);
	if (!watch->trace->path || !watch->page || !watch->read_until || !watch->pass ||
	    !watch->digest)
		return ksl_no_memory(error);
	watch->clips.cutter =
		(struct ksl_cutter){watch->ring, &watch->options, watch->settings.own_pid};
	watch->clips.folder = ksl_folder_open(&watch->settings, error);
	return watch->clips.folder != NULL;
}

struct ksl_watch *ksl_watch_new(const struct ksl_watch_settings *settings,
				struct ksl_page_source *source, struct ksl_error *error)
{
	struct ksl_watch *watch = calloc(1, sizeof(*watch));

	if (!watch) {
		ksl_no_memory(error);
		return NULL;
	}
	watch->settings = *settings;
	watch->source = source;
	watch->began = source->now(source);
	if (settings->options)
		watch->options = *settings->options;
	ksl_options_keep_history(&watch->options, false);
	ksl_options_set_progress(&watch->options, NULL, NULL);
	if (set_up(watch, error))
		return watch;
	ksl_watch_free(watch);
	return NULL;
}

void ksl_watch_free(struct ksl_watch *watch)
{
	if (!watch)
		return;
	ksl_clips_release(&watch->clips);
	ksl_folder_close(watch->clips.folder);
	ksl_digest_free(watch->digest);
	ksl_pass_free(watch->pass);
	ksl_cursor_close(watch->cursor);
	ksl_ring_free(watch->ring);
	ksl_trace_close(watch->trace);
	free(watch->read_until);
	free(watch->page);
	free(watch);
}

/* ---- Reading ---- */

static int cpu_furthest_behind(const struct ksl_watch *watch)
{
	int behind = 0;

	for (int cpu = 1; cpu < watch->ring->cpu_count; cpu++) {
		if (watch->read_until[cpu] < watch->read_until[behind])
			behind = cpu;
	}
	return behind;
}

/* A page from after `now` ends the CPU's turn, or a busy one would never let the step end. */
static bool read_page(struct ksl_watch *watch, int cpu, int64_t now, struct ksl_error *error)
{
	const struct ksl_ring_page *added = NULL;
	enum ksl_page_result result =
		watch->source->read(watch->source, cpu, watch->page, watch->ring->page_size, error);

	if (result == KSL_PAGE_FAILED)
		return false;
	if (result == KSL_PAGE_GIVEN && !ksl_ring_add(watch->ring, cpu, watch->page, &added))
		return ksl_no_memory(error);
	watch->read_until[cpu] = added && added->time <= now ? added->time : ALL_READ;
	return true;
}

/* Reads the pages of one round, and tells before which time every event has been read. */
static bool read_pages(struct ksl_watch *watch, int64_t now, int64_t *until,
		       struct ksl_error *error)
{
	size_t limit = watch->ring->bytes + watch->ring_bytes / ROUNDS_IN_RING;

	for (;;) {
		int cpu = cpu_furthest_behind(watch);

		*until = watch->read_until[cpu];
		if (*until == ALL_READ || watch->ring->bytes >= limit)
			return true;
		if (!read_page(watch, cpu, now, error))
			return false;
	}
}

/* ---- Measuring ---- */

/* An overwritten start only shortens a trace, but a watch has promised to measure that time. */
static void date_first_losses(struct ksl_watch *watch)
{
	for (size_t i = 0; i < watch->cursor->gaps.count; i++) {
		struct ksl_gap *gap = &watch->cursor->gaps.items[i];

		if (gap->start == INT64_MIN)
			gap->start = KSL_MIN(watch->began, gap->end);
	}
}

static struct ksl_analysis *measure(struct ksl_watch *watch, int64_t end, struct ksl_error *error)
{
	ksl_ring_begin_round(watch->ring, watch->cursor, end);
	for (const struct ksl_event *event; (event = ksl_cursor_next(watch->cursor));) {
		if (!ksl_pass_add(watch->pass, event)) {
			ksl_no_memory(error);
			return NULL;
		}
	}
	date_first_losses(watch);

	struct ksl_analysis *take =
		ksl_pass_take_results(watch->pass, watch->cursor, end == INT64_MAX, error);

	watch->cursor->gaps.count = 0;
	if (take && ksl_digest_add_part(watch->digest, take, error))
		return take;
	if (take) {
		ksl_digest_free(watch->digest);
		watch->digest = NULL;
	}
	ksl_analysis_free(take);
	return NULL;
}

static bool run_round(struct ksl_watch *watch, int64_t end, struct ksl_error *error)
{
	struct ksl_analysis *take = measure(watch, end, error);
	bool ok = take != NULL;

	watch->cannot_measure = !take;
	if (take && !watch->cannot_keep) {
		ok = ksl_clips_rank(&watch->clips, &watch->settings, take, end == INT64_MAX, error);
		watch->cannot_keep = !ok;
	}
	if (take && ksl_analysis_summary(take)->events)
		ksl_ring_trim(watch->ring, ksl_analysis_summary(take)->end - RING_AGE,
			      watch->ring_bytes);
	ksl_analysis_free(take);
	return ok;
}

static bool publish(struct ksl_watch *watch, struct ksl_error *error)
{
	struct ksl_analysis *results = ksl_watch_results(watch, error);
	bool published = results && ksl_clips_publish(&watch->clips, results, error);
	const ksl_clip_list *list = &watch->clips.published;

	ksl_analysis_free(results);
	if (!published)
		return false;
	if (list->count && list->items[0]->is_news && watch->settings.new_worst)
		watch->settings.new_worst(&list->items[0]->caught, watch->settings.context);
	if (list->count)
		list->items[0]->is_news = false;
	return true;
}

/* Measures all that was recorded by `now`, up to just before `end`. */
static bool catch_up(struct ksl_watch *watch, int64_t now, int64_t end, struct ksl_error *error)
{
	for (int cpu = 0; cpu < watch->ring->cpu_count; cpu++)
		watch->read_until[cpu] = 0;
	for (int64_t until = 0; until != ALL_READ;) {
		watch->cannot_read = !read_pages(watch, now, &until, error);
		if (watch->cannot_read || !run_round(watch, KSL_MIN(until, end), error))
			return false;
	}
	return true;
}

bool ksl_watch_step(struct ksl_watch *watch, struct ksl_error *error)
{
	int64_t now = watch->source->now(watch->source);

	if (!catch_up(watch, now, now - LAG, error))
		return false;
	if (!watch->clips.has_changed && now < watch->next_summary)
		return true;
	watch->next_summary = now + TIME_BETWEEN_SUMMARIES;
	return publish(watch, error);
}

/* Whatever has failed, all that can still be measured and written is. The first error is told. */
bool ksl_watch_finish(struct ksl_watch *watch, struct ksl_error *error)
{
	bool ok = watch->cannot_read || watch->cannot_measure ||
		  catch_up(watch, watch->source->now(watch->source), INT64_MAX, error);

	if (watch->cannot_read)
		ksl_cursor_warn(watch->cursor, KSL_MISSING,
				"the last events could not be read from the kernel");
	if (!watch->cannot_measure && watch->ring->round_end != INT64_MAX)
		ok &= run_round(watch, INT64_MAX, ok ? error : NULL);
	return publish(watch, ok ? error : NULL) && ok;
}

struct ksl_analysis *ksl_watch_results(struct ksl_watch *watch, struct ksl_error *error)
{
	if (watch->digest)
		return ksl_digest_results(watch->digest, watch->settings.folder, error);
	ksl_no_memory(error);
	return NULL;
}

const struct ksl_trace *ksl_watch_trace(const struct ksl_watch *watch)
{
	return watch->trace;
}

const struct ksl_caught *ksl_watch_clip(const struct ksl_watch *watch, size_t index)
{
	const ksl_clip_list *list = &watch->clips.published;

	return index < list->count ? &list->items[index]->caught : NULL;
}
