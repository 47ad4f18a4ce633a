// SPDX-License-Identifier: LGPL-2.1-only

/* What surrounds the records: the file's header, its attrs and its features. */
#include "readers/perf/file.h"
#include "readers/words.h"

#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16

enum feature {
	TRACING_DATA = 1,
	BUILD_IDS = 2,
	HOST_NAME = 3,
	RELEASE = 4,
	ARCH = 6,
	CPUS = 7,
	FOLDER = 24
};

struct section {
	uint64_t start, end;
};

static struct section read_section(struct ksl_scan *scan)
{
	uint64_t start = ksl_scan_number(scan, 8), size = ksl_scan_number(scan, 8);

	return (struct section){start, start + KSL_MIN(size, UINT64_MAX - start)};
}

static struct ksl_scan scan_section(const struct ksl_perf_file *file, struct section section)
{
	struct ksl_scan scan = ksl_scan_file(file->fd, section.start,
					     KSL_MIN(section.end, file->size), file->swap);

	if (section.end > file->size)
		ksl_scan_fail(&scan, "the data ends too early");
	return scan;
}

void ksl_perf_read_formats(struct ksl_perf_file *file, struct ksl_scan *scan)
{
	struct ksl_tracepoints *points = &file->points;

	if (file->has_formats || file->format_problem)
		return;
	ksl_tracepoints_read_start(points, scan);
	if (points->swap != file->swap)
		ksl_scan_fail(scan, "their byte order is not the file's");
	ksl_tracepoints_read_page_layout(points, scan);
	ksl_tracepoints_read_ftrace_formats(points, scan);
	ksl_tracepoints_read_event_formats(points, scan);
	file->format_problem = scan->problem;
	file->has_formats = !scan->problem;
	/* Without these, addresses stay numbers. Only old versions of perf save any symbols. */
	if (file->symbols.by_address.count)
		ksl_symbols_skip(scan);
	else
		ksl_symbols_read(&file->symbols, scan, file->trace);
	ksl_tracepoints_read_strings(points, scan);
}

static void read_fact(char fact[KSL_FACT_SIZE], struct ksl_scan *scan)
{
	ksl_trace_set_fact(fact, ksl_before_nul(ksl_scan_block(scan, 4)));
}

void ksl_perf_read_feature(struct ksl_perf_file *file, uint64_t feature, struct ksl_scan *scan)
{
	if (feature == TRACING_DATA) {
		ksl_perf_read_formats(file, scan);
	} else if (feature == BUILD_IDS) {
		ksl_perf_kernel_read_build_ids(&file->kernel, scan);
	} else if (feature == RELEASE) {
		read_fact(file->trace->kernel, scan);
	} else if (feature == ARCH) {
		read_fact(file->trace->arch, scan);
	} else if (feature == CPUS) {
		uint64_t present = ksl_scan_number(scan, 4), online = ksl_scan_number(scan, 4);

		file->present_cpus = present <= KSL_MAX_CPUS ? (int)present : 0;
		file->online_cpus =
			online <= present ? KSL_MIN((int)online, file->present_cpus) : 0;
	}
}

/* The first 32 bits of an array of longs, whose size only shows in where the host name's bit is. */
static uint32_t read_feature_bits(struct ksl_scan *scan)
{
	uint32_t first = (uint32_t)ksl_scan_number(scan, 4);
	uint32_t second = (uint32_t)ksl_scan_number(scan, 4);
	bool big_endian = scan->swap != KSL_HOST_IS_BIG_ENDIAN;

	return big_endian && (second >> HOST_NAME & 1 || !first) ? second : first;
}

static void read_features(struct ksl_perf_file *file, uint32_t bits)
{
	struct ksl_scan table = scan_section(file, (struct section){file->data_end, file->size});

	for (unsigned int feature = 0; feature <= CPUS; feature++) {
		if (!(bits >> feature & 1))
			continue;

		struct ksl_scan scan = scan_section(file, read_section(&table));

		if (table.problem)
			scan.problem = table.problem;
		ksl_perf_read_feature(file, feature, &scan);
		if (scan.problem)
			ksl_trace_warn(file->trace, KSL_NOTICE,
				       "cannot read all that the file says about its machine: %s",
				       scan.problem);
		ksl_scan_release(&scan);
	}
	ksl_scan_release(&table);
}

static const char *read_attrs(struct ksl_perf_file *file, struct section section, uint64_t each)
{
	struct ksl_scan scan = scan_section(file, section);
	uint64_t id_bytes = 0;

	while (ksl_scan_left(&scan) && !scan.problem) {
		ksl_perf_read_attr(&file->attrs, &scan, each - KSL_MIN(each, SECTION_SIZE));

		struct ksl_scan ids = scan_section(file, read_section(&scan));

		id_bytes += ksl_scan_left(&ids);
		if (id_bytes > file->size)
			ksl_scan_fail(&scan, "their ids overlap");
		if (!scan.problem)
			ksl_perf_read_ids(&file->attrs, &ids);
		ksl_scan_fail(&scan, ids.problem);
		ksl_scan_release(&ids);
	}
	ksl_scan_release(&scan);
	return scan.problem;
}

static bool read_file_header(struct ksl_perf_file *file, struct ksl_scan *scan,
			     struct ksl_error *error)
{
	uint64_t attr_size = ksl_scan_number(scan, 8);
	struct section attrs = read_section(scan), data = read_section(scan);

	read_section(scan); /* the names of events, which perf no longer writes */

	uint32_t features = read_feature_bits(scan);

	if (!ksl_check_part(scan->problem, "header", error) ||
	    !ksl_check_part(read_attrs(file, attrs, attr_size), "list of events", error))
		return false;
	file->has_other_files = features >> FOLDER & 1;
	/* perf writes the size and the features when it stops. */
	file->is_unfinished = data.start == data.end;
	file->data_start = KSL_MIN(data.start, file->size);
	file->data_end = file->is_unfinished ? file->size : KSL_MIN(data.end, file->size);
	if (file->is_unfinished)
		file->data_problem = "the recording was never finished";
	else if (data.end > file->size)
		file->data_problem = "the file is cut short";
	else
		read_features(file, features);
	return true;
}

bool ksl_perf_read_header(struct ksl_perf_file *file, struct ksl_error *error)
{
	struct ksl_scan scan = ksl_scan_file(file->fd, 8, file->size, file->swap);
	uint64_t size = ksl_scan_number(&scan, 8);

	if (size != PIPE_HEADER_SIZE && size < FILE_HEADER_SIZE)
		ksl_scan_fail(&scan, "its size is impossible");
	file->is_pipe = size == PIPE_HEADER_SIZE;
	file->data_start = PIPE_HEADER_SIZE;
	file->data_end = file->size;

	bool done = file->is_pipe || read_file_header(file, &scan, error);

	ksl_scan_release(&scan);
	return done;
}
