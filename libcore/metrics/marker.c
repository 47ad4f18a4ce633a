// SPDX-License-Identifier: LGPL-2.1-only

/*
 * Android's markers. "B|tgid|name" and "E" nest within the thread that writes them.
 * "S|tgid|name|cookie" and "F|tgid|name|cookie" match across threads, and so do
 * "G|tgid|track|name|cookie" and "H|tgid|track|cookie". Android 13 has the name in "H" too.
 */
#include "libcore/event/describe.h"
#include "libcore/metrics/keyed.h"

#include <stdlib.h>

struct markers {
	struct ksl_keyed slices;      /* by thread */
	struct ksl_map open_names;    /* how many slices each thread has open under each name */
	struct ksl_starts spans;      /* from "S", by text and thread */
	struct ksl_map writers;	      /* by text: of those spans */
	struct ksl_buffer track_text; /* stands for the text of a "G" or an "H" */
};

struct writers {
	uint32_t count;
	uint32_t latest, earlier; /* tasks */
};

static struct ksl_text after(struct ksl_text text, size_t length)
{
	return (struct ksl_text){text.bytes + length, text.length - length};
}

/* What follows "X|tgid|". False if the text does not begin that way. */
static bool take_name(struct ksl_text text, struct ksl_text *name)
{
	size_t end = 2;

	while (end < text.length && text.bytes[end] >= '0' && text.bytes[end] <= '9')
		end++;
	if (end == 2 || end >= text.length || text.bytes[end] != '|')
		return false;
	*name = after(text, end + 1);
	return true;
}

static uint32_t task_of(struct ksl_binding *binding, const struct ksl_event *event)
{
	return ksl_subject_at(binding->listener->system, event, 0).task;
}

/* ---- B and E ---- */

static int64_t thread_of(struct ksl_binding *binding, const struct ksl_event *event)
{
	uint32_t task = task_of(binding, event);

	return task ? (int64_t)task : -(int64_t)event->cpu;
}

/* Returns the new count. */
static int64_t count_slice(struct ksl_listener *listener, int64_t thread, uint32_t row, int change)
{
	struct ksl_map *names = &((struct markers *)listener->state)->open_names;
	int64_t key[] = {thread, row};

	names->value_size = sizeof(int64_t);

	uint32_t entry = ksl_map_add(names, key, sizeof(key));
	int64_t *stored = ksl_map_value(names, entry);

	if (!ksl_have_memory(listener->system, stored))
		return 0;

	int64_t count = *stored += change;

	if (!count)
		ksl_map_remove(names, entry);
	return count;
}

static void begin_slice(struct ksl_binding *binding, const struct ksl_event *event,
			struct ksl_text name)
{
	int64_t thread = thread_of(binding, event);
	uint32_t row = ksl_series_row(binding->listener->series, name);

	count_slice(binding->listener, thread, row, 1);
	ksl_starts_key(ksl_starts_of(binding), thread, 0);
	ksl_keyed_open(binding, event, KSL_NEST, row);
}

/*
 * For an end whose name is not open. Chromium writes "name|arguments|category", with other
 * arguments at the end. Some drivers misspell their ends, so any other leaves the innermost slice
 * in doubt.
 */
static bool find_row_meant(struct ksl_binding *binding, struct ksl_text name, uint32_t *row)
{
	struct ksl_start *innermost = ksl_starts_find(ksl_starts_of(binding));
	const char *bar = memchr(name.bytes, '|', name.length);

	if (!innermost || innermost->subject.row >= binding->listener->series->rows.texts.count)
		return false;

	const char *begun = binding->listener->series->rows.texts.items[innermost->subject.row];
	size_t length = bar ? (size_t)(bar - name.bytes) : name.length;

	if (strcspn(begun, "|") == length && memcmp(begun, name.bytes, length) == 0) {
		*row = innermost->subject.row;
		return true;
	}
	innermost->called_off = true;
	return false;
}

/* Slices nest, so any number of them may have begun before the trace. */
static void end_slice(struct ksl_binding *binding, const struct ksl_event *event,
		      struct ksl_text name)
{
	struct ksl_series *series = binding->listener->series;
	int64_t thread = thread_of(binding, event);
	uint32_t row = name.length ? ksl_series_row(series, name) : KSL_UNKNOWN_ROW;

	ksl_starts_key(ksl_starts_of(binding), thread, 0);

	bool may_close = !name.length || count_slice(binding->listener, thread, row, 0) ||
			 find_row_meant(binding, name, &row);

	for (struct ksl_start slice;
	     may_close && ksl_starts_take(ksl_starts_of(binding), &slice);) {
		count_slice(binding->listener, thread, slice.subject.row, -1);
		if (!name.length || slice.subject.row == row) {
			ksl_add_in_thread(series, slice.mark, ksl_mark_at(event), slice.subject);
			return;
		}
		ksl_drop_now(series, &slice, KSL_DROP_NO_END);
	}
	ksl_series_drop(series, (struct ksl_mark){0}, ksl_mark_at(event),
			ksl_subject_at(binding->listener->system, event, row),
			KSL_DROP_START_OUTSIDE);
}

/* ---- S and F. Threads in different pid namespaces may write equal texts. ---- */

static struct ksl_starts *spans_under(struct markers *markers, struct ksl_text text, uint32_t task)
{
	ksl_key_begin(&markers->spans.key);
	ksl_key_add_number(&markers->spans.key, task);
	ksl_key_add_text(&markers->spans.key, text);
	return &markers->spans;
}

static uint32_t row_of_span(struct ksl_binding *binding, struct ksl_text name)
{
	const char *cookie = memrchr(name.bytes, '|', name.length);

	return ksl_series_row(binding->listener->series,
			      (struct ksl_text){name.bytes, cookie ? (size_t)(cookie - name.bytes)
								   : name.length});
}

static void begin_span(struct ksl_binding *binding, const struct ksl_event *event,
		       struct ksl_text text, uint32_t row)
{
	struct markers *markers = binding->listener->state;
	struct ksl_start span = {.mark = ksl_mark_at(event),
				 .subject = ksl_subject_at(binding->listener->system, event, row)};
	struct ksl_starts *spans = spans_under(markers, text, span.subject.task);

	markers->writers.value_size = sizeof(struct writers);

	struct writers *writers = ksl_map_put(&markers->writers, text.bytes, text.length);

	if (!ksl_have_memory(binding->listener->system, writers))
		return;
	writers->count += !ksl_starts_find(spans);
	span.value = strtoll(text.bytes, NULL, 10);
	span.subject.needs_all_cpus = true;
	if (writers->latest != span.subject.task)
		writers->earlier = writers->latest;
	writers->latest = span.subject.task;
	ksl_starts_open(spans, binding->listener->series, KSL_REPLACE, span);
}

static void end_span(struct ksl_binding *binding, const struct ksl_event *event,
		     struct ksl_text text, uint32_t row)
{
	struct markers *markers = binding->listener->state;
	struct ksl_subject own = ksl_subject_at(binding->listener->system, event, row);
	uint32_t entry = ksl_map_find(&markers->writers, text.bytes, text.length);
	struct writers *writers = ksl_map_value(&markers->writers, entry);
	struct ksl_start span;

	if (writers && ksl_starts_take(spans_under(markers, text, own.task), &span)) {
		ksl_add_in_thread(binding->listener->series, span.mark, ksl_mark_at(event),
				  span.subject);
	} else if (writers && ksl_starts_take(spans_under(markers, text, writers->latest), &span)) {
		/* The latest gives the shortest sample, but this end may have been the earlier's.
		 */
		struct ksl_start *earlier =
			ksl_starts_find(spans_under(markers, text, writers->earlier));

		if (earlier)
			earlier->called_off = true;
		ksl_series_add(binding->listener->series, span.mark, ksl_mark_at(event),
			       span.subject);
	} else {
		ksl_starts_drop_end(spans_under(markers, text, 0), binding->listener->series, event,
				    own);
		return;
	}
	if (writers->latest == span.subject.task && span.subject.task == own.task)
		writers->latest = writers->earlier;
	if (!--writers->count)
		ksl_map_remove(&markers->writers, entry);
}

/* ---- G and H ---- */

/* Both become "tgid/track|cookie", which no "S" can have. `name` is what follows the tgid. */
static void take_track_marker(struct ksl_binding *binding, const struct ksl_event *event,
			      struct ksl_text text, struct ksl_text name)
{
	struct ksl_buffer *key = &((struct markers *)binding->listener->state)->track_text;
	const char *track_end = memchr(name.bytes, '|', name.length);
	const char *cookie = memrchr(name.bytes, '|', name.length);
	bool begins = text.bytes[0] == 'G';

	if (!track_end || (begins && cookie == track_end))
		return;

	size_t track_length = (size_t)(track_end - name.bytes);

	key->count = 0;
	ksl_buffer_add(key, text.bytes + 2, text.length - name.length - 3);
	ksl_buffer_add_string(key, "/");
	ksl_buffer_add(key, name.bytes, track_length);
	ksl_buffer_add(key, cookie, name.length - (size_t)(cookie - name.bytes));
	text = ksl_text_of(ksl_buffer_string(key));
	if (!ksl_have_memory(binding->listener->system, !key->failed))
		return;
	if (begins)
		begin_span(binding, event, text,
			   row_of_span(binding, after(name, track_length + 1)));
	else
		end_span(binding, event, text, KSL_UNKNOWN_ROW);
}

static void on_marker(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_text text = ksl_event_line(event, &binding->fields[0]), name = {"", 0};

	if (!text.length || (text.length > 1 && text.bytes[1] != '|'))
		return;

	bool has_name = take_name(text, &name);

	if (text.bytes[0] == 'E')
		end_slice(binding, event, name);
	else if (text.bytes[0] == 'B' && has_name)
		begin_slice(binding, event, name);
	else if (text.bytes[0] == 'S' && has_name)
		begin_span(binding, event, after(text, 2), row_of_span(binding, name));
	else if (text.bytes[0] == 'F' && has_name)
		end_span(binding, event, after(text, 2), row_of_span(binding, name));
	else if ((text.bytes[0] == 'G' || text.bytes[0] == 'H') && has_name)
		take_track_marker(binding, event, text, name);
}

/* Another thread may end a span, so only the death of its process rules that out. */
static bool has_died(const struct ksl_tasks *tasks, const struct ksl_start *span)
{
	const struct ksl_task *writer = &tasks->all.items[span->subject.task];
	uint32_t leader = ksl_tasks_find(tasks, span->value, span->mark.time);
	const struct ksl_task *process = leader ? &tasks->all.items[leader] : writer;

	return span->subject.task && (writer->ended || writer->exiting) &&
	       (process->ended || process->exiting);
}

static bool drop_if_died(struct ksl_listener *listener, const struct ksl_start *span)
{
	const struct ksl_tasks *tasks = &listener->system->tasks;

	if (!has_died(tasks, span))
		return false;
	ksl_drop_start(listener->series, span, tasks->all.items[span->subject.task].last_seen,
		       KSL_DROP_GIVEN_UP);
	return true;
}

/* ---- Sweeps. What is counted by row or by text is counted anew. ---- */

static void keep_slice(struct ksl_listener *listener, struct ksl_sweep *sweep,
		       const struct ksl_start *slice, struct ksl_text key)
{
	(void)sweep;
	count_slice(listener, ksl_key_part(key, 0).number, slice->subject.row, 1);
}

static bool drop_span_if_over(struct ksl_listener *listener, const struct ksl_start *span,
			      bool must_go)
{
	return (must_go || listener->system->tasks.all.items[span->subject.task].ended) &&
	       drop_if_died(listener, span);
}

static void keep_span(struct ksl_listener *listener, struct ksl_sweep *sweep,
		      const struct ksl_start *span, struct ksl_text key)
{
	struct markers *markers = listener->state;
	const char *text = ksl_key_part(key, 1).string;
	struct writers *writers = text ? ksl_map_get(&markers->writers, text, strlen(text)) : NULL;

	ksl_sweep_keep_task(sweep,
			    ksl_tasks_find(&listener->system->tasks, span->value, span->mark.time));
	if (writers) {
		writers->count++;
		ksl_sweep_keep_task(sweep, writers->latest);
		ksl_sweep_keep_task(sweep, writers->earlier);
	}
}

static void sweep_markers(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	struct markers *markers = listener->state;

	ksl_map_release(&markers->open_names);
	ksl_sweep_starts(listener, sweep, &markers->slices.starts,
			 (struct ksl_start_rules){ksl_drop_if_thread_died, keep_slice});
	for (uint32_t entry = 0; entry < markers->writers.count; entry++)
		((struct writers *)ksl_map_value(&markers->writers, entry))->count = 0;
	ksl_sweep_starts(listener, sweep, &markers->spans,
			 (struct ksl_start_rules){drop_span_if_over, keep_span});
	for (uint32_t entry = (uint32_t)markers->writers.count; entry--;) {
		if (!((const struct writers *)ksl_map_value(&markers->writers, entry))->count)
			ksl_map_remove(&markers->writers, entry);
	}
}

static void finish(struct ksl_listener *listener)
{
	struct markers *markers = listener->state;

	for (struct ksl_start slice; ksl_keyed_take_any(listener, &slice);) {
		if (slice.called_off)
			ksl_series_drop_maybe_open(listener->series, slice.mark, slice.subject,
						   "the name of its B marker in each E");
		else
			ksl_add_open_in_thread(listener->series, slice.mark, slice.subject);
	}
	for (struct ksl_start span; ksl_starts_take_any(&markers->spans, &span);) {
		if (drop_if_died(listener, &span))
			continue;
		if (span.called_off)
			ksl_series_drop_maybe_open(listener->series, span.mark, span.subject,
						   "a cookie of its own in each S marker");
		else
			ksl_series_add_open(listener->series, span.mark, span.subject);
	}
}

static void list_state(void *state, struct ksl_contents *contents)
{
	struct markers *markers = state;

	ksl_keyed_list_state(state, contents);
	ksl_own_map(contents, &markers->open_names);
	ksl_own_starts(contents, &markers->spans);
	ksl_own_map(contents, &markers->writers);
	KSL_OWN_ARRAY(contents, markers->track_text);
}

static const struct ksl_hook hooks[] = {
	{"print", on_marker, {"?$buf"}},
	{0},
};

const struct ksl_listener_kind ksl_marker_listener = {
	.state_size = sizeof(struct markers),
	.hooks = hooks,
	.sweep = sweep_markers,
	.has_endless_rows = true,
	.finish = finish,
	.list_state = list_state,
};
