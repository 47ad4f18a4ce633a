// SPDX-License-Identifier: LGPL-2.1-only

/* The command on made-up CTF traces, for what no recording holds. */
#include "libcore/base/text.h"
#include "tests/cli/shell.h"

#include <endian.h>

#define SECOND INT64_C(1000000000)
#define IN_2018 1530000000
#define IN_2020 1590000000

#define EVENT(id, name, fields)                                                                    \
	"event { name = \"" name "\"; id = " #id "; fields := struct {" fields "}; };\n"
#define SWITCH                                                                                     \
	EVENT(0, "sched_switch",                                                                   \
	      "n _prev_tid; n _prev_prio; n _prev_state; n _next_tid; n _next_prio;")
#define REQUESTS EVENT(0, "app:begin", "n _request;") EVENT(1, "app:end", "n _request;")
#define REQUEST_PAIR " -m p -p 'p: app:begin(request) -> app:end(request)' "

/* Every number is 64 bits wide, and an event is its id, its time and its fields. */
#define WORDS(...) (const int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__})

struct recording {
	const char *folder, *events;
	const char *kernel; /* NULL for user space */
	int minor, patch;   /* of LTTng 2 */
	int boot, date;
	const char *context;
};

struct packet {
	int64_t start, end, number, discarded, cpu;
};

static FILE *open_in(const char *folder, const char *name)
{
	char path[100];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	FILE *file = fopen(path, "a");

	assert_non_null(file);
	return file;
}

static void record(struct recording r)
{
	static int traces;

	assert_int_equal(shell("rm -rf %s; mkdir -p %s", r.folder, r.folder).status, 0);
	FILE *file = open_in(r.folder, "metadata");

	fprintf(file,
		"/* CTF 1.8 */\n"
		"typealias integer { size = 64; align = 8; signed = true; } := n;\n"
		"typealias integer { size = 64; align = 8; signed = false; } := u;\n"
		"trace { major = 1; minor = 8; byte_order = le; uuid = \"%08d-0000-0000-0000-000000000000\";\n"
		"  packet.header := struct { u a; u b; u stream_id; u stream_instance_id; }; };\n"
		"env { tracer_name = \"lttng-%s\"; kernel_release = \"%s\";\n"
		"  tracer_major = 2; tracer_minor = %d; tracer_patchlevel = %d; };\n"
		"clock { name = monotonic; freq = 1000000000; uuid = \"%08d-0000-0000-0000-000000000000\"; offset_s = %d; };\n"
		"typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := t;\n"
		"stream { id = 0; event.header := struct { u id; t timestamp; }; event.context := struct {%s};\n"
		"  packet.context := struct { t timestamp_begin; t timestamp_end; u content_size;\n"
		"    u packet_size; u packet_seq_num; u events_discarded; u cpu_id; }; };\n%s",
		++traces, r.kernel ? "modules" : "ust", r.kernel ? r.kernel : "", r.minor, r.patch,
		r.boot, r.date, r.context ? r.context : "", r.events);
	fclose(file);
}

static void write_words(FILE *file, const int64_t *words, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*words); i++)
		assert_int_equal(
			fwrite(&(uint64_t){htole64((uint64_t)words[i])}, sizeof(*words), 1, file),
			1);
}

static void add_packet(const char *folder, struct packet p, const int64_t *events, size_t size)
{
	FILE *file = open_in(folder, (char[]){'c', (char)('0' + p.cpu), '\0'});
	int64_t bits = 8 * (int64_t)(11 * sizeof(*events) + size);

	write_words(file, WORDS(0, 0, 0, p.cpu, p.start, p.end, bits, bits, p.number, p.discarded,
				p.cpu));
	write_words(file, events, size);
	fclose(file);
}

static const struct packet whole = {.start = 1, .end = 1000};

TEST(priorities_are_on_the_kernels_scale)
{
	static const struct {
		int minor, patch, fifo_80;
	} versions[] = {{13, 9, -81}, {7, 1, -81}, {7, 0, 19}, {1, 0, 19}};

	for (size_t i = 0; i < KSL_LENGTH(versions); i++) {
		record((struct recording){"t", SWITCH EVENT(1, "sched_wakeup", "n _tid; n _prio;"),
					  "4.4.0", .minor = versions[i].minor,
					  .patch = versions[i].patch});
		add_packet("t", whole,
			   WORDS(1, 10, 7, versions[i].fifo_80, 0, 30, 5, 20, 0, 7, -81));

		const char *events = output_of("kslatency events t | tr -s ' '");

		assert_contains(events, "sched_wakeup: pid=7 prio=19");
		assert_contains(events,
				"prev_pid=5 prev_prio=120 prev_state=R next_pid=7 next_prio=19");
		assert_int_equal(number_at(json_of("kslatency report t --rt -f json"),
					   "/metrics/wakeup/all/max"),
				 20);
	}
}

TEST(states_depend_on_kernel_and_tracer)
{
	static const struct {
		const char *kernel;
		int minor, date, value;
		const char *letters;
	} cases[] = {
		{"4.19.0", 10, IN_2018, 0x80, "X"},    {"4.19.0", 11, IN_2018, 0x80, "X"},
		{"4.19.0", 11, IN_2020, 0x80, "I"},    {"4.19.0", 12, IN_2020, 0x80, "I"},
		{"4.19.0", 12, IN_2020, 0x100, "R+"},  {"4.19.0", 12, IN_2020, 1, "S"},
		{"4.19.0", 10, IN_2018, 0x102, "D"},   {"4.19.0", 10, IN_2018, 0x402, "I"},
		{"4.19.0", 10, IN_2018, 0x1000, "R+"}, {"6.1.0", 13, IN_2020, 0x20, "Z"},
		{"4.4.0", 12, IN_2020, 0x800, "R+"},   {"4.4.0", 12, IN_2020, 0x82, "D"},
		{"3.14.0", 5, IN_2018, 0x401, "R+"},   {"3.2.0", 0, IN_2018, 0x40, "X"},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		char expected[32];

		record((struct recording){"t", SWITCH, cases[i].kernel, .minor = cases[i].minor,
					  .date = cases[i].date});
		add_packet("t", whole, WORDS(0, 10, 5, 20, cases[i].value, 7, 20));
		snprintf(expected, sizeof(expected), "prev_state=%s ", cases[i].letters);
		assert_contains(output_of("kslatency events t | tr -s ' '"), expected);
	}
}

TEST(renamed_events_are_measured_for_the_task_on_the_cpu)
{
	record((struct recording){"t",
				  SWITCH EVENT(1, "compat_syscall_entry_read",
					       "") EVENT(2, "compat_syscall_exit_read", "")
					  EVENT(3, "x86_irq_vectors_thermal_entry", "")
						  EVENT(4, "x86_irq_vectors_thermal_exit", "")
							  EVENT(5, "lttng_statedump_process_state",
								"n _tid; string _name;"),
				  "6.1.0", .minor = 13});
	add_packet("t", whole,
		   WORDS(5, 5, 7, 0x61616161616161, 0, 10, 0, 20, 0, 7, 20, 1, 20, 3, 30, 4, 34, 2,
			 50));
	json_object *report = json_of("kslatency report t -f json");

	assert_string_equal(text_at(report, "/metrics/irq/rows/0/name"), "thermal");
	assert_string_equal(text_at(report, "/metrics/syscall/rows/0/name"), "read");
	assert_int_equal(number_at(json_of("kslatency report t -t aaaaaaa -f json"),
				   "/metrics/syscall/all/max"),
			 30);
}

TEST(every_kind_of_field_is_shown)
{
	record((struct recording){
		"t",
		EVENT(0, "app:all",
		      "enum : u { one = 0, two = 1 } _tag; variant <_tag> { n one; struct { n x; } two; } _v;"
		      "floating_point { exp_dig = 11; mant_dig = 53; align = 8; } _real;"
		      "integer { size = 3; align = 1; signed = true; } _low; integer { size = 61; align = 1; } _high;"
		      "u __list_length; struct { n a; n b; } _list[__list_length]; n _vtid;"),
		.context = "n _vtid;"});
	add_packet("t", whole, WORDS(0, 10, 42, 1, -5, 0x3fb999999999999a, 0x4f, 2, 1, 2, 3, 4, 6));
	assert_contains(output_of("kslatency events t | tr -s ' '"),
			"all: tag=1 tag_label=two v=two v_one=0 v_two_x=-5 real=0.1 low=-1 high=9 "
			"list=[{a=1, b=2}, {a=3, b=4}] vtid=6 context_vtid=42\n");
}

static void record_session(int boot)
{
	record((struct recording){"s/kernel", SWITCH, "6.1.0", .minor = 13});
	add_packet("s/kernel", whole, WORDS(0, 10, 0, 20, 0, 7, 20));
	record((struct recording){"s/ust/uid/0/64-bit", REQUESTS, .boot = boot,
				  .context = "n _vtid; string _procname;"});
	add_packet("s/ust/uid/0/64-bit", whole,
		   WORDS(0, 20, 9, 0x62626262626262, 1, 1, 95, 9, 0x62626262626262, 1));
}

TEST(a_session_is_one_trace_where_clocks_agree)
{
	record_session(0);
	json_object *report = json_of("kslatency report s -f json" REQUEST_PAIR);

	assert_int_equal(number_at(report, "/trace/events"), 3);
	assert_int_equal(number_at(report, "/metrics/p/rows/0/max"), 75);
	assert_int_equal(number_at(report, "/metrics/p/rows/0/pid"), 9);
	assert_string_equal(text_at(report, "/metrics/p/rows/0/name"), "bbbbbbb");
	assert_int_equal(length_at(json_of("kslatency info s -f json"), "/buffers"), 2);

	record_session(1);
	report = json_of("kslatency info s -f json");
	assert_int_equal(number_at(report, "/trace/events"), 1);
	assert_contains(text_at(report, "/trace/warnings/0"), "ust/uid/0/64-bit is left out");

	record((struct recording){"s/other", SWITCH, "6.1.0", .minor = 13});
	add_packet("s/other", whole, WORDS(0, 10, 0, 20, 0, 7, 20));
	assert_refused("kslatency info s", "several kernel traces");
}

TEST(the_chunks_of_a_rotated_trace_are_joined)
{
	record((struct recording){"r/1", REQUESTS, .minor = 13});
	output_of("cp -r r/1 r/2");
	add_packet("r/1", (struct packet){1, 100, .number = 0}, WORDS(0, 10, 1));
	add_packet("r/2", (struct packet){100, 200, .number = 1}, WORDS(1, 110, 1));
	assert_int_equal(
		number_at(json_of("kslatency report r -f json" REQUEST_PAIR), "/metrics/p/all/max"),
		100);
}

TEST(no_sample_crosses_a_loss)
{
	static const struct packet lossy[] = {{100, 200, .number = 1, .discarded = 3},
					      {150, 200, .number = 2}};

	for (size_t i = 0; i < KSL_LENGTH(lossy); i++) {
		record((struct recording){"t", REQUESTS, .minor = 13});
		add_packet("t", (struct packet){1, 100, .number = 0},
			   WORDS(0, 10, 1, 1, 15, 1, 0, 90, 2));
		add_packet("t", lossy[i], WORDS(1, 160, 2, 0, 170, 3, 1, 177, 3));
		add_packet("t",
			   (struct packet){200, 300, lossy[i].number + 1, lossy[i].discarded, 0},
			   WORDS(0, 210, 4, 1, 230, 4));

		/* Discarded events may be anywhere in their packet, but a lost packet lies before
		 * it. */
		json_object *report = json_of("kslatency report t -f json" REQUEST_PAIR);

		assert_int_equal(number_at(report, "/metrics/p/all/total"),
				 i ? 5 + 7 + 20 : 5 + 20);
		assert_int_equal(number_at(report, "/trace/gaps"), 1);
	}
}

TEST(a_flight_recording_begins_with_a_gap)
{
	record((struct recording){"t", REQUESTS, .minor = 13});
	add_packet("t", whole, WORDS(0, 10, 1, 0, 600, 2));
	add_packet("t", (struct packet){500, 1000, .number = 4, .cpu = 1},
		   WORDS(1, 510, 1, 1, 630, 2));
	assert_int_equal(number_at(json_of("kslatency report t -f json" REQUEST_PAIR),
				   "/metrics/p/all/total"),
			 30);
}

TEST(other_streams_outlive_a_crash_of_the_library)
{
	enum { EVENTS = 3000, WORDS_EACH = 3 };
	static int64_t events[EVENTS][WORDS_EACH];

	record((struct recording){"t", EVENT(0, "app:list", "u _length; n _list[_length];"),
				  .minor = 13});
	for (int64_t i = 0; i < EVENTS; i++)
		events[i][1] = 10 + i;
	add_packet("t", (struct packet){1, SECOND, .cpu = 0}, events[0], sizeof(events));
	events[1500][2] = INT32_MAX;
	add_packet("t", (struct packet){1, SECOND, .cpu = 1}, events[0], sizeof(events));

	struct outcome first_cpu = shell("kslatency events t --cpu 0 | uniq | wc -l");

	assert_string_equal(first_cpu.out, "3000\n");
	assert_contains(first_cpu.err, "stream c1 cannot be read to its end");
}

TEST(several_decoders_give_what_one_gives)
{
	enum { EVENTS = 12000, LENGTH = 20, WORDS_EACH = 3 + LENGTH, CPUS = 5 };
	static int64_t events[EVENTS][WORDS_EACH];

	record((struct recording){"t", EVENT(0, "app:list", "u _length; n _list[_length];"),
				  .minor = 13});
	for (int64_t cpu = 0; cpu < CPUS; cpu++) {
		for (int64_t i = 0; i < EVENTS; i++) {
			events[i][1] = 10 + i;
			events[i][2] = cpu == 2 && i == EVENTS / 2 ? INT32_MAX : LENGTH;
			events[i][3] = cpu * i;
		}
		add_packet("t", (struct packet){1, SECOND, .cpu = cpu}, events[0], sizeof(events));
	}
	assert_int_equal(shell("kslatency events t >all 2>&1").status, 0);
	assert_string_equal(output_of("grep -c 'stream c2 cannot be read to its end' all"), "1\n");
	assert_same_output(
		"cksum <all",
		"taskset -c $(taskset -pc $$ | grep -o '[0-9]*$') kslatency events t 2>&1 | cksum");
}

TEST(the_state_of_idle_came_with_a_release_of_each_series)
{
	static const struct {
		int minor, patch;
	} first[] = {{9, 15}, {10, 12}};

	for (size_t i = 0; i < 2 * KSL_LENGTH(first); i++) {
		record((struct recording){"t", SWITCH, "4.19.0", first[i / 2].minor,
					  first[i / 2].patch - (int)(i % 2), .date = IN_2020});
		add_packet("t", whole, WORDS(0, 10, 5, 20, 0x80, 7, 20));
		assert_contains(output_of("kslatency events t"), i % 2 ? "state=X " : "state=I ");
	}
}

TEST(a_cut_chunk_keeps_the_samples_before_the_cut)
{
	/* Inside an event, between two, and in the later chunk. */
	static const struct {
		const char *file, *warning;
		int bytes, total;
	} cuts[] = {
		{"1/c0", "stream 1/c0 cannot be read to its end", 4, 5 + 7},
		{"1/c0", "stream 1/c0 cannot be read to its end", 3 * 8, 5 + 7},
		{"2/c0", "stream 2/c0 cannot be read to its end", 4, 5 + 7 + 10},
	};

	for (size_t i = 0; i < KSL_LENGTH(cuts); i++) {
		char command[200];

		output_of("rm -rf q");
		record((struct recording){"q/1", REQUESTS, .minor = 13});
		output_of("cp -r q/1 q/2");
		add_packet("q/1", (struct packet){1, 100, .number = 0}, WORDS(0, 10, 1, 1, 15, 1));
		add_packet("q/1", (struct packet){100, 200, .number = 1},
			   WORDS(0, 110, 2, 1, 117, 2, 0, 120, 3, 1, 130, 3));
		add_packet("q/2", (struct packet){200, 300, .number = 2},
			   WORDS(1, 210, 3, 0, 220, 4));
		snprintf(command, sizeof(command), "truncate -s -%d q/%s", cuts[i].bytes,
			 cuts[i].file);
		output_of(command);

		json_object *report = json_of("kslatency report q -f json" REQUEST_PAIR);

		assert_int_equal(number_at(report, "/metrics/p/all/total"), cuts[i].total);
		assert_contains(text_at(report, "/trace/warnings/0"), cuts[i].warning);
	}
}

TEST(a_rotated_trace_without_its_first_chunk_begins_with_a_gap)
{
	record((struct recording){"late/2", REQUESTS, .minor = 13});
	output_of("cp -r late/2 late/3");
	add_packet("late/2", whole, WORDS(0, 10, 1, 0, 600, 2));
	add_packet("late/2", (struct packet){500, 620, .number = 4, .cpu = 1}, WORDS(1, 510, 1));
	add_packet("late/3", (struct packet){620, 1000, .number = 5, .cpu = 1}, WORDS(1, 630, 2));
	assert_int_equal(number_at(json_of("kslatency report late -f json" REQUEST_PAIR),
				   "/metrics/p/all/total"),
			 30);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(priorities_are_on_the_kernels_scale),
		cmocka_unit_test(states_depend_on_kernel_and_tracer),
		cmocka_unit_test(renamed_events_are_measured_for_the_task_on_the_cpu),
		cmocka_unit_test(every_kind_of_field_is_shown),
		cmocka_unit_test(a_session_is_one_trace_where_clocks_agree),
		cmocka_unit_test(the_chunks_of_a_rotated_trace_are_joined),
		cmocka_unit_test(no_sample_crosses_a_loss),
		cmocka_unit_test(a_flight_recording_begins_with_a_gap),
		cmocka_unit_test(other_streams_outlive_a_crash_of_the_library),
		cmocka_unit_test(several_decoders_give_what_one_gives),
		cmocka_unit_test(the_state_of_idle_came_with_a_release_of_each_series),
		cmocka_unit_test(a_cut_chunk_keeps_the_samples_before_the_cut),
		cmocka_unit_test(a_rotated_trace_without_its_first_chunk_begins_with_a_gap),
	};

	return KSL_WITH_CTF ? RUN_IN_SHELL(tests) : 0;
}
