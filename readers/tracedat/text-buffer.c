// SPDX-License-Identifier: LGPL-2.1-only

/* For a latency tracer, trace-cmd saves the kernel's text in place of events. */
#include "libcore/event/warnings.h"
#include "readers/reader.h"
#include "readers/tracedat/file.h"

#include <errno.h>

#define PIECE_SIZE (64 * 1024)
#define HEAD_SIZE 16

/* These give NULL, or why they stopped early. */

static const char *copy_plain(struct ksl_scan *scan, FILE *copy)
{
	while (ksl_scan_left(scan) && !scan->problem && !ferror(copy)) {
		struct ksl_text piece =
			ksl_scan_bytes(scan, KSL_MIN(ksl_scan_left(scan), PIECE_SIZE));

		fwrite(piece.bytes, 1, piece.length, copy);
	}
	return scan->problem;
}

static const char *copy_unpacked(struct ksl_dat_file *file, struct ksl_scan *scan, FILE *copy)
{
	struct ksl_buffer piece = {0};
	uint64_t count = ksl_scan_number(scan, 4), total = 0;
	const char *problem = scan->problem;

	scan->allowance = KSL_UNPACK_ALLOWANCE;
	/* The count is written last, so it is 0 in a file that was not finished. */
	for (uint64_t i = 0; !problem && !ferror(copy) && (count ? i < count : ksl_scan_left(scan));
	     i++) {
		piece.count = 0;
		problem = ksl_unpack(&file->unpacker, scan, KSL_MAX_BLOCK, &piece);
		total += piece.count;
		if (!problem && total > KSL_MAX_BLOCK)
			problem = "it unpacks to more than the limit of 256 MiB";
		if (!problem && piece.count)
			fwrite(piece.items, 1, piece.count, copy);
	}
	ksl_buffer_release(&piece);
	return problem;
}

static const char *copy_section(struct ksl_dat_file *file, struct ksl_scan *scan, FILE *copy)
{
	struct ksl_dat_section section = ksl_dat_read_section_header(scan);

	if (section.id != KSL_DAT_TEXT_BUFFER)
		ksl_scan_fail(scan, "another section is in its place");
	if (scan->problem)
		return scan->problem;

	bool is_whole = section.size && section.size <= ksl_scan_left(scan);
	struct ksl_scan content =
		ksl_scan_file(file->fd, section.start,
			      is_whole ? section.start + section.size : file->size, scan->swap);
	const char *problem = section.compressed && file->unpacker.method != KSL_UNCOMPRESSED
				      ? copy_unpacked(file, &content, copy)
				      : copy_plain(&content, copy);

	ksl_scan_release(&content);
	return problem || is_whole ? problem : "it was not written to its end";
}

static bool cannot_copy(struct ksl_error *error)
{
	return KSL_FAIL(error, "cannot copy its text to a temporary file (see TMPDIR): %s",
			strerror(errno));
}

static bool open_copy(struct ksl_dat_file *file, FILE *copy, struct ksl_trace *text,
		      struct ksl_error *error)
{
	struct ksl_scan scan = ksl_dat_scan(file, file->text_offset);
	const char *problem =
		file->version < 7 ? copy_plain(&scan, copy) : copy_section(file, &scan, copy);

	ksl_scan_release(&scan);
	if (fflush(copy) != 0 || ferror(copy))
		return cannot_copy(error);

	char head[HEAD_SIZE];
	struct ksl_input input = {.fd = fileno(copy), .size = (uint64_t)ftello(copy)};
	struct ksl_error cause;

	input.head = (struct ksl_text){head, KSL_MIN(input.size, sizeof(head))};
	if (ksl_read_at(input.fd, head, input.head.length, 0))
		return cannot_copy(error);
	if (!ksl_text_reader.open(text, &input, &cause))
		return ksl_check_part(problem, "latency tracer's text", error) &&
		       KSL_FAIL(error, "it holds only a latency tracer's text: %s", cause.message);
	if (problem)
		ksl_trace_warn(text, KSL_DAMAGE,
			       "the file is cut short or damaged: cannot read all of its text: %s",
			       problem);
	return true;
}

struct ksl_trace *ksl_dat_open_text(struct ksl_dat_file *file, struct ksl_error *error)
{
	FILE *copy = ksl_open_temporary();

	if (!copy) {
		cannot_copy(error);
		return NULL;
	}

	struct ksl_trace *text = ksl_trace_new(&ksl_text_reader.source, file->trace->path);

	if (text ? open_copy(file, copy, text, error) : ksl_no_memory(error)) {
		ksl_warnings_add_all(&text->warnings, &file->trace->warnings);
		if (*file->trace->arch)
			ksl_trace_set_fact(text->arch, ksl_text_of(file->trace->arch));
	} else {
		ksl_trace_close(text);
		text = NULL;
	}
	fclose(copy);
	return text;
}
