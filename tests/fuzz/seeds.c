// SPDX-License-Identifier: LGPL-2.1-only

/* Writes the binary seeds into the current folder's folders for their targets. */
#include "readers/perf/record.h"
#include "tests/fuzz/scene.h"
#include "tests/readers/samples.h"
#include "tests/support/etm-writer.h"
#include "tests/support/perfetto-writer.h"
#include "tests/support/testing.h"

#include <linux/perf_event.h>
#include <zlib.h>

#define SMALL_PAGE 512
#define TRACE_ID 0x10

/* Frees the bytes. */
static void save(const char *target, size_t number, struct ksl_buffer bytes)
{
	char path[64];

	snprintf(path, sizeof(path), "%s/seed-%zu", target, number);

	FILE *file = fopen(path, "w");

	assert_non_null(file);
	assert_int_equal(fwrite(bytes.items, 1, bytes.count, file), bytes.count);
	assert_int_equal(fclose(file), 0);
	ksl_buffer_release(&bytes);
}

static void save_dat_seeds(void)
{
	for (size_t i = 0; i < 2 * KSL_LENGTH(containers); i++) {
		struct dat_machine machine = containers[i / 2];

		machine.page_size = SMALL_PAGE;
		machine.big_endian = i % 2;
		machine.long_size = i % 2 ? 4 : 8;
		save("dat", i, scene_as_dat(machine));
	}
}

static void save_report_seeds(void)
{
	for (size_t i = 0; i < KSL_LENGTH(containers); i++) {
		struct dat_machine machine = containers[i];

		machine.report = "# irqsoff latency trace v1.1.5 on 6.1.0\n"
				 "# latency: 9 us, #1/1, CPU#0 |\n"
				 "     app-7       0d..1.    9us : unlock <-work\n";
		save("dat", 2 * KSL_LENGTH(containers) + i, dat_finish_bytes(dat_new(machine)));
	}
}

static void save_perf_seeds(void)
{
	static const struct perf_style styles[] = {
		{0},
		{.container = PERF_PIPE},
		{.container = PERF_SIMPLEPERF},
		{.compression = KSL_PERF_COMPRESSED},
		{.container = PERF_PIPE, .compression = KSL_PERF_COMPRESSED2},
		{.parts = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			  PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW,
		 .backward = true},
	};

	for (size_t i = 0; i < KSL_LENGTH(styles); i++)
		save("perf", i,
		     scene_as_perf((struct dat_machine){.big_endian = i == 1}, styles[i]));
}

static struct ksl_buffer etm3_packets(void)
{
	/* A sync, an address, a timestamp, an atom, an exception, its return and a timestamp. */
	static const char bytes[] = "\0\0\0\0\0\x80\x08\x21\0\x10\0\0\x42\x0a\x84"
				    "\x81\x80\x80\x80\x48\x1c\x42\x14\x76\x42\x1e";
	struct ksl_buffer packets = {0};

	ksl_buffer_add(&packets, bytes, sizeof(bytes) - 1);
	return packets;
}

static void save_coresight_seeds(void)
{
	/* The magic number, the CPU, how many registers follow, and those. */
	static const uint64_t units[][11] = {
		{ETM3_MAGIC, 0, 4, 0x10000000, TRACE_ID, 0x344008f2, 0x410cf250},
		{ETM3_MAGIC, 0, 4, 0x10000000, TRACE_ID, 0x34c01ac2, 0x411cf312},
		{ETM4_MAGIC, 0, 7, 0x8c1, TRACE_ID, 0x28000ea1, 0x4100f403, 0x488},
		{ETE_MAGIC, 0, 8, 0x8c1, TRACE_ID, 0x28000ea1, 0x4100fff0, 0x488, 0, 0, 0x47705a13},
	};
	static const char script[] = "sync on in=0x1000,0,7 ts=10 atom exception=2 "
				     "in=0x2000,1,7 ts=20 eret in=0x1000,0,7 ts=30 overflow";

	for (size_t i = 0; i < KSL_LENGTH(units); i++) {
		struct ksl_buffer file = etm_file_new(1, 1, units[i], 3 + units[i][2]);
		struct ksl_buffer packets =
			units[i][0] == ETM3_MAGIC ? etm3_packets() : etm4_packets(script);

		etm_file_add_hw_id(&file, 0, TRACE_ID);
		etm_file_add_trace(&file, 0, 0, etm4_frames(packets, TRACE_ID));
		save("coresight", i, file);
	}
}

static void save_compressed_text(void)
{
	static const char text[] = "# tracer: nop\n"
				   " app-7 [000] .... 1.000001: tracing_mark_write: B|7|frame\n"
				   " app-7 [000] .... 1.000009: tracing_mark_write: E|7\n";
	Bytef packed[2 * sizeof(text)];
	uLongf size = sizeof(packed);
	struct ksl_buffer file = {0};

	assert_int_equal(compress(packed, &size, (const Bytef *)text, strlen(text)), Z_OK);
	ksl_buffer_add_string(&file, "TRACE:\n");
	ksl_buffer_add(&file, packed, size);
	save("text", 0, file);
}

static void save_perfetto_seeds(void)
{
	static const char *const wrappers[][2] = {{"", ""}, {"1{50{", "}}"}, {"1{133{", "}}"}};

	for (size_t i = 0; i < KSL_LENGTH(wrappers); i++) {
		struct ksl_buffer text = {0};

		ksl_buffer_printf(&text, "%s%s%s", wrappers[i][0], perfetto_of_all_forms,
				  wrappers[i][1]);
		save("perfetto", i, protobuf_of(ksl_buffer_string(&text)));
		ksl_buffer_release(&text);
	}
}

int main(void)
{
	save_dat_seeds();
	save_report_seeds();
	save_perf_seeds();
	save_perfetto_seeds();
	save_coresight_seeds();
	save_compressed_text();
	return 0;
}
