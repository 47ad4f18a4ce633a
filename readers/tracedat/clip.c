/* SPDX-License-Identifier: LGPL-2.1-only */

/* Writes some of a trace.dat's events as one of version 6, with only the names that they use. */
#include "readers/clip.h"
#include "readers/tracedat/file.h"
#include "readers/tracedat/page-writer.h"

#include <inttypes.h>
#include <stdlib.h>

struct clip {
	struct ksl_dat_file *file;
	uint32_t page_size;
	struct ksl_page_writer *cpus;
	bool *used_types, *used_symbols;
	struct ksl_map pids;
	int32_t last_pid;
	struct ksl_buffer header, text;
};

/* ---- Gathering ---- */

/* Any word of a record may be an address. The symbol after it marks where its function ends. */
static void note_symbols(struct clip *clip, const struct ksl_event *event)
{
	const struct ksl_tracepoints *points = &clip->file->points;
	const struct ksl_symbol *symbols = clip->file->symbols.by_address.items;
	size_t count = clip->file->symbols.by_address.count, after;

	for (size_t at = points->common.end; count && at + points->long_size <= event->size;
	     at += 4) {
		uint64_t address = (uint64_t)ksl_load(event->data + at, points->long_size, false,
						      points->swap);

		if (address < symbols->address)
			continue;
		KSL_BISECT(after, 0, count, symbols[after].address <= address);
		clip->used_symbols[after] = true;
		/* Of several names for one address, a reader may choose any. */
		for (size_t i = after; i && symbols[i - 1].address == symbols[after - 1].address;
		     i--)
			clip->used_symbols[i - 1] = true;
	}
}

static void add_event(const struct ksl_event *event, void *context)
{
	struct clip *clip = context;

	ksl_page_writer_add(&clip->cpus[event->cpu], event);
	clip->used_types[event->type->index] = true;
	if (!clip->pids.count || event->pid != clip->last_pid)
		clip->header.failed |=
			ksl_map_add(&clip->pids, &event->pid, sizeof(event->pid)) == KSL_MAP_NONE;
	clip->last_pid = event->pid;
	note_symbols(clip, event);
}

static void add_loss(int cpu, int64_t time, void *context)
{
	ksl_page_writer_add_loss(&((struct clip *)context)->cpus[cpu], time);
}

/* ---- The header ---- */

static void add_number(struct clip *clip, uint64_t value, size_t size)
{
	ksl_dat_add_number(&clip->header, &clip->file->points, value, size);
}

static void add_word(struct clip *clip, const char *word)
{
	ksl_buffer_add(&clip->header, word, strlen(word) + 1);
}

static void add_block(struct clip *clip, struct ksl_text block, size_t length_size)
{
	add_number(clip, block.length, length_size);
	ksl_buffer_add(&clip->header, block.bytes ? block.bytes : "", block.length);
}

/* Takes the text that was just written. */
static void add_text_block(struct clip *clip, size_t length_size)
{
	add_block(clip, (struct ksl_text){clip->text.items, clip->text.count}, length_size);
	clip->text.count = 0;
}

static void add_page_layout(struct clip *clip)
{
	struct ksl_scan scan = ksl_dat_open_part(clip->file, KSL_DAT_PAGE_LAYOUT);

	for (int i = 0; i < 2; i++) {
		ksl_scan_string(&scan);
		add_word(clip, i ? "header_event" : "header_page");
		add_block(clip, ksl_scan_block(&scan, 8), 8);
	}
	ksl_scan_release(&scan);
}

static bool is_ftrace(const struct ksl_event_type *type)
{
	return strcmp(type->system, "ftrace") == 0;
}

/* Each used type gets a system of its own, which readers join by its name. */
static void add_formats(struct clip *clip, bool of_ftrace)
{
	const struct ksl_trace *trace = clip->file->trace;
	size_t count = 0;

	for (size_t i = 0; i < trace->types.count; i++) {
		clip->used_types[i] |= is_ftrace(trace->types.items[i]);
		count += clip->used_types[i] && is_ftrace(trace->types.items[i]) == of_ftrace;
	}
	add_number(clip, count, 4);
	for (size_t i = 0; i < trace->types.count; i++) {
		const struct ksl_event_type *type = trace->types.items[i];

		if (!clip->used_types[i] || is_ftrace(type) != of_ftrace)
			continue;
		if (!of_ftrace) {
			add_word(clip, type->system);
			add_number(clip, 1, 4);
		}
		add_block(clip, ksl_tracepoints_kept_format(type), 8);
	}
}

static void add_symbols(struct clip *clip)
{
	const struct ksl_symbols *symbols = &clip->file->symbols;

	for (size_t i = 0; i < symbols->by_address.count; i++) {
		const struct ksl_symbol *symbol = &symbols->by_address.items[i];
		struct ksl_text name = ksl_symbol_name(symbols, symbol);

		if (clip->used_symbols[i] || symbol->address == symbols->text_start)
			ksl_buffer_printf(&clip->text, "%" PRIx64 " %c %.*s\n", symbol->address,
					  symbol->is_code ? 't' : 'd', (int)name.length,
					  name.bytes);
	}
	add_text_block(clip, 4);
}

static void add_strings(struct clip *clip)
{
	if (!clip->file->parts[KSL_DAT_STRINGS]) {
		add_number(clip, 0, 4);
		return;
	}

	struct ksl_scan scan = ksl_dat_open_part(clip->file, KSL_DAT_STRINGS);

	add_block(clip, ksl_scan_block(&scan, 4), 4);
	ksl_scan_release(&scan);
}

static void add_task_names(struct clip *clip)
{
	for (uint32_t i = 0; i < clip->pids.count; i++) {
		int32_t pid;

		memcpy(&pid, ksl_map_key_of(ksl_map_value(&clip->pids, i)).bytes, sizeof(pid));

		const char *name = ksl_trace_task_name(clip->file->trace, pid);

		if (name)
			ksl_buffer_printf(&clip->text, "%d %s\n", pid, name);
	}
	add_text_block(clip, 8);
}

static void add_options(struct clip *clip)
{
	const struct ksl_trace *trace = clip->file->trace;

	add_word(clip, "options  ");
	if (*trace->kernel && *trace->arch) {
		add_number(clip, KSL_DAT_UNAME, 2);
		ksl_buffer_printf(&clip->text, "Linux (none) %s %s%c", trace->kernel, trace->arch,
				  0);
		add_text_block(clip, 4);
	}
	/* It says that the clock follows the table of CPUs, but trace-cmd reads it as a string too.
	 */
	add_number(clip, KSL_DAT_CLOCK, 2);
	add_block(clip, (struct ksl_text){"", 1}, 4);
	add_number(clip, KSL_DAT_OPTIONS, 2);
}

static void add_cpu_table(struct clip *clip)
{
	const struct ksl_trace *trace = clip->file->trace;

	add_word(clip, "flyrecord");
	ksl_buffer_printf(&clip->text, "[%s]\n", *trace->clock ? trace->clock : "local");

	uint64_t offset = clip->header.count + 16 * (size_t)trace->cpus + 8 + clip->text.count;

	offset = (offset + clip->page_size - 1) / clip->page_size * clip->page_size;
	for (int cpu = 0; cpu < trace->cpus; cpu++) {
		ksl_page_writer_end(&clip->cpus[cpu]);
		add_number(clip, offset, 8);
		add_number(clip, clip->cpus[cpu].bytes.count, 8);
		offset += clip->cpus[cpu].bytes.count;
		clip->header.failed |= clip->cpus[cpu].bytes.failed;
	}
	add_text_block(clip, 8);
	ksl_dat_pad(&clip->header, clip->page_size);
}

static bool write_file(struct clip *clip, FILE *stream)
{
	const struct ksl_tracepoints *points = &clip->file->points;
	int cpus = clip->file->trace->cpus;

	add_word(clip, KSL_TRACING_MAGIC "6");
	add_number(clip, points->big_endian, 1);
	add_number(clip, points->long_size, 1);
	add_number(clip, clip->page_size, 4);
	add_page_layout(clip);
	add_formats(clip, true);
	add_formats(clip, false);
	add_symbols(clip);
	add_strings(clip);
	add_task_names(clip);
	add_number(clip, (uint64_t)cpus, 4);
	add_options(clip);
	add_cpu_table(clip);
	if (clip->header.failed || clip->text.failed)
		return false;
	fwrite(clip->header.items, 1, clip->header.count, stream);
	for (int cpu = 0; cpu < cpus; cpu++) {
		if (clip->cpus[cpu].bytes.count)
			fwrite(clip->cpus[cpu].bytes.items, 1, clip->cpus[cpu].bytes.count, stream);
	}
	return true;
}

bool ksl_dat_write_clip(struct ksl_clip_job *job, FILE *stream, struct ksl_error *error)
{
	const struct ksl_trace *trace = job->trace;
	struct ksl_dat_file *file = trace->source_data;

	ksl_dat_load_symbols(file);

	struct clip clip = {
		.file = file,
		.page_size = file->points.page_size,
		.cpus = ksl_array_new((size_t)trace->cpus, sizeof(*clip.cpus)),
		.used_types = ksl_array_new(trace->types.count, sizeof(bool)),
		.used_symbols = ksl_array_new(file->symbols.by_address.count + 1, sizeof(bool))};

	for (size_t i = 0; i < file->readable.count; i++)
		clip.page_size =
			KSL_MAX(clip.page_size, file->readable.items[i]->buffer->page_size);
	for (int cpu = 0; clip.cpus && cpu < trace->cpus; cpu++)
		clip.cpus[cpu] = (struct ksl_page_writer){.points = &file->points,
							  .page_size = clip.page_size};

	bool written =
		((clip.cpus && clip.used_types && clip.used_symbols) || ksl_no_memory(error)) &&
		ksl_clip_visit(job, (struct ksl_clip_visitor){add_event, add_loss, &clip}, error) &&
		(write_file(&clip, stream) || ksl_no_memory(error));

	for (int cpu = 0; clip.cpus && cpu < trace->cpus; cpu++)
		ksl_buffer_release(&clip.cpus[cpu].bytes);
	free(clip.cpus);
	free(clip.used_types);
	free(clip.used_symbols);
	ksl_map_release(&clip.pids);
	ksl_buffer_release(&clip.header);
	ksl_buffer_release(&clip.text);
	return written;
}
