/* SPDX-License-Identifier: LGPL-2.1-only */

/* Writes some events of any trace as ftrace text, in the shapes that this folder reads. */
#include "readers/clip.h"

#include "libcore/event/describe.h"
#include "readers/text/header.h"
#include "readers/text/values.h"

#include <inttypes.h>

struct clip {
	struct ksl_trace *trace;
	FILE *stream;
	struct ksl_buffer lines; /* of one event */
};

static void write_fact(FILE *stream, const char *label, const char *value)
{
	if (*value)
		fprintf(stream, "%s%s\n", label, value);
}

static void write_header(const struct ksl_trace *trace, FILE *stream)
{
	fprintf(stream, "# tracer: nop\n#\n# A clip of %s, by kslatency. #P:%d\n",
		trace->source->format, trace->cpus);
	write_fact(stream, KSL_TEXT_KERNEL_LABEL, trace->kernel);
	write_fact(stream, KSL_TEXT_ARCH_LABEL, trace->arch);
	write_fact(stream, KSL_TEXT_CLOCK_LABEL, trace->clock);
	fputs("#\n", stream);
}

static void write_loss(FILE *stream, int cpu, int64_t count)
{
	if (count > 0)
		fprintf(stream, "CPU:%d [LOST %" PRId64 " EVENTS]\n", cpu, count);
	else
		fprintf(stream, "CPU:%d [LOST EVENTS]\n", cpu);
}

static void add_columns(struct clip *clip, const struct ksl_event *event)
{
	const char *task = event->pid ? ksl_trace_task_name(clip->trace, event->pid) : "<idle>";

	ksl_buffer_printf(&clip->lines, "%16s-", task ? task : "<...>");
	if (event->pid == KSL_NO_PID)
		ksl_buffer_printf(&clip->lines, "%-7s", "?");
	else
		ksl_buffer_printf(&clip->lines, "%-7d", event->pid);
	ksl_buffer_printf(
		&clip->lines, " [%03d] %s %s: ", event->cpu,
		event->flags.bits & KSL_FLAGS_KNOWN ? ksl_format_flags(-1, event->flags).text : "",
		ksl_format_time(event->time, clip->trace->unit, KSL_NANOSECONDS).text);
}

static void add_stack(struct clip *clip, const struct ksl_event *event,
		      const struct ksl_field *field, const char *title)
{
	struct ksl_buffer frames = {0};

	ksl_describe_frames(clip->trace, event, field, &frames);
	ksl_buffer_add_string(&clip->lines, title);
	for (const char *frame = ksl_buffer_string(&frames); *frame; frame += strspn(frame, "\n")) {
		size_t length = strcspn(frame, "\n");

		ksl_buffer_printf(&clip->lines, "\n => %.*s", (int)length, frame);
		frame += length;
	}
	clip->lines.failed |= frames.failed;
	ksl_buffer_release(&frames);
}

/* The field, if the event is of that type and has it. */
static const struct ksl_field *field_of(const struct ksl_event *event, const char *type,
					const char *name)
{
	return ksl_type_is(event->type, type) ? ksl_type_find_field(event->type, name) : NULL;
}

/* trace-cmd prints the two times of a call in hexadecimal, so they are read that way. */
static void add_call_fields(struct clip *clip, const struct ksl_event *event)
{
	for (size_t i = 0; i < event->type->fields.count; i++) {
		struct ksl_field field = event->type->fields.items[i];

		if (strcmp(field.name, "calltime") == 0 || strcmp(field.name, "rettime") == 0)
			field.display = KSL_SHOW_HEX;
		ksl_buffer_printf(&clip->lines, "%s%s=", i ? " " : "", field.name);
		ksl_describe_field(clip->trace, event, &field, &clip->lines);
	}
}

/* perf has a call chain in its event; ftrace has it on the lines that follow. */
static void move_call_chain(struct clip *clip, const struct ksl_event *event, size_t body)
{
	static const char label[] = "callchain=[";
	const struct ksl_field *chain = ksl_type_find_field(event->type, "callchain");
	const char *lines = ksl_buffer_string(&clip->lines);

	if (!chain || chain->kind == KSL_FIELD_NUMBER || clip->lines.failed)
		return;
	for (const char *at = lines + body; (at = strstr(at, label)); at++)
		clip->lines.count = (size_t)(at - lines) - 1; /* and the blank before it */
	if (!ksl_event_bytes(event, chain).length)
		return;
	ksl_buffer_add_string(&clip->lines, "\n");
	add_columns(clip, event);
	add_stack(clip, event, chain, "<stack trace>");
}

static void add_body(struct clip *clip, const struct ksl_event *event)
{
	const struct ksl_field *field;
	size_t start = clip->lines.count;

	if ((field = field_of(event, "kernel_stack", "caller"))) {
		add_stack(clip, event, field, "<stack trace>");
	} else if ((field = field_of(event, "user_stack", "caller"))) {
		add_stack(clip, event, field, "<user stack trace>");
	} else if ((field = field_of(event, "print", "buf"))) {
		ksl_buffer_add_string(&clip->lines, "tracing_mark_write: ");
		ksl_describe_field(clip->trace, event, field, &clip->lines);
	} else {
		ksl_buffer_printf(&clip->lines, "%.*s: ", KSL_MAX_EVENT_NAME, event->type->name);
		if (field_of(event, "funcgraph_exit", "calltime"))
			add_call_fields(clip, event);
		else
			ksl_print_event(clip->trace, event, &clip->lines);
		move_call_chain(clip, event, start);
	}
}

static void write_event(const struct ksl_event *event, void *context)
{
	struct clip *clip = context;

	if (event->lost)
		write_loss(clip->stream, event->cpu, event->lost);
	clip->lines.count = 0;
	add_columns(clip, event);
	add_body(clip, event);
	fprintf(clip->stream, "%s\n", ksl_buffer_string(&clip->lines));
}

static void write_last_loss(int cpu, int64_t time, void *context)
{
	(void)time;
	write_loss(((struct clip *)context)->stream, cpu, KSL_LOST_UNCOUNTED);
}

bool ksl_text_write_clip(struct ksl_clip_job *job, FILE *stream, struct ksl_error *error)
{
	struct clip clip = {.trace = job->trace, .stream = stream};
	struct ksl_clip_visitor visitor = {write_event, write_last_loss, &clip};

	write_header(clip.trace, stream);

	bool written =
		ksl_clip_visit(job, visitor, error) && (!clip.lines.failed || ksl_no_memory(error));

	ksl_buffer_release(&clip.lines);
	return written;
}
