// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perf/record.h"
#include "tests/cli/shell.h"
#include "tests/support/etm-writer.h"

#include <unistd.h>

#define PUBLIC MORE_TRACES "/public/coresight/"
#define BUNDLED "'" TEST_TRACES "/etm.data'"

#define REGISTERS(id) 0x840, id, 0x28000ea1, 0x4100f421, 0x20001088, 0, 0xcc
#define ETM4_UNIT(cpu, id, ts_source) ETM4_MAGIC, cpu, 8, REGISTERS(id), ts_source
#define NEW_FILE(version, cpus, ...)                                                               \
	etm_file_new(version, cpus, (uint64_t[]){__VA_ARGS__},                                     \
		     sizeof((uint64_t[]){__VA_ARGS__}) / 8)

/* An exception of 300 ticks in a trace of user space. */
#define ONE_FAULT                                                                                  \
	"sync on in=0x1000,0,7 atom ts=1000 exception=12 to=0x1010 in=0xffff0400,1,7 ts=1100 "     \
	"on in=0x1010,0,7 atom ts=1400 "

static void need_decoder(void)
{
	if (!KSL_CORESIGHT)
		skip();
}

static void need_public_traces(void)
{
	need_decoder();
	if (access(PUBLIC, R_OK) != 0)
		skip();
}

static void save(struct ksl_buffer file)
{
	FILE *stream = fopen("made.data", "w");

	assert_non_null(stream);
	assert_int_equal(fwrite(file.items, 1, file.count, stream), file.count);
	assert_int_equal(fclose(stream), 0);
	ksl_buffer_release(&file);
}

static void add_script(struct ksl_buffer *file, int cpu, const char *script)
{
	etm_file_add_trace(file, cpu, 0, etm4_frames(etm4_packets(script), 0x10 + 2 * cpu));
}

static struct ksl_buffer two_cpus(void)
{
	return NEW_FILE(1, 2, ETM4_UNIT(0, 0x10, 0), ETM4_UNIT(1, 0x12, 0));
}

static json_object *report_of(struct ksl_buffer file)
{
	need_decoder();
	save(file);
	return json_of("kslatency report made.data -f json");
}

static json_object *report_of_script(const char *script)
{
	need_decoder();

	struct ksl_buffer file = two_cpus();

	add_script(&file, 0, script);
	return report_of(file);
}

static void assert_exceptions(json_object *report, int count, int total)
{
	assert_int_equal(number_at(report, "/metrics/etm-exception/all/count"), count);
	if (count)
		assert_int_equal(number_at(report, "/metrics/etm-exception/all/total"), total);
}

/* A call of 900 ticks with an interrupt of 200 in it; a fault of 300; a call of 2,000 that moves.
 */
static struct ksl_buffer bundled_trace(void)
{
	struct ksl_buffer file = two_cpus();

	add_script(
		&file, 0,
		"sync on in=0x1000,0,5 atom ts=1000 exception=2 to=0x1010 in=0xffff0400,1,5 ts=1100 "
		"atom exception=14 to=0xffff2000 to=0xffff0280 ts=1500 atom eret to=0xffff2000 ts=1700 "
		"atom eret in=0x1010,0,5 ts=2000 exception=2 to=0x1020 in=0xffff0400,1,5 ts=3000");
	add_script(&file, 1, ONE_FAULT "on in=0x1020,0,5 atom ts=5000");
	return file;
}

TEST(the_bundled_trace_has_its_known_durations)
{
	save(bundled_trace());
	output_of("cmp made.data " BUNDLED);
	need_decoder();

	json_object *report = json_of("kslatency report -f json " BUNDLED);

	assert_string_equal(text_at(report, "/trace/unit"), "ticks");
	assert_exceptions(report, 4, 900 + 200 + 300 + 2000);
	assert_string_equal(text_at(report, "/metrics/etm-exception/rows/0/name"), "call");
	assert_int_equal(number_at(report, "/metrics/etm-exception/rows/0/max"), 2000);
	assert_string_equal(text_at(report, "/metrics/etm-exception/rows/2/name"), "irq");
	assert_int_equal(number_at(report, "/metrics/etm-gap/all/total"), 300 + 3600);
	assert_contains(output_of("kslatency events " BUNDLED), "type=data-fault number=12");
	assert_int_equal(
		number_at(json_of("kslatency report -f json " BUNDLED " -p 'back: "
				  "etm_exception(address) -> etm_exception_return(address)'"),
			  "/metrics/back/all/total"),
		900 + 200);
}

TEST(info_shows_the_trace_units)
{
	json_object *info = json_of("kslatency info -f json " BUNDLED);

	assert_int_equal(number_at(info, "/coresight/header_version"), 1);
	assert_int_equal(number_at(info, "/coresight/pmu_type"), ETM_PMU_TYPE);
	assert_string_equal(text_at(info, "/coresight/cpus/1/protocol"), "ETMv4");
	assert_int_equal(number_at(info, "/coresight/cpus/1/trace_id"), 0x12);
	assert_string_equal(text_at(info, "/coresight/cpus/1/registers/TRCIDR0"), "0x28000ea1");
	assert_contains(output_of("kslatency info " BUNDLED), "0x12      TRCCONFIGR=0x840");
	if (!KSL_CORESIGHT)
		assert_contains(text_at(info, "/trace/warnings/0"), "built without libopencsd");
}

TEST(a_rate_turns_ticks_into_time)
{
	need_decoder();

	json_object *report = json_of("kslatency report -f json --tick-rate 25000000 " BUNDLED);

	assert_string_equal(text_at(report, "/trace/unit"), "ns");
	assert_exceptions(report, 4, 3400 * 40);
	assert_refused("kslatency report --tick-rate fast " BUNDLED, "ticks a second");
	assert_refused("kslatency report --tick-rate 1000 $BEFORE", "does not apply");
}

TEST(the_file_gives_the_rate_only_for_the_cpus_own_counter)
{
	need_decoder();
	for (uint64_t source = 0; source < 2; source++) {
		struct ksl_buffer file = NEW_FILE(1, 1, ETM4_UNIT(0, 0x10, source));

		etm_file_add_record(&file, KSL_PERF_TIME_CONV, (uint64_t[]){4, 160, 5, 0, 0, 1}, 6);
		add_script(&file, 0, ONE_FAULT);

		json_object *report = report_of(file);

		assert_string_equal(text_at(report, "/trace/start"),
				    source ? "0.000010005" : "1000");
		assert_exceptions(report, 1, source ? 3000 : 300);
	}
}

TEST(version_2_takes_trace_ids_from_the_kernel)
{
	need_decoder();

	struct ksl_buffer file =
		NEW_FILE(2, 2, ETM4_UNIT(0, 0x80000010, 0), ETM4_UNIT(1, 0x80000012, 0));

	etm_file_add_hw_id(&file, 1, 0x10);
	etm_file_add_trace(&file, 1, 0, etm4_frames(etm4_packets(ONE_FAULT), 0x10));
	assert_exceptions(report_of(file), 1, 300);
	assert_exceptions(json_of("kslatency report made.data -f json --cpu 1"), 1, 300);
}

TEST(raw_ete_trace_has_its_returns_inferred)
{
	need_decoder();

	struct ksl_buffer file = NEW_FILE(1, 1, ETE_MAGIC, 0, 8, REGISTERS(0), 0x47715a13);

	etm_file_add_trace(
		&file, 0, ETM_AUX_RAW,
		etm4_packets(
			"sync on in=0xffff1000,1,7 atom ts=100 exception=14 to=0xffff1010 "
			"to=0xffff0280 ts=200 atom to=0xffff3000 ts=230 atom to=0xffff1010 ts=270"));
	assert_exceptions(report_of(file), 1, 70);
}

TEST(an_overflow_is_a_gap)
{
	json_object *report = report_of_script(
		ONE_FAULT "exception=2 to=0x1020 in=0xffff0400,1,7 ts=1500 overflow "
			  "sync on in=0x2000,0,7 atom ts=9000");

	assert_exceptions(report, 1, 300);
	assert_int_equal(number_at(report, "/metrics/etm-gap/all/count"), 1);

	json_object *info = json_of("kslatency info made.data -f json");

	assert_int_equal(length_at(info, "/gaps"), 1);
	assert_string_equal(text_at(info, "/gaps/0/start"), "1500");
	assert_string_equal(text_at(info, "/gaps/0/end"), "9000");
}

TEST(a_truncated_buffer_is_a_gap)
{
	need_decoder();
	for (uint64_t flags = 0; flags <= ETM_AUX_TRUNCATED; flags++) {
		struct ksl_buffer file = two_cpus();

		etm_file_add_trace(
			&file, 0, flags,
			etm4_frames(etm4_packets(ONE_FAULT
						 "exception=2 to=0x1020 in=0xffff0400,1,7 ts=1500"),
				    0x10));
		add_script(&file, 0, "sync on in=0x1020,0,7 atom ts=2000");
		assert_exceptions(report_of(file), flags ? 1 : 2, flags ? 300 : 800);
	}
}

TEST(events_without_timestamps_of_their_own_make_no_durations)
{
	json_object *report = report_of_script(
		"sync on in=0x1000,0,7 atom exception=12 to=0x1010 in=0xffff0400,1,7 on in=0x1010,0,7");

	assert_exceptions(report, 0, 0);
	assert_contains(text_at(report, "/trace/warnings/0"), "no timestamps");
	assert_exceptions(
		report_of_script("sync on in=0x1000,0,7 atom ts=10 exception=12 to=0x1010 "
				 "in=0xffff0400,1,7 atom eret in=0x1010,0,7 ts=90"),
		0, 0);
}

TEST(impossible_metadata_is_named)
{
	save(NEW_FILE(3, 1, ETM4_UNIT(0, 0x10, 0)));
	assert_contains(shell("kslatency info made.data").err, "newer than version 2");
	save(NEW_FILE(1, 2, ETM4_UNIT(0, 0x10, 0), ETM4_UNIT(0, 0x12, 0)));
	assert_contains(shell("kslatency info made.data").err, "listed twice");
}

static struct ksl_buffer snapshot_in_perf_data(void)
{
	struct ksl_buffer file =
		NEW_FILE(0, 5, ETM3_MAGIC, 0, 0x10001860, 0x10, 0x344008f2, 0x410cf250, ETM3_MAGIC,
			 1, 0x10001860, 0x11, 0x344008f2, 0x410cf250, ETM3_MAGIC, 2, 0x10001860,
			 0x12, 0x344008f2, 0x410cf250, ETM3_MAGIC, 3, 0x10001000, 0x13, 0x34c01ac2,
			 0x411cf312, ETM3_MAGIC, 4, 0x10001000, 0x14, 0x34c01ac2, 0x411cf312);
	struct ksl_buffer trace = {0};
	FILE *stream = fopen(PUBLIC "etm3-ptm-tc2-snapshot/cstrace.bin", "r");
	char bytes[32768];

	assert_non_null(stream);
	ksl_buffer_add(&trace, bytes, fread(bytes, 1, sizeof(bytes), stream));
	fclose(stream);
	etm_file_add_trace(&file, 0, 0, trace);
	return file;
}

TEST(etm3_and_ptm_agree_with_the_packet_lister)
{
	need_public_traces();
	if (shell("command -v trc_pkt_lister").status != 0)
		skip();
	save(snapshot_in_perf_data());
	assert_string_equal(
		text_at(json_of("kslatency info made.data -f json"), "/coresight/cpus/3/protocol"),
		"PTM");
	output_of("trc_pkt_lister -logstdout -ss_dir '" PUBLIC "etm3-ptm-tc2-snapshot' >packets");
	for (int cpu = 0; cpu < 4; cpu++) {
		const char *ours =
			shell("kslatency events made.data | sed -nE 's/.* %d +[0-9]+: etm_(exception_return|trace_on: +address=0x[0-9a-f]+).*/\\1/p' | "
			      "sed 's/trace_on.*=//'",
			      cpu)
				.out;
		const char *theirs =
			shell("grep 'ID:1%d;' packets | sed -nE 's/.*(EXCEPTION_EXIT|ERET) :.*/exception_return/p; "
			      "s/.*Trace Enable.*Addr=(0x[0-9a-f]+).*/\\1/p'",
			      cpu)
				.out;

		assert_contains(theirs, "exception_return");
		assert_string_equal(ours, theirs);
	}
	/* Every time is one that the lister has for some timestamp. */
	assert_string_equal(
		shell("grep -o 'TS=0x[0-9a-fA-F]*' packets | cut -c4- | xargs printf '%%d:\\n' >times; "
		      "kslatency events made.data | grep -o '[0-9]*: etm' | grep -cvFf times")
			.out,
		"0\n");
}

TEST(the_public_traces_have_the_counts_that_perf_lists)
{
	static const struct {
		const char *name, *protocol, *exceptions;
		int64_t version;
		size_t cpus, gaps;
	} traces[] = {
		{"etm4-timed-single", "ETMv4", "28\n", 1, 4, 0},
		{"etm4-untimed-v0", "ETMv4", "1010\n", 0, 8, 53},
		{"ete-unformatted", "ETE", "0\n", 1, 2, 0},
		{"ete-missing-aux", "ETE", "0\n", 1, 8, 0},
	};

	need_public_traces();
	for (size_t i = 0; i < KSL_LENGTH(traces); i++) {
		json_object *info = parse_json(
			shell("kslatency info -f json '" PUBLIC "%s.data'", traces[i].name).out);

		assert_false(json_object_get_boolean(at(info, "/trace/damaged")));
		assert_int_equal(number_at(info, "/coresight/header_version"), traces[i].version);
		assert_int_equal(length_at(info, "/coresight/cpus"), traces[i].cpus);
		assert_string_equal(text_at(info, "/coresight/cpus/0/protocol"),
				    traces[i].protocol);
		assert_int_equal(length_at(info, "/gaps"), traces[i].gaps);
		assert_string_equal(shell("kslatency events '" PUBLIC
					  "%s.data' | grep -c etm_exception:",
					  traces[i].name)
					    .out,
				    traces[i].exceptions);
	}
	assert_contains(output_of("kslatency events '" PUBLIC "ete-unformatted.data'"),
			"etm_trace_on");
	assert_int_equal(
		number_at(
			parse_json(
				shell("kslatency report -f json -p 'p: etm_trace_off() -> etm_trace_on()' '" PUBLIC
				      "ete-unformatted.data'")
					.out),
			"/metrics/p/all/count"),
		0);
}

static void scribble_on(struct ksl_buffer (*make)(void), int rounds)
{
	uint64_t seed = 1;
	int analysed = 0;

	for (int round = 0; round < rounds; round++) {
		struct ksl_buffer file = make();
		struct ksl_error error;

		for (uint64_t left = 1 + random_below(&seed, file.count / 64); left; left--)
			file.items[random_below(&seed, file.count)] =
				(char)random_below(&seed, 256);
		save(file);

		struct ksl_trace *trace = ksl_trace_open("made.data", &error);
		struct ksl_analysis *analysis = trace ? ksl_analyse(trace, NULL, &error) : NULL;

		if (analysis) {
			assert_true(ksl_analysis_summary(analysis)->start >= 0);
			analysed += ksl_analysis_summary(analysis)->events > 0;
		}
		ksl_analysis_free(analysis);
		ksl_trace_close(trace);
	}
	assert_true(analysed > 0);
}

TEST(scribbled_etm4_never_crashes)
{
	need_decoder();
	scribble_on(bundled_trace, 1000);
}

TEST(scribbled_etm3_never_crashes)
{
	need_public_traces();
	scribble_on(snapshot_in_perf_data, 60);
}

#define CASE(name) " '" TEST_TRACES "/../cases/" name "' "

TEST(a_collision_is_a_gap_as_a_truncation_is)
{
	need_decoder();

	json_object *report = json_of("kslatency report -f json" CASE("etm-collision.data"));

	assert_int_equal(number_at(report, "/trace/gaps"), 1);
	assert_exceptions(report, 0, 0);
	assert_same_output("kslatency events" CASE("etm-collision.data"),
			   "kslatency events" CASE("etm-truncated.data"));
}

TEST(a_trace_id_is_that_of_the_buffers_sink)
{
	need_decoder();
	assert_string_equal(output_of("kslatency events" CASE(
				    "etm-two-sinks.data") "| awk '{print $2}' | uniq"),
			    "2\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_bundled_trace_has_its_known_durations),
		cmocka_unit_test(info_shows_the_trace_units),
		cmocka_unit_test(a_rate_turns_ticks_into_time),
		cmocka_unit_test(the_file_gives_the_rate_only_for_the_cpus_own_counter),
		cmocka_unit_test(version_2_takes_trace_ids_from_the_kernel),
		cmocka_unit_test(raw_ete_trace_has_its_returns_inferred),
		cmocka_unit_test(an_overflow_is_a_gap),
		cmocka_unit_test(a_truncated_buffer_is_a_gap),
		cmocka_unit_test(events_without_timestamps_of_their_own_make_no_durations),
		cmocka_unit_test(impossible_metadata_is_named),
		cmocka_unit_test(etm3_and_ptm_agree_with_the_packet_lister),
		cmocka_unit_test(the_public_traces_have_the_counts_that_perf_lists),
		cmocka_unit_test(scribbled_etm4_never_crashes),
		cmocka_unit_test(scribbled_etm3_never_crashes),
		cmocka_unit_test(a_collision_is_a_gap_as_a_truncation_is),
		cmocka_unit_test(a_trace_id_is_that_of_the_buffers_sink),
	};

	return RUN_IN_SHELL(tests);
}
