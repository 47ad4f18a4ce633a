// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/stream.h"

#include "readers/ctf/decoder/graph.h"
#include "readers/ctf/decoder/output.h"

#define MESSAGES_PER_FRAME 1024

static bool has_error(void)
{
	const bt_error *error = bt_current_thread_take_error();

	if (error)
		bt_current_thread_move_error(error);
	return error != NULL;
}

static bool has_message(struct stream *stream)
{
	if (stream->next < stream->count || stream->ended)
		return !stream->ended;
	stream->ended = stream->failure.message[0];
	if (stream->ended)
		return false;

	bt_message_iterator_next_status status =
		bt_message_iterator_next(stream->iterator, &stream->messages, &stream->count);

	stream->next = 0;
	stream->ended = status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK;
	/* Version 2.0 may report success and leave an error, which would fall on the next call. */
	if (has_error() || (stream->ended && status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END))
		stream->failure = take_cause();
	return !stream->ended;
}

/* -1, which the reader refuses, if it does not fit. */
static int64_t time_of(const bt_clock_snapshot *snapshot)
{
	int64_t time;

	if (bt_clock_snapshot_get_ns_from_origin(snapshot, &time) == 0)
		return time;
	bt_current_thread_clear_error();
	return -1;
}

static int16_t cpu_of_packet(const bt_message *beginning)
{
	const bt_field *context = bt_packet_borrow_context_field_const(
		bt_message_packet_beginning_borrow_packet_const(beginning));
	const bt_field *cpu =
		context ? bt_field_structure_borrow_member_field_by_name_const(context, "cpu_id")
			: NULL;
	const bt_field_class *class = cpu ? bt_field_borrow_class_const(cpu) : NULL;

	if (!class || !class_is(class, BT_FIELD_CLASS_TYPE_INTEGER))
		return 0;
	return cpu_of(integer_value(cpu, is_signed_class(class)));
}

/*
 * libbabeltrace2 hides a packet's number, so it is read from where LTTng has put it since 2.8, if
 * the packet's time is in its place too.
 */
static bool begins_with_later_packet(const char *folder, const char *name, uint64_t cycles)
{
	enum { TIME_AT = 32, NUMBER_AT = 64 };
	uint8_t header[NUMBER_AT + sizeof(uint64_t)];
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);

	FILE *file = fopen(path, "r");
	bool is_lttng = file && fread(header, sizeof(header), 1, file) == 1 &&
			(ksl_load64(header + TIME_AT, false) == cycles ||
			 ksl_load64(header + TIME_AT, true) == cycles);

	if (file)
		fclose(file);
	return is_lttng && ksl_load64(header + NUMBER_AT, false);
}

/* A flight recording's first packet is not number 0. */
static int64_t overwritten_until(const bt_stream *source, const bt_message *first_packet,
				 const bt_value *folders)
{
	const bt_stream_class *class = bt_stream_borrow_class_const(source);
	const char *path = bt_stream_get_name(source);

	if (!path || !bt_stream_class_supports_discarded_packets(class) ||
	    !bt_stream_class_packets_have_beginning_default_clock_snapshot(class))
		return 0;

	const bt_clock_snapshot *start =
		bt_message_packet_beginning_borrow_default_clock_snapshot_const(first_packet);

	/* Which chunk a stream is named after depends on the library's version. */
	for (uint64_t i = 0; i < bt_value_array_get_length(folders); i++) {
		const bt_value *folder = bt_value_array_borrow_element_by_index_const(folders, i);

		if (begins_with_later_packet(bt_value_string_get(folder), basename(path),
					     bt_clock_snapshot_get_value(start)))
			return time_of(start);
	}
	return 0;
}

struct stream open_stream(bt_message_iterator *iterator, const bt_value *folders)
{
	struct stream stream = {.iterator = iterator};

	if (!has_message(&stream) ||
	    bt_message_get_type(stream.messages[0]) != BT_MESSAGE_TYPE_STREAM_BEGINNING)
		fail("the first packet of a stream is damaged: %s", stream.failure.message);
	stream.source = bt_message_stream_beginning_borrow_stream_const(stream.messages[0]);
	bt_stream_get_ref(stream.source);
	for (uint64_t i = 1; i < stream.count; i++) {
		if (bt_message_get_type(stream.messages[i]) == BT_MESSAGE_TYPE_PACKET_BEGINNING) {
			int16_t cpu = cpu_of_packet(stream.messages[i]);

			if (cpu < 0)
				fail("a stream claims a CPU past the limit of %d", KSL_MAX_CPUS);
			stream.cpu = cpu;
			stream.overwritten_until =
				overwritten_until(stream.source, stream.messages[i], folders);
			break;
		}
	}
	return stream;
}

static void write_loss(struct ksl_buffer *frame, int64_t start, int64_t end, uint64_t count)
{
	struct ksl_ctf_item item;

	begin_item(&item, KSL_CTF_LOSS);
	item.loss.start = start > 0 ? start : INT64_MIN;
	item.loss.end = end < 0 ? INT64_MAX : end;
	item.loss.count = count && count <= INT64_MAX ? (int64_t)count : KSL_LOST_UNCOUNTED;
	add_item(frame, &item, NULL, 0);
}

static void write_lost_events(const bt_stream_class *class, const bt_message *message,
			      struct ksl_buffer *frame)
{
	uint64_t count;

	if (bt_message_discarded_events_get_count(message, &count) !=
	    BT_PROPERTY_AVAILABILITY_AVAILABLE)
		count = 0;
	if (!bt_stream_class_discarded_events_have_default_clock_snapshots(class))
		write_loss(frame, 0, 0, count);
	else
		write_loss(
			frame,
			time_of(bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const(
				message)),
			time_of(bt_message_discarded_events_borrow_end_default_clock_snapshot_const(
				message)),
			count);
}

static void write_lost_packets(const bt_stream_class *class, const bt_message *message,
			       struct ksl_buffer *frame)
{
	if (!bt_stream_class_discarded_packets_have_default_clock_snapshots(class))
		write_loss(frame, 0, 0, 0);
	else
		write_loss(
			frame,
			time_of(bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const(
				message)),
			time_of(bt_message_discarded_packets_borrow_end_default_clock_snapshot_const(
				message)),
			0);
}

static int64_t write_edge(struct ksl_buffer *frame, const bt_clock_snapshot *snapshot)
{
	struct ksl_ctf_item item;

	begin_item(&item, KSL_CTF_EDGE);
	item.edge = time_of(snapshot);
	add_item(frame, &item, NULL, 0);
	return item.edge;
}

static void write_message(struct stream *stream, const bt_message *message,
			  struct event_writer *writer, struct ksl_buffer *frame)
{
	switch (bt_message_get_type(message)) {
	case BT_MESSAGE_TYPE_EVENT:
		write_event(writer, bt_message_event_borrow_event_const(message),
			    time_of(bt_message_event_borrow_default_clock_snapshot_const(message)),
			    stream->cpu, frame);
		break;
	case BT_MESSAGE_TYPE_STREAM_BEGINNING:
		if (stream->overwritten_until)
			write_loss(frame, 0, stream->overwritten_until, 0);
		break;
	case BT_MESSAGE_TYPE_PACKET_BEGINNING:
		stream->cpu = cpu_of_packet(message);
		if (bt_stream_class_packets_have_beginning_default_clock_snapshot(class_of(stream)))
			stream->packet_start = write_edge(
				frame,
				bt_message_packet_beginning_borrow_default_clock_snapshot_const(
					message));
		break;
	case BT_MESSAGE_TYPE_PACKET_END:
		if (bt_stream_class_packets_have_end_default_clock_snapshot(class_of(stream)))
			write_edge(frame, bt_message_packet_end_borrow_default_clock_snapshot_const(
						  message));
		break;
	case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
		write_lost_events(class_of(stream), message, frame);
		break;
	case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
		write_lost_packets(class_of(stream), message, frame);
		break;
	default:
		break;
	}
}

void read_stream(struct stream *stream, struct event_writer *writer, struct ksl_buffer *frame)
{
	for (size_t taken = 0; (taken < MESSAGES_PER_FRAME || !frame->count) && has_message(stream);
	     taken++) {
		const bt_message *message = stream->messages[stream->next++];

		write_message(stream, message, writer, frame);
		bt_message_put_ref(message);
	}
	if (!stream->ended)
		return;
	if (stream->cut) {
		add_message(frame, KSL_CTF_FAILURE, stream->cut);
		return;
	}
	/* Damage shows only some events after it, so the whole packet is in doubt. */
	if (stream->failure.message[0])
		write_loss(frame, stream->packet_start, INT64_MAX, 0);
	add_message(frame, stream->failure.message[0] ? KSL_CTF_FAILURE : KSL_CTF_END,
		    stream->failure.message);
}
