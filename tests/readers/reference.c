// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/readers/reference.h"

#include "libcore/event/source.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <trace-cmd.h>

#define SMALLEST_PAGE 4096

/* The hook by which LeakSanitizer learns whose leaks are not ours. */
__attribute__((visibility("default"))) const char *
other_leaks(void) __asm__("__lsan_default_suppressions");

const char *other_leaks(void)
{
	/* The stacks of what those libraries get from sscanf("%ms") end inside libc. */
	return "leak:libtracecmd\nleak:libtraceevent\nleak:sscanf\n";
}

static struct tracecmd_input *open_instance(struct tracecmd_input *top, const char *name)
{
	for (int i = 0; i < tracecmd_buffer_instances(top); i++) {
		if (strcmp(tracecmd_buffer_instance_name(top, i), name) == 0)
			return tracecmd_buffer_instance_handle(top, i);
	}
	fail_msg("libtracecmd knows no buffer '%s'", name);
	return NULL;
}

static void assert_same_fields(const struct ksl_event_type *type, struct tep_event *theirs)
{
	size_t count = 0;

	for (struct tep_format_field *field = theirs->format.fields; field; field = field->next) {
		const struct ksl_field *ours = ksl_type_field(type, count++);

		assert_string_equal(ours->name, field->name);
		assert_int_equal(ours->offset, field->offset);
		assert_int_equal(ours->is_signed, !!(field->flags & TEP_FIELD_IS_SIGNED));
		assert_int_equal(ours->kind == KSL_FIELD_NUMBER,
				 !(field->flags & TEP_FIELD_IS_ARRAY) && field->size > 0);
		if (ours->place != KSL_PLACE_TAIL)
			assert_int_equal(ours->size, field->size);
	}
	assert_int_equal(ksl_type_field_count(type), count);
	assert_string_equal(type->name, theirs->name);
	assert_string_equal(type->system, theirs->system);
}

/* libtracecmd overlooks a loss unless an event is the very first entry of its page. */
static bool follows_other_entries(struct tep_handle *tep, const struct tep_record *record)
{
	return record->offset % SMALLEST_PAGE > 8 + (unsigned int)tep_get_header_page_size(tep);
}

static void assert_same_event(const struct ksl_event *event, struct tracecmd_input *input,
			      int *checked_ids)
{
	struct tep_handle *tep = tracecmd_get_tep(input);
	struct tep_record *record = tracecmd_read_data(input, event->cpu);

	if (!record) {
		fail_msg("libtracecmd has no more events on CPU %d", event->cpu);
		return;
	}
	assert_int_equal(event->time, record->ts);
	assert_int_equal(event->pid, tep_data_pid(tep, record));
	assert_int_equal(event->size, record->size);
	assert_true(memcmp(event->data, record->data, event->size) == 0);
	assert_int_equal(event->flags.preempt_depth, tep_data_preempt_count(tep, record) & 0xf);
	assert_int_equal(!!(event->flags.bits & KSL_FLAG_HARDIRQ),
			 !!(tep_data_flags(tep, record) & 0x08));
	if (record->missed_events || !follows_other_entries(tep, record))
		assert_int_equal(event->lost, record->missed_events);
	if (checked_ids[event->type->index] != tep_data_type(tep, record) + 1)
		assert_same_fields(event->type, tep_find_event_by_record(tep, record));
	checked_ids[event->type->index] = tep_data_type(tep, record) + 1;
	tracecmd_free_record(record);
}

static size_t compare_events(struct ksl_trace *trace, struct tracecmd_input **inputs)
{
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);
	int *checked_ids = ksl_array_new(ksl_trace_type_count(trace), sizeof(int));
	size_t count = 0;

	for (const struct ksl_event *event; (event = ksl_cursor_next(cursor)); count++)
		assert_same_event(event, inputs[event->buffer], checked_ids);
	if (ksl_cursor_damage(cursor))
		fail_msg("%s: %s", trace->path, ksl_cursor_damage(cursor));
	free(checked_ids);
	ksl_cursor_close(cursor);
	return count;
}

size_t assert_same_as_libtracecmd(const char *path)
{
	struct ksl_error error;
	struct ksl_trace *trace = ksl_trace_open(path, &error);

	if (!trace) {
		fail_msg("%s", error.message);
		return 0;
	}
	tracecmd_set_loglevel(TEP_LOG_NONE);

	size_t buffers = ksl_trace_buffer_count(trace);
	struct tracecmd_input *top = tracecmd_open(path, TRACECMD_FL_LOAD_NO_PLUGINS);
	struct tracecmd_input **inputs = ksl_array_new(buffers, sizeof(struct tracecmd_input *));

	assert_non_null(top);
	assert_int_equal(buffers, tracecmd_buffer_instances(top) + 1);
	assert_int_equal(trace->cpus, tep_get_cpus(tracecmd_get_tep(top)));
	for (size_t i = 0; i < buffers; i++)
		inputs[i] = i ? open_instance(top, ksl_trace_buffer_name(trace, i)) : top;

	size_t count = compare_events(trace, inputs);

	for (size_t i = buffers; i-- > 0;) {
		for (int cpu = 0; cpu < trace->cpus; cpu++)
			assert_null(tracecmd_read_data(inputs[i], cpu));
		tracecmd_close(inputs[i]);
	}
	free(inputs);
	ksl_trace_close(trace);
	return count;
}
