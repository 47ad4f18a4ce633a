// SPDX-License-Identifier: LGPL-2.1-only

/* The options of both versions. Those that do not bear on events or time are passed over. */
#include "readers/tracedat/file.h"
#include "readers/words.h"

#include <stdlib.h>

void ksl_dat_choose_clock(char clock[KSL_FACT_SIZE], struct ksl_text choices)
{
	if (ksl_take_through(&choices, "[") && ksl_contains(choices, "]"))
		ksl_trace_set_fact(clock, ksl_take_until(&choices, ']'));
}

static struct ksl_text rest_as_text(struct ksl_scan *scan)
{
	return ksl_before_nul(ksl_scan_bytes(scan, ksl_scan_left(scan)));
}

/* "Linux host 6.1.0-60-amd64 x86_64" */
static void read_uname(struct ksl_trace *trace, struct ksl_text text)
{
	struct ksl_text release = {"", 0}, machine = {"", 0};
	size_t words = 0;

	for (text = ksl_trim(text); text.length; words++) {
		release = machine;
		machine = ksl_take_until(&text, ' ');
	}
	if (words >= 4) {
		ksl_trace_set_fact(trace->kernel, release);
		ksl_trace_set_fact(trace->arch, machine);
	}
}

static void set_last_boot(struct ksl_dat_buffer *buffer, struct ksl_text info,
			  struct ksl_scan *scan)
{
	free(buffer->last_boot);
	buffer->last_boot = strndup(info.bytes, info.length);
	if (!buffer->last_boot)
		ksl_scan_fail(scan, "out of memory");
}

/* The buffer's name, a colon, and its last_boot_info. */
static void read_last_boot(struct ksl_dat_file *file, struct ksl_scan *scan)
{
	struct ksl_text text = rest_as_text(scan);
	struct ksl_dat_buffer *buffer = ksl_dat_buffer(file, ksl_take_until(&text, ':'), scan);

	if (buffer)
		set_last_boot(buffer, text, scan);
}

/* "53.285380" is in seconds, and is rounded up here. A whole number is in ticks. */
static uint64_t time_of(uint64_t whole, struct ksl_text rest)
{
	return ksl_starts_with(rest, ".") ? (whole + 1) * 1000000000 : whole;
}

static void read_statistic(struct ksl_dat_file *file, struct ksl_text label, uint64_t value,
			   struct ksl_text rest, struct ksl_scan *scan)
{
	if (ksl_text_equals(label, "CPU"))
		file->stats_cpu = (size_t)KSL_MIN(value, KSL_MAX_CPUS);

	struct ksl_dat_buffer *buffer = &file->buffers.items[file->stats_buffer];
	struct ksl_dat_stream *stream = ksl_dat_stream(file, buffer, file->stats_cpu, scan);

	if (!stream)
		return;
	if (ksl_text_equals(label, "entries") || ksl_text_equals(label, "read events"))
		stream->counts_events |= value > 0;
	if (ksl_text_equals(label, "entries"))
		stream->known_empty = value == 0;
	else if (ksl_text_equals(label, "read events"))
		stream->known_empty &= value == 0;
	else if (ksl_text_equals(label, "overrun"))
		stream->overwritten = value;
	else if (ksl_text_equals(label, "dropped events") ||
		 ksl_text_equals(label, "commit overrun"))
		stream->dropped += KSL_MIN(value, UINT64_MAX - stream->dropped);
	else if (ksl_text_equals(label, "oldest event ts"))
		stream->oldest_time = time_of(value, rest);
	else if (ksl_text_equals(label, "now ts") && time_of(value, rest) >= stream->oldest_time)
		stream->stats_time = time_of(value, rest);
	/* Only a buffer that has survived a reboot has events from after now. */
	else if (ksl_text_equals(label, "now ts") && file->stats_buffer && !buffer->last_boot)
		set_last_boot(buffer, ksl_text_of(""), scan);
}

/* Each option is one CPU's "stats" file, or a heading for those of another buffer. */
static void read_statistics(struct ksl_dat_file *file, struct ksl_scan *scan)
{
	for (struct ksl_text lines = rest_as_text(scan); lines.length && !scan->problem;) {
		struct ksl_text line = ksl_take_until(&lines, '\n');
		struct ksl_text label = ksl_take_until(&line, ':');
		uint64_t value;

		if (ksl_text_equals(label, "Buffer")) {
			struct ksl_dat_buffer *buffer = ksl_dat_buffer(file, ksl_trim(line), scan);

			if (buffer)
				file->stats_buffer = (size_t)(buffer - file->buffers.items);
		} else if (ksl_take_number(&line, 10, &value)) {
			read_statistic(file, label, value, line, scan);
		}
	}
}

static void read_cpu_list(struct ksl_dat_file *file, struct ksl_dat_buffer *buffer,
			  struct ksl_scan *scan)
{
	ksl_trace_set_fact(buffer->clock, ksl_scan_string(scan));
	buffer->page_size = (uint32_t)ksl_scan_number(scan, 4);
	for (uint64_t left = ksl_scan_number(scan, 4); left > 0; left--) {
		uint64_t cpu = ksl_scan_number(scan, 4);
		struct ksl_dat_stream *stream = ksl_dat_stream(file, buffer, cpu, scan);

		if (!stream)
			return;
		stream->offset = ksl_scan_number(scan, 8);
		stream->size = ksl_scan_number(scan, 8);
	}
}

static void read_buffer(struct ksl_dat_file *file, struct ksl_scan *scan)
{
	uint64_t offset = ksl_scan_number(scan, 8);
	struct ksl_dat_buffer *buffer = ksl_dat_buffer(file, ksl_scan_string(scan), scan);

	if (!buffer)
		return;
	/* trace-cmd split keeps the names of the instances that it leaves out. */
	if (offset == 0) {
		buffer->split_off = true;
		ksl_trace_warn(file->trace, KSL_NOTICE,
			       "the file names buffer '%s', but holds none of its events",
			       buffer->name);
		return;
	}
	if (file->version >= 7)
		read_cpu_list(file, buffer, scan);
	if (!scan->problem)
		buffer->offset = offset;
}

static void read_cpu_count(struct ksl_dat_file *file, struct ksl_scan *scan)
{
	/* gpuvis's trace-cmd used this id for a list of thread groups. */
	if (ksl_scan_left(scan) != 4)
		return;

	uint64_t cpus = ksl_scan_number(scan, 4);

	if (cpus > KSL_MAX_CPUS)
		ksl_scan_fail(scan, "there are more than 8,192 CPUs");
	else
		file->trace->cpus = (int)cpus;
}

static void read_option(struct ksl_dat_file *file, uint64_t id, struct ksl_scan *data)
{
	switch (id) {
	case KSL_DAT_DATE:
		ksl_dat_clock_read_offset(&file->clock, data, 1000);
		break;
	case KSL_DAT_OFFSET:
		ksl_dat_clock_read_offset(&file->clock, data, 1);
		break;
	case KSL_DAT_TIME_SHIFT:
		ksl_dat_clock_read_guest(&file->clock, data);
		break;
	case KSL_DAT_TSC2NSEC:
		ksl_dat_clock_read_rate(&file->clock, data);
		break;
	case KSL_DAT_CPU_STATS:
		read_statistics(file, data);
		break;
	case KSL_DAT_BUFFER:
		read_buffer(file, data);
		break;
	case KSL_DAT_TEXT_BUFFER:
		file->text_offset = ksl_scan_number(data, 8);
		break;
	case KSL_DAT_CLOCK:
		ksl_dat_choose_clock(file->clock_name, rest_as_text(data));
		break;
	case KSL_DAT_UNAME:
		read_uname(file->trace, rest_as_text(data));
		break;
	case KSL_DAT_CPU_COUNT:
		read_cpu_count(file, data);
		break;
	case KSL_DAT_LAST_BOOT:
		read_last_boot(file, data);
		break;
	default:
		if (file->version >= 7 && (id == KSL_DAT_MODULES ||
					   (id >= KSL_DAT_PAGE_LAYOUT && id <= KSL_DAT_TASK_NAMES)))
			file->parts[id] = ksl_scan_number(data, 8);
	}
}

uint64_t ksl_dat_read_options(struct ksl_dat_file *file, struct ksl_scan *scan)
{
	for (uint64_t id; (id = ksl_scan_number(scan, 2)) != KSL_DAT_OPTIONS;) {
		struct ksl_scan data = ksl_scan_memory(ksl_scan_block(scan, 4), scan->swap);
		struct ksl_dat_clock *clock = &file->clock;

		if (scan->problem)
			return 0;
		read_option(file, id, &data);
		if (data.problem && (id == KSL_DAT_TIME_SHIFT || id == KSL_DAT_TSC2NSEC)) {
			ksl_dat_clock_release(clock);
			clock->multiplier = 0;
		}
		ksl_scan_fail(scan, data.problem);
	}
	if (file->version < 7)
		return 0;
	if (ksl_scan_number(scan, 4) != 8)
		ksl_scan_fail(scan, "the last option is damaged");
	return ksl_scan_number(scan, 8);
}
