// SPDX-License-Identifier: LGPL-2.1-only

/* trace-cmd's trace.dat, versions 6 and 7: see trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5). */
#include "readers/reader.h"
#include "readers/tracedat/file.h"
#include "readers/tracedat/walk.h"
#include "readers/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool recognises(const struct ksl_input *input)
{
	return ksl_starts_with(input->head, KSL_TRACING_MAGIC);
}

/* The types and buffers of the header are not those of the text, so nothing of it is kept. */
static bool become_text(struct ksl_trace *trace, struct ksl_error *error)
{
	struct ksl_trace *other = ksl_dat_open_text(trace->source_data, error);

	if (!other)
		return false;

	struct ksl_trace text = *other;

	*other = *trace;
	*trace = text;
	ksl_trace_close(other);
	return true;
}

static bool open_file(struct ksl_trace *trace, const struct ksl_input *input,
		      struct ksl_error *error)
{
	struct ksl_dat_file *file = calloc(1, sizeof(*file));

	if (!file)
		return ksl_no_memory(error);
	trace->source_data = file;
	file->trace = file->points.trace = trace;
	file->size = input->size;
	file->allowance = KSL_UNPACK_ALLOWANCE;
	file->fd = fcntl(input->fd, F_DUPFD_CLOEXEC, 0);
	if (file->fd < 0)
		return KSL_FAIL(error, "%s", strerror(errno));
	return ksl_dat_read_header(file, error) &&
	       (!ksl_dat_is_only_text(file) || become_text(trace, error));
}

static void close_file(void *source_data)
{
	struct ksl_dat_file *file = source_data;

	if (!file)
		return;
	if (file->fd >= 0)
		close(file->fd);
	ksl_dat_release_buffers(file);
	ksl_dat_clock_release(&file->clock);
	ksl_symbols_release(&file->symbols);
	ksl_tracepoints_release(&file->points);
	ksl_unpacker_release(&file->unpacker);
	free(file);
}

static bool find_symbol(struct ksl_trace *trace, uint64_t address, struct ksl_text *name,
			uint64_t *offset)
{
	struct ksl_dat_file *file = trace->source_data;

	*offset = 0;
	if (ksl_tracepoints_string(&file->points, address, name))
		return true;
	ksl_dat_load_symbols(file);
	return ksl_symbols_find(&file->symbols, address, name, offset);
}

static uint64_t text_start(struct ksl_trace *trace)
{
	struct ksl_dat_file *file = trace->source_data;

	ksl_dat_load_symbols(file);
	return file->symbols.text_start;
}

static bool describe(struct ksl_trace *trace, const struct ksl_event *event,
		     struct ksl_buffer *line)
{
	const struct ksl_dat_file *file = trace->source_data;

	return ksl_tracepoints_describe(&file->points, event, line);
}

static bool print(struct ksl_trace *trace, const struct ksl_event *event, struct ksl_buffer *line)
{
	const struct ksl_dat_file *file = trace->source_data;

	return ksl_tracepoints_print(&file->points, event, line);
}

static void prepare_print(struct ksl_trace *trace, const struct ksl_event_type *const *types,
			  size_t count)
{
	const struct ksl_dat_file *file = trace->source_data;

	ksl_tracepoints_prepare_print(&file->points, types, count);
}

static const char *print_warning(const struct ksl_trace *trace)
{
	const struct ksl_dat_file *file = trace->source_data;

	return ksl_tracepoints_print_warning(&file->points);
}

bool ksl_dat_suits_libtracecmd(const struct ksl_trace *trace)
{
	if (trace->source != &ksl_tracedat_reader.source)
		return false;

	const struct ksl_dat_file *file = trace->source_data;

	/* It reads all pages at one size, and names functions as in the boot that saved the file.
	 */
	for (size_t i = 0; i < file->buffers.count; i++) {
		const struct ksl_dat_buffer *buffer = &file->buffers.items[i];

		if (ksl_dat_has_pages(buffer) &&
		    (buffer->page_size != file->points.page_size || buffer->last_boot))
			return false;
	}
	return true;
}

const struct ksl_reader ksl_tracedat_reader = {
	.source = {.format = "trace.dat",
		   .shares_places = true,
		   .begin = ksl_dat_walk_begin,
		   .progress = ksl_dat_walk_progress,
		   .end = ksl_dat_walk_end,
		   .close = close_file,
		   .symbol = find_symbol,
		   .text_start = text_start,
		   .describe = describe,
		   .print = print,
		   .prepare_print = prepare_print,
		   .print_warning = print_warning},
	.recognises = recognises,
	.open = open_file,
	.has_magic_number = recognises,
};
