// SPDX-License-Identifier: LGPL-2.1-only

/* Perfetto's protobuf traces. */
#include "readers/facts.h"
#include "readers/perfetto/file.h"
#include "readers/perfetto/packets.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define INDEX_MEMORY_LIMIT (32 << 20)

static bool recognises(const struct ksl_input *input)
{
	return ksl_pf_has_packets(input->head);
}

static bool open_file(struct ksl_trace *trace, const struct ksl_input *input,
		      struct ksl_error *error)
{
	struct ksl_pf_file *file = calloc(1, sizeof(*file));

	if (!file)
		return ksl_no_memory(error);
	trace->source_data = file;
	file->trace = file->types.trace = trace;
	file->fd = fcntl(input->fd, F_DUPFD_CLOEXEC, 0);
	if (file->fd < 0)
		return KSL_FAIL(error, "%s", strerror(errno));
	file->storage = ksl_storage_new(INDEX_MEMORY_LIMIT);
	if (!file->storage || !ksl_trace_add_buffer(trace, ksl_text_of("")))
		return ksl_no_memory(error);
	if (!ksl_pf_read_index(file, input, error))
		return false;
	ksl_infer_arch(trace);
	trace->cpus_end_apart = true;
	return true;
}

static void close_file(void *source_data)
{
	struct ksl_pf_file *file = source_data;

	if (!file)
		return;
	if (file->fd >= 0)
		close(file->fd);
	if (file->unpacked)
		fclose(file->unpacked);
	if (file->storage) {
		KSL_UNSTORE(file->storage, file->entries);
		KSL_UNSTORE(file->storage, file->pass_ends);
		KSL_UNSTORE(file->storage, file->symbols.all);
		ksl_storage_free(file->storage);
	}
	ksl_map_release(&file->symbols.names);
	ksl_pf_types_release(&file->types);
	free(file->last_gaps.items);
	free(file);
}

static bool find_symbol(struct ksl_trace *trace, uint64_t address, struct ksl_text *name,
			uint64_t *offset)
{
	const struct ksl_pf_file *file = trace->source_data;

	*offset = 0;
	return ksl_pf_symbols_name(&file->symbols, address, name);
}

static bool address_expiry(struct ksl_trace *trace, uint64_t value, int64_t *time)
{
	const struct ksl_pf_file *file = trace->source_data;
	uint32_t pass;

	if (!ksl_pf_pass_of(value, &pass) || pass >= file->pass_ends.count)
		return false;
	*time = file->pass_ends.items[pass];
	return true;
}

const struct ksl_reader ksl_perfetto_reader = {
	.source = {.format = "Perfetto",
		   .begin = ksl_pf_begin,
		   .progress = ksl_pf_progress,
		   .end = ksl_pf_end,
		   .close = close_file,
		   .symbol = find_symbol,
		   .address_expiry = address_expiry,
		   .shares_places = true},
	.recognises = recognises,
	.open = open_file,
};
