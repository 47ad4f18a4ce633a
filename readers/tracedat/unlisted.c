// SPDX-License-Identifier: LGPL-2.1-only

/*
 * The statistics may count events that were never saved, as when a snapshot was extracted or the
 * file was split. So the lists count as damaged only if the file also has bytes that they leave
 * out.
 */
#include "readers/tracedat/file.h"

static uint64_t end_of(const struct ksl_dat_file *file, const struct ksl_dat_buffer *buffer)
{
	uint64_t end = file->size;

	for (size_t i = 0; i < file->buffers.count; i++) {
		if (file->buffers.items[i].offset > buffer->offset)
			end = KSL_MIN(end, file->buffers.items[i].offset);
	}
	return end;
}

/* CPUs follow each other without a page between. Returns whether there is one after the last. */
static bool check_cpus(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer)
{
	uint64_t end = end_of(file, buffer);
	bool is_last = true, has_room = false;

	for (size_t cpu = buffer->streams.count; cpu-- > 0;) {
		struct ksl_dat_stream *stream = &buffer->streams.items[cpu];

		if (!stream->offset || stream->offset > end)
			continue;

		uint64_t room = end - stream->offset;
		bool has_spare_page =
			room > stream->size && room - stream->size >= buffer->page_size;

		if (!stream->incomplete &&
		    (stream->size ? has_spare_page && !is_last && !buffer->compressed
				  : room && stream->counts_events)) {
			stream->incomplete = true;
			ksl_trace_warn(
				file->trace, KSL_DAMAGE,
				"the file is damaged: its list of CPUs leaves out events of %s",
				ksl_dat_stream_name(stream).text);
		}
		has_room |= is_last && has_spare_page;
		is_last = false;
		end = stream->offset;
	}
	return has_room;
}

static void check_counts(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer, bool is_lost)
{
	for (size_t cpu = 0; cpu < buffer->streams.count; cpu++) {
		struct ksl_dat_stream *stream = &buffer->streams.items[cpu];

		if (!stream->counts_events || stream->size || stream->incomplete)
			continue;
		if (!is_lost) {
			/* A buffer that was not saved at all is like one that was not recorded. */
			ksl_trace_warn(file->trace,
				       ksl_dat_has_pages(buffer) ? KSL_MISSING : KSL_NOTICE,
				       "the kernel counted events on %s, but the file holds none",
				       ksl_dat_stream_name(stream).text);
			continue;
		}
		stream->incomplete = true;
		buffer->offset = file->size;
		ksl_trace_warn(file->trace, KSL_DAMAGE,
			       "the file is damaged: its list of buffers leaves out '%s'",
			       buffer->name);
	}
}

void ksl_dat_find_unlisted(struct ksl_dat_file *file)
{
	bool has_room = false;

	if (file->options_lost || file->text_offset)
		return;
	for (size_t i = 0; i < file->buffers.count; i++)
		has_room |= check_cpus(file, &file->buffers.items[i]);
	for (size_t i = 0; i < file->buffers.count; i++) {
		struct ksl_dat_buffer *buffer = &file->buffers.items[i];

		if (!buffer->split_off)
			check_counts(file, buffer, i > 0 && !buffer->offset && has_room);
	}
}
