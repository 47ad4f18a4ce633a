// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/output.h"

#include <stdarg.h>
#include <sys/socket.h>
#include <unistd.h>

void add_texts(struct ksl_buffer *frame, struct ksl_ctf_item *item, const char *const *texts)
{
	struct ksl_buffer joined = {0};

	for (; *texts; texts++)
		ksl_buffer_add(&joined, *texts, strlen(*texts) + 1);
	add_item(frame, item, joined.items, joined.count);
	frame->failed |= joined.failed;
	ksl_buffer_release(&joined);
}

void add_message(struct ksl_buffer *frame, enum ksl_ctf_kind kind, const char *message)
{
	struct ksl_buffer printable = {0};
	struct ksl_ctf_item item;

	begin_item(&item, kind);
	ksl_buffer_add_printable(&printable, ksl_text_of(message));
	add_item(frame, &item, printable.items, printable.count);
	ksl_buffer_release(&printable);
}

static void send_all(const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t sent = send(STDIN_FILENO, (const char *)bytes + done, size - done, 0);

		if (sent <= 0)
			_exit(1);
		done += (size_t)sent;
	}
}

void send_frame(const struct ksl_buffer *frame)
{
	uint32_t size = (uint32_t)frame->count;

	if (frame->failed || frame->count > KSL_CTF_MAX_FRAME)
		_exit(1);
	send_all(&size, sizeof(size));
	send_all(frame->items, size);
}

void fail_in(const char *folder, const char *format, ...)
{
	struct ksl_buffer frame = {0};
	struct ksl_error cause, error;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause.message, sizeof(cause.message), format, arguments);
	va_end(arguments);
	ksl_error_set(&error, "%s%s%s", folder, *folder ? ": " : "", cause.message);
	add_message(&frame, KSL_CTF_FAILURE, error.message);
	send_frame(&frame);
	_exit(1);
}
