// SPDX-License-Identifier: LGPL-2.1-only

/* perf.data, as perf and simpleperf write it: see perf.data-file-format.txt in Linux. */
#include "readers/perf/file.h"
#include "readers/reader.h"
#include "readers/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define LITTLE_ENDIAN_MAGIC "PERFILE2"
#define BIG_ENDIAN_MAGIC "2ELIFREP"
#define INDEX_MEMORY ((size_t)32 << 20)

static bool recognises(const struct ksl_input *input)
{
	return ksl_starts_with(input->head, LITTLE_ENDIAN_MAGIC) ||
	       ksl_starts_with(input->head, BIG_ENDIAN_MAGIC);
}

static bool require_formats(const struct ksl_perf_file *file, struct ksl_error *error)
{
	const char *problem = file->format_problem ? file->format_problem : file->data_problem;

	if (file->has_formats)
		return true;
	if (file->is_unfinished && !file->format_problem)
		return KSL_FAIL(error, "the recording was never finished, so it lacks the event "
				       "formats that perf writes when it stops");
	return ksl_check_part(problem ? problem : "they are missing", "event formats", error);
}

static bool settle_tracepoint(struct ksl_perf_file *file, const struct ksl_perf_attr *attr,
			      struct ksl_error *error)
{
	if (!attr->is_readable) {
		ksl_trace_warn(file->trace, KSL_NOTICE,
			       "tracepoints that were recorded without their times or fields are "
			       "left out; record with -T and -R");
		return true;
	}
	return require_formats(file, error) &&
	       (!attr->has_chain ||
		ksl_perf_chains_declare(&file->chains, &file->points, attr->config) ||
		ksl_no_memory(error));
}

/* Buffers that follow threads mix their times on every CPU. */
static bool has_cpu_buffers(const struct ksl_perf_attrs *attrs)
{
	for (uint32_t i = 0; i < attrs->ids.count; i++) {
		const struct ksl_perf_id *id = ksl_map_value(&attrs->ids, i);

		if (id->cpu == KSL_NO_CPU && attrs->list.items[id->attr].is_readable)
			return false;
	}
	return attrs->ids.count > 0;
}

static bool settle(struct ksl_perf_file *file, struct ksl_error *error)
{
	struct ksl_trace *trace = file->trace;
	bool overwritten = false;

	if (!file->attrs.list.count)
		return KSL_FAIL(error, "the file is cut short or damaged: it lists no events");
	if (file->has_other_files && !file->index.cpus.count)
		return KSL_FAIL(error, "its events are in other files; record without --threads");
	for (size_t i = 0; i < file->attrs.list.count; i++) {
		const struct ksl_perf_attr *attr = &file->attrs.list.items[i];

		if (attr->is_tracepoint && !settle_tracepoint(file, attr, error))
			return false;
		overwritten |= attr->is_readable && attr->overwrites;
	}
	if (file->data_problem)
		ksl_trace_warn(trace, KSL_DAMAGE, "the later events cannot be read: %s",
			       file->data_problem);
	if (!overwritten && has_cpu_buffers(&file->attrs) &&
	    ksl_perf_index_drop_stray_times(&file->index))
		ksl_trace_warn(trace, KSL_DAMAGE, "the times of some samples are damaged");
	file->index.ends_early = file->data_problem != NULL;
	ksl_perf_index_finish(&file->index, file->online_cpus, overwritten);
	trace->cpus = (int)file->index.cpus.count;
	ksl_perf_check_coverage(file);
	trace->unit = KSL_UNIT_NS;
	trace->seeks_by_time = file->index.bytes >= KSL_WORTH_SEEKING;
	ksl_trace_set_fact(trace->clock, ksl_text_of(file->attrs.list.items[0].clock));
	ksl_flag_codes_init(&file->points.flag_codes, trace->kernel);
	return (!file->index.out_of_memory && ksl_perf_auxtrace_finish(file) &&
		ksl_trace_add_buffer(trace, ksl_text_of(""))) ||
	       ksl_no_room(file->storage, error);
}

static bool open_file(struct ksl_trace *trace, const struct ksl_input *input,
		      struct ksl_error *error)
{
	struct ksl_perf_file *file = calloc(1, sizeof(*file));

	if (!file)
		return ksl_no_memory(error);
	trace->source_data = file;
	file->trace = file->points.trace = trace;
	file->size = input->size;
	file->swap = ksl_starts_with(input->head, BIG_ENDIAN_MAGIC) != KSL_HOST_IS_BIG_ENDIAN;
	file->attrs.swap = file->swap;
	file->fd = fcntl(input->fd, F_DUPFD_CLOEXEC, 0);
	if (file->fd < 0)
		return KSL_FAIL(error, "%s", strerror(errno));
	file->index.storage = file->storage = ksl_storage_new(INDEX_MEMORY);
	if (!file->storage)
		return ksl_no_memory(error);
	if (!ksl_perf_read_header(file, error) || !ksl_perf_index_records(file, error) ||
	    !settle(file, error))
		return false;
	ksl_perf_find_kallsyms(file);
	return true;
}

static void close_file(void *source_data)
{
	struct ksl_perf_file *file = source_data;

	if (!file)
		return;
	if (file->fd >= 0)
		close(file->fd);
	if (file->unpacked)
		fclose(file->unpacked);
	ksl_etm_free(file->auxtrace.etm);
	ksl_storage_begin_closing(file->storage);
	ksl_perf_index_release(&file->index);
	ksl_storage_free(file->storage);
	ksl_perf_attrs_release(&file->attrs);
	ksl_map_release(&file->kernel.modules);
	ksl_symbols_release(&file->symbols);
	ksl_tracepoints_release(&file->points);
	free(file->chains.by_type.items);
	free(file);
}

static bool find_symbol(struct ksl_trace *trace, uint64_t address, struct ksl_text *name,
			uint64_t *offset)
{
	const struct ksl_perf_file *file = trace->source_data;

	*offset = 0;
	return ksl_tracepoints_string(&file->points, address, name) ||
	       ksl_symbols_find(&file->symbols, address, name, offset);
}

static uint64_t text_start(struct ksl_trace *trace)
{
	const struct ksl_perf_file *file = trace->source_data;

	return file->symbols.text_start;
}

static bool print(struct ksl_trace *trace, const struct ksl_event *event, struct ksl_buffer *line)
{
	const struct ksl_perf_file *file = trace->source_data;

	if (!ksl_tracepoints_print(&file->points, event, line))
		return false;
	ksl_perf_chains_print(&file->chains, trace, event, line);
	return true;
}

static void prepare_print(struct ksl_trace *trace, const struct ksl_event_type *const *types,
			  size_t count)
{
	const struct ksl_perf_file *file = trace->source_data;

	ksl_tracepoints_prepare_print(&file->points, types, count);
}

static const char *print_warning(const struct ksl_trace *trace)
{
	const struct ksl_perf_file *file = trace->source_data;

	return ksl_tracepoints_print_warning(&file->points);
}

const struct ksl_reader ksl_perf_reader = {
	.source = {.format = "perf.data",
		   .shares_places = true,
		   .begin = ksl_perf_walk_begin,
		   .progress = ksl_perf_walk_progress,
		   .end = ksl_perf_walk_end,
		   .close = close_file,
		   .symbol = find_symbol,
		   .text_start = text_start,
		   .load_kallsyms = ksl_perf_load_kallsyms,
		   .print = print,
		   .prepare_print = prepare_print,
		   .print_warning = print_warning},
	.recognises = recognises,
	.open = open_file,
	.has_magic_number = recognises,
};
