// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/lines.h"

#include "readers/scan.h"
#include "readers/text/place.h"
#include "readers/text/prefixes.h"
#include "readers/text/tokens.h"

#include <stdlib.h>

/* Real traces unpack to 5 to 30 times their size; deflate can reach 1,032. */
#define MAX_EXPANSION 200
#define ALWAYS_UNPACKED (16 << 20)

/* A 32 KiB window, then the level of compression with its check bits. */
static bool has_zlib_header(struct ksl_text text)
{
	return ksl_take_char(&text, 0x78) && text.length && text.bytes[0] &&
	       strchr("\x01\x5e\x9c\xda", text.bytes[0]);
}

static bool is_systrace_page(struct ksl_text head)
{
	head = ksl_before_nul(head);
	for (ksl_skip_blanks(&head);
	     !ksl_starts_with(head, "<!") && !ksl_starts_with(head, "<html");
	     ksl_skip_blanks(&head)) {
		if (!head.length || ksl_starts_with(head, "# tracer: "))
			return false;
		ksl_take_until(&head, '\n'); /* a title */
	}
	return ksl_contains(head, "Android System Trace") || ksl_contains(head, "# tracer: ");
}

/* That of most lines, since a title may have another. */
static char line_end_of(struct ksl_text head)
{
	size_t feeds = 0, returns = 0;

	for (size_t i = 0; i + 1 < head.length; i++) {
		feeds += head.bytes[i + 1] == '\n';
		returns += head.bytes[i] == '\r' && head.bytes[i + 1] != '\r' &&
			   head.bytes[i + 1] != '\n';
	}
	return returns > feeds ? '\r' : '\n';
}

struct ksl_text_input ksl_text_input_of(struct ksl_text *head)
{
	const char *first = head->bytes;
	struct ksl_text_input input = {.line_end = line_end_of(*head)};

	ksl_take_prefix(head, "\xef\xbb\xbf");
	input.start = (uint64_t)(head->bytes - first);

	struct ksl_text rest = *head;

	if (is_systrace_page(rest)) {
		input.wrapping = KSL_IN_HTML;
		return input;
	}
	while (input.wrapping == KSL_PLAIN && ksl_take_through(&rest, "TRACE:")) {
		bool has_return = false;

		while (ksl_take_char(&rest, '\r'))
			has_return = true;
		if (ksl_take_char(&rest, '\n') && has_zlib_header(rest)) {
			input.wrapping = has_return ? KSL_DEFLATED_WITH_RETURNS : KSL_DEFLATED;
			input.start = (uint64_t)(rest.bytes - first);
			input.line_end = '\n';
		}
	}
	return input;
}

void ksl_text_drop_padding(struct ksl_text_input *input)
{
	char block[4096];

	for (uint64_t at = input->end; input->wrapping != KSL_DEFLATED && at > input->start;) {
		size_t length = (size_t)KSL_MIN(sizeof(block), at - input->start);

		at -= length;
		if (ksl_read_at(input->fd, block, length, at))
			return;
		while (length-- > 0) {
			if (!block[length])
				input->end = at + length;
			else if (!ksl_is_blank(block[length]))
				return;
		}
	}
}

struct ksl_lines *ksl_lines_open(struct ksl_text_input input)
{
	struct ksl_lines *lines = calloc(1, sizeof(*lines));

	if (!lines || (input.wrapping == KSL_DEFLATED && inflateInit(&lines->inflater) != Z_OK)) {
		free(lines);
		return NULL;
	}
	lines->input = input;
	lines->ready.bytes = lines->window;
	return lines;
}

struct ksl_lines *ksl_lines_copy(struct ksl_lines *lines)
{
	struct ksl_lines *copy = malloc(sizeof(*copy));

	if (!copy)
		return NULL;
	/* What it has yet to take may stay in the original's memory, which it only reads. */
	*copy = *lines;
	if (lines->input.wrapping != KSL_DEFLATED ||
	    inflateCopy(&copy->inflater, &lines->inflater) == Z_OK)
		return copy;
	free(copy);
	return NULL;
}

void ksl_lines_close(struct ksl_lines *lines)
{
	if (lines && lines->input.wrapping == KSL_DEFLATED)
		inflateEnd(&lines->inflater);
	free(lines);
}

bool ksl_lines_tell(const struct ksl_lines *lines, struct ksl_buffer *place)
{
	if (lines->input.wrapping == KSL_DEFLATED || lines->was_mended || lines->repeat ||
	    lines->unended)
		return false;

	uint64_t start = lines->input.start - lines->ready.length;

	KSL_PLACE_ADD(place, start);
	KSL_PLACE_ADD(place, lines->number);
	KSL_PLACE_ADD(place, lines->in_trace);
	return true;
}

void ksl_lines_resume(struct ksl_lines *lines, struct ksl_text *place)
{
	KSL_PLACE_TAKE(place, lines->input.start);
	KSL_PLACE_TAKE(place, lines->number);
	KSL_PLACE_TAKE(place, lines->in_trace);
}

static size_t read_some(struct ksl_lines *lines, void *bytes, size_t room)
{
	size_t length = (size_t)KSL_MIN(room, lines->input.end - lines->input.start);

	lines->problem = ksl_read_at(lines->input.fd, bytes, length, lines->input.start);
	lines->input.start += length;
	return lines->problem ? 0 : length;
}

static size_t inflate_some(struct ksl_lines *lines, char *bytes, size_t room)
{
	z_stream *stream = &lines->inflater;
	int status = Z_OK;

	stream->next_out = (unsigned char *)bytes;
	stream->avail_out = (unsigned int)room;
	while (status == Z_OK && stream->avail_out) {
		if (!stream->avail_in) {
			stream->next_in = lines->packed;
			stream->avail_in = (unsigned int)read_some(lines, lines->packed,
								   sizeof(lines->packed));
		}
		status = inflate(stream, Z_NO_FLUSH);
	}
	if (status != Z_OK && status != Z_STREAM_END)
		lines->problem = "the compressed text is cut or damaged";
	if (stream->total_out > ALWAYS_UNPACKED &&
	    stream->total_out / MAX_EXPANSION > stream->total_in) {
		lines->problem = "the text unpacks to over 200 times its size, which is the limit";
		return 0;
	}
	return room - stream->avail_out;
}

static void refill(struct ksl_lines *lines)
{
	size_t kept = lines->ready.length, room = sizeof(lines->window) - kept;

	memmove(lines->window, lines->ready.bytes, kept);

	size_t got = lines->input.wrapping == KSL_DEFLATED
			     ? inflate_some(lines, lines->window + kept, room)
			     : read_some(lines, lines->window + kept, room);

	lines->drained = got < room;
	lines->has_nuls = memchr(lines->window, '\0', kept + got) != NULL;
	for (size_t i = kept; lines->input.line_end == '\r' && i < kept + got; i++) {
		if (lines->window[i] == '\r')
			lines->window[i] = '\n';
	}
	lines->ready = (struct ksl_text){lines->window, ksl_make_plain(lines->window, kept + got)};
	lines->was_mended |= lines->ready.length < kept + got;
}

static inline bool read_line(struct ksl_lines *lines)
{
	const char *end = memchr(lines->ready.bytes, '\n', lines->ready.length);

	/* Without its colour codes, a full window may have room again. */
	while (!end && !lines->drained && lines->ready.length < sizeof(lines->window)) {
		refill(lines);
		end = memchr(lines->ready.bytes, '\n', lines->ready.length);
	}
	if (!lines->ready.length)
		return false;
	lines->number += !lines->unended;
	lines->unended = !end;
	lines->latest = ksl_trim_end(
		ksl_take(&lines->ready, end ? (size_t)(end - lines->ready.bytes) + 1 : SIZE_MAX));
	if (lines->has_nuls && memchr(lines->latest.bytes, '\0', lines->latest.length))
		lines->latest = (struct ksl_text){"", 1};
	lines->prefixes =
		ksl_has_padded_task(lines->latest) ? 0 : ksl_take_line_prefixes(&lines->latest);
	return true;
}

/* Whether the latest line of a page is one of the trace. Old pages hold it in a string literal. */
static bool unwrap_html(struct ksl_lines *lines)
{
	struct ksl_text *line = &lines->latest;

	if (!lines->in_trace)
		lines->in_trace = ksl_starts_with(ksl_trim(*line), "# tracer: ");
	else if (ksl_contains(*line, "</script>"))
		lines->in_trace = false;
	if (!ksl_take_suffix(line, "\\n\\"))
		ksl_take_suffix(line, "\\n\";");
	return lines->in_trace;
}

bool ksl_lines_next(struct ksl_lines *lines, struct ksl_text *line)
{
	while (!lines->repeat) {
		if (!read_line(lines)) {
			if (lines->in_trace && !lines->problem)
				lines->problem = "the page is cut short";
			if (!lines->problem)
				lines->problem = lines->input.early_end;
			return false;
		}
		if (lines->input.wrapping != KSL_IN_HTML || unwrap_html(lines))
			break;
	}
	lines->repeat = false;
	*line = lines->latest;
	return true;
}
