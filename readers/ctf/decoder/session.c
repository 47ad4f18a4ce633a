// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/session.h"

#include "readers/ctf/decoder/output.h"

#include <stdlib.h>

#define UUID_SIZE 16

struct part {
	const char *name;
	const struct damaged_files *damaged;
	const bt_trace *trace;
	const bt_clock_class *clock;
	struct dialect dialect;
	KSL_ARRAY(struct stream) streams;
};

static const char *text_in(const bt_trace *trace, const char *name)
{
	const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);

	return value && bt_value_is_string(value) ? bt_value_string_get(value) : "";
}

static int version_in(const bt_trace *trace, const char *name)
{
	const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);
	int64_t number =
		value && bt_value_is_signed_integer(value) ? bt_value_integer_signed_get(value) : 0;

	return number > 0 && number < 1000 ? (int)number : 0;
}

static struct dialect dialect_of(const bt_trace *trace)
{
	const char *tracer = text_in(trace, "tracer_name");
	int major =
		KSL_MAX(version_in(trace, "tracer_major"), version_in(trace, HIDDEN_MAJOR_VERSION));
	struct dialect dialect = {
		.tracer = strcmp(tracer, "lttng-modules") == 0 ? LTTNG_KERNEL
			  : strcmp(tracer, "perf") == 0	       ? PERF
							       : OTHER_TRACER,
		.version = KSL_KERNEL(major, version_in(trace, "tracer_minor"),
				      version_in(trace, "tracer_patchlevel")),
	};

	dialect.release = text_in(trace, dialect.tracer == PERF ? "release" : "kernel_release");
	complete_dialect(&dialect);
	return dialect;
}

static const bt_clock_class *clock_of(const struct stream *stream)
{
	return bt_stream_class_borrow_default_clock_class_const(class_of(stream));
}

/* Empty if it has none. */
static struct ksl_text id_of(const bt_clock_class *clock)
{
#if READS_CTF2
	if (bt_clock_class_get_graph_mip_version(clock) > 0) {
		const char *id = bt_clock_class_get_uid(clock);

		return ksl_text_of(id ? id : "");
	}
#endif
	bt_uuid id = bt_clock_class_get_uuid(clock);

	return (struct ksl_text){(const char *)id, id ? UUID_SIZE : 0};
}

/* LTTng's clocks have the id of the boot, so other machines' pids and CPUs never mix with these. */
static bool clocks_agree(const bt_clock_class *a, const bt_clock_class *b)
{
	struct ksl_text a_id = id_of(a), b_id = id_of(b);
	bool a_is_dated = bt_clock_class_origin_is_unix_epoch(a),
	     b_is_dated = bt_clock_class_origin_is_unix_epoch(b);

	if (a_id.length && b_id.length)
		return a_id.length == b_id.length &&
		       memcmp(a_id.bytes, b_id.bytes, a_id.length) == 0 && a_is_dated == b_is_dated;
	return a == b || (a_is_dated && b_is_dated);
}

static void open_part(struct part *part, const struct recording *recording)
{
	part->name = recording->name;
	part->damaged = &recording->damaged;
	for (size_t i = 0; i < recording->ports.count; i++) {
		struct stream stream =
			open_stream(recording->ports.items[i].iterator, recording->folders);

		if (!clock_of(&stream))
			fail_in(part->name, "its events have no times");
		if (!part->trace) {
			part->trace = bt_stream_borrow_trace_const(stream.source);
			part->clock = clock_of(&stream);
			part->dialect = dialect_of(part->trace);
		}
		need_memory(KSL_PUSH(part->streams, stream));
	}
}

/* The kernel's trace, or else the first. NULL if none has streams. */
static const struct part *main_part(const struct part *parts, size_t count)
{
	const struct part *first = NULL, *kernel = NULL;

	for (const struct part *part = parts; part < parts + count; part++) {
		if (!first && part->trace)
			first = part;
		if (part->dialect.tracer == OTHER_TRACER)
			continue;
		/* Together they would repeat events, or pair across the time between them. */
		if (kernel)
			fail("it holds several kernel traces, such as %s and %s; name one",
			     kernel->name, part->name);
		kernel = part;
	}
	return kernel ? kernel : first;
}

static void describe_machine(const struct part *part, struct ksl_buffer *description)
{
	const char *clock = bt_clock_class_get_name(part->clock);
	struct ksl_ctf_item item;

	begin_item(&item, KSL_CTF_MACHINE);
	item.preempted_state = part->dialect.preempted;
	add_texts(
		description, &item,
		TEXTS(clock ? clock : "", part->dialect.release, text_in(part->trace, "machine")));
}

static void add_types(struct session *session, const struct part *part,
		      struct ksl_buffer *description)
{
	const bt_trace_class *trace = bt_trace_borrow_class_const(part->trace);

	for (uint64_t i = 0; i < bt_trace_class_get_stream_class_count(trace); i++) {
		const bt_stream_class *stream =
			bt_trace_class_borrow_stream_class_by_index_const(trace, i);

		for (uint64_t j = 0; j < bt_stream_class_get_event_class_count(stream); j++)
			add_plan(&session->writer.plans,
				 bt_stream_class_borrow_event_class_by_index_const(stream, j),
				 &part->dialect, description);
	}
}

static void leave_out(const char *name, struct ksl_buffer *description)
{
	struct ksl_error notice;

	ksl_error_set(&notice, "%s is left out: its clock is not that of the other events", name);
	add_message(description, KSL_CTF_LEFT_OUT, notice.message);
}

static const char *join(const char *folder, const char *file)
{
	char *name;

	need_memory(asprintf(&name, "%s%s%s", folder, *folder ? "/" : "", file) >= 0);
	return name;
}

/* Notes whether one of its files is damaged, and returns its name below the root. */
static const char *identify(const struct graph *graph, const struct part *part,
			    struct stream *stream)
{
	const char *path = bt_stream_get_name(stream->source);
	struct folder *folder = path ? folder_of(graph, path) : NULL;

	if (!folder)
		return "";

	const char *file = basename(path);
	struct damaged_file *damaged = find_damaged(part->damaged, file);

	if (!damaged)
		return join(folder->name, file);
	stream->cut = damaged->problem;
	damaged->has_stream = true;
	return join(damaged->folder, file);
}

/* Those with nothing readable, and those of a stream whose files have several names. */
static void add_lost_streams(const struct damaged_files *damaged, bool has_others,
			     struct ksl_buffer *description)
{
	for (size_t i = 0; i < damaged->files.count; i++) {
		const struct damaged_file *file = &damaged->files.items[i];
		struct ksl_ctf_item item;
		struct ksl_error text;

		if (file->has_stream)
			continue;
		ksl_error_set(&text, "stream %s cannot be read to its end: %s",
			      join(file->folder, file->name), file->problem);
		if (!has_others)
			fail("%s", text.message);
		begin_item(&item, KSL_CTF_LOST_STREAM);
		item.cpu = (int16_t)file->cpu;
		add_texts(description, &item, TEXTS(text.message));
	}
}

static void add_part(struct session *session, const struct part *part,
		     struct ksl_buffer *description)
{
	struct ksl_ctf_item item;

	add_message(description, KSL_CTF_BUFFER, part->name);
	add_types(session, part, description);
	for (size_t i = 0; i < part->streams.count; i++) {
		struct stream *stream = &part->streams.items[i];
		const char *name = identify(&session->graph, part, stream);

		if (!clocks_agree(clock_of(stream), part->clock)) {
			leave_out(name, description);
			continue;
		}
		begin_item(&item, KSL_CTF_STREAM);
		item.cpu = stream->cpu;
		item.buffer = session->buffers;
		add_texts(description, &item, TEXTS(name));
		need_memory(KSL_PUSH(session->streams, *stream));
	}
	session->buffers++;
}

static void add_parts(struct session *session, const struct part *parts, const struct part *first,
		      struct ksl_buffer *description)
{
	describe_machine(first, description);
	add_part(session, first, description);
	for (const struct part *part = parts; part < parts + session->graph.recordings.count;
	     part++) {
		if (part == first || !part->trace)
			continue;
		if (clocks_agree(part->clock, first->clock))
			add_part(session, part, description);
		else
			leave_out(part->name, description);
	}
}

void open_session(struct session *session, struct ksl_buffer *description)
{
	size_t count = session->graph.recordings.count;
	struct part *parts =
		ksl_array_new(count, sizeof(*parts)); /* plans point into it for good */

	need_memory(parts);
	session->writer.plans.by_class = KSL_MAP(struct plan);
	for (size_t i = 0; i < count; i++)
		open_part(&parts[i], &session->graph.recordings.items[i]);

	const struct part *first = main_part(parts, count);

	if (first)
		add_parts(session, parts, first, description);
	for (size_t i = 0; i < count; i++)
		add_lost_streams(parts[i].damaged, first != NULL, description);
	if (!first)
		fail("the trace has metadata, but no streams of events");
}
