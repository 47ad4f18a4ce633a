// SPDX-License-Identifier: LGPL-2.1-only

/* Records kernel stacks. ftrace writes one after its event; perf puts it in the event. */
#include "libcore/event/describe.h"
#include "libcore/system/history/history.h"

#include <stdlib.h>

static void add_frames(struct ksl_trace *trace, const struct ksl_event *event,
		       const struct ksl_field *field, struct ksl_buffer *text)
{
	struct ksl_text rest = ksl_event_line(event, field);

	for (size_t i = 0; i < ksl_event_array_length(event, field); i++) {
		uint64_t address = (uint64_t)ksl_event_array_at(event, field, i);

		/* Short stacks are padded, or end in a mark. */
		if (!address || address == UINT64_MAX || address == UINT32_MAX)
			break;
		ksl_buffer_add(text, "\n", i ? 1 : 0);
		ksl_describe_address(trace, address, text);
	}
	/* As text, the frames are separated by blanks. */
	while (field->kind == KSL_FIELD_TEXT && rest.length) {
		const char *blank = memchr(rest.bytes, ' ', rest.length);
		size_t length = blank ? (size_t)(blank - rest.bytes) : rest.length;
		size_t taken = length + (blank != NULL);

		ksl_buffer_add(text, "\n", text->count ? 1 : 0);
		ksl_buffer_add_printable(text, (struct ksl_text){rest.bytes, length});
		rest = (struct ksl_text){rest.bytes + taken, rest.length - taken};
	}
}

static void add_stack(struct ksl_tap *tap, const struct ksl_event *event, int64_t time)
{
	struct ksl_analysis *analysis = tap->meter.analysis;
	struct ksl_map *stacks = &analysis->history->stacks;
	struct ksl_cpu_history *cpu = ksl_history_cpu(analysis, event->cpu);
	struct ksl_text recorded = ksl_event_bytes(event, &tap->fields[0]);

	stacks->value_size = sizeof(char *);

	struct ksl_stack_note note = {time, ksl_map_add(stacks, recorded.bytes, recorded.length)};
	char **frames = ksl_map_value(stacks, note.frames);

	if (!ksl_have_memory(analysis, cpu && frames && KSL_PUSH(cpu->stacks, note)) || *frames)
		return;

	struct ksl_buffer text = {0};

	add_frames(analysis->trace, event, &tap->fields[0], &text);
	ksl_buffer_string(&text);
	ksl_have_memory(analysis, !text.failed);
	*frames = text.items;
}

static void on_stack(struct ksl_tap *tap, const struct ksl_event *event)
{
	add_stack(tap, event, tap->meter.analysis->previous_times[event->cpu]);
}

static void on_call_chain(struct ksl_tap *tap, const struct ksl_event *event)
{
	add_stack(tap, event, event->time);
}

static bool takes_type(struct ksl_tap *tap, const struct ksl_event_type *type)
{
	const struct ksl_field *field =
		ksl_type_find_field(type, tap->handle == on_stack ? "caller" : "callchain");

	if (field)
		tap->fields[0] = *field;
	return field && field->kind != KSL_FIELD_NUMBER;
}

static const struct ksl_hook hooks[] = {
	{"kernel_stack", on_stack, {0}},
	{"*", on_call_chain, {0}},
	{0},
};

const struct ksl_analyser ksl_stack_analyser = {.hooks = hooks, .takes_type = takes_type};
