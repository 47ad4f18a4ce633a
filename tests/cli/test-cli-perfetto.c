// SPDX-License-Identifier: LGPL-2.1-only

/* Perfetto traces that are made up, to hold one case each. */
#include "tests/cli/shell.h"
#include "tests/support/perfetto-writer.h"

#include <string.h>

#define EVENTS "kslatency events --raw t.pftrace | tr -s ' '"
#define REPORT "kslatency report -f json t.pftrace"
/* Task 7 runs from `time`, for 100 ns. */
#define RUN(time) " 4{5'app' 1[" #time " 100] 2[0 1] 3[7 0] 4[120 120] 6[0 0]} "
#define QUEUE(time) PF_EVENT(time, 7, "59{1=1 2=2}")
#define START(time) PF_EVENT(time, 8, "58{1=1 2=2}")

static void save_bytes(struct ksl_buffer bytes)
{
	FILE *file = fopen("t.pftrace", "w");

	assert_non_null(file);
	assert_int_equal(fwrite(bytes.items, 1, bytes.count, file), bytes.count);
	assert_int_equal(fclose(file), 0);
	ksl_buffer_release(&bytes);
}

static void save(const char *text)
{
	save_bytes(protobuf_of(text));
}

static int status_of_budget(const char *budget, const char *options)
{
	return shell("kslatency check t.pftrace --budget '%s' %s", budget, options).status;
}

/* Of a file whose tasks run for 100 ns. */
static void assert_losses(const char *text, int64_t gaps, int status)
{
	save(text);
	assert_int_equal(number_at(json_of(REPORT), "/trace/gaps"), gaps);
	assert_int_equal(status_of_budget("running.max < 1us", ""), status);
}

TEST(every_form_of_event_has_the_kernels_names)
{
	static const char *const lines[] = {
		"prev_pid=-1 prev_prio=255 prev_state=R next_comm=app next_pid=7 next_prio=120",
		"print: buf=B|7|draw",
		"0d.h.. 0.000002000: sched_waking: comm=app pid=8 prio=98 target_cpu=1",
		"block_rq_issue: dev=254:0 sector=64 nr_sector=8 rwbs=R comm=app",
		"prev_comm=app prev_pid=7 prev_prio=120 prev_state=D next_comm=swapper/0",
		"function=vmstat_update",
		"jbd2_start_commit: dev=254:0 sync=-1",
		"server-9 1 0.000005200: contention_begin: lock_addr=0x7000000001000003 name=x",
		"event_561: field1=ep0 field2=5",
		"sys_enter: id=202 args=[0x10, 0x1]",
	};

	save(perfetto_of_all_forms);

	const char *events = output_of(EVENTS);

	for (size_t i = 0; i < KSL_LENGTH(lines); i++) {
		assert_contains(events, lines[i]);
		events = strstr(events, lines[i]);
	}
}

TEST(compressed_packets_give_the_same_events)
{
	static const int fields[] = {50, 133};

	save(perfetto_of_all_forms);

	const char *plain = output_of(EVENTS);

	for (size_t i = 0; i < KSL_LENGTH(fields); i++) {
		struct ksl_buffer text = {0};

		ksl_buffer_printf(&text, "1{%d{%s}}", fields[i], perfetto_of_all_forms);
		save(ksl_buffer_string(&text));
		assert_string_equal(output_of(EVENTS), plain);
		ksl_buffer_release(&text);
	}
}

TEST(a_packet_may_not_unpack_past_the_limit)
{
	struct ksl_buffer text = {0};

	ksl_buffer_printf(&text, PF_BUNDLE(0, RUN(1000)) "1{133{1{900'%*s'}}}", 1 << 20, "");
	save(ksl_buffer_string(&text));
	assert_contains(shell(REPORT).err, "1,000 times its size");
	ksl_buffer_release(&text);
}

TEST(task_states_follow_the_kernel)
{
#define LEAVES(state) PF_BUNDLE(0, "4{5'app' 1[1000] 2[" #state "] 3[7] 4[120] 6[0]}")
	static const char *const cases[][2] = {
		{PF_KERNEL("6.1.0") LEAVES(0x100), "=R+ "},
		{PF_KERNEL("4.9.0") LEAVES(0x1000), "=R+ "},
		{PF_KERNEL("4.9.0") LEAVES(0x402), "=D|N "},
		{PF_KERNEL("4.4.0") LEAVES(0x800), "=R+ "},
		{PF_KERNEL("3.18.0") LEAVES(0x400), "=R+ "},
		{LEAVES(0x402), "=D|N "},
	};

	for (size_t i = 0; i < KSL_LENGTH(cases); i++) {
		save(cases[i][0]);
		assert_contains(output_of(EVENTS), cases[i][1]);
	}
}

TEST(a_compact_switch_knows_of_a_new_name_and_priority)
{
	save(PF_BUNDLE(0, RUN(1000) PF_EVENT(1010, 7, "236{1=7 3'new'}")
				  PF_EVENT(1020, 7, "353{2=9 4=7}")));
	assert_contains(output_of(EVENTS), "prev_comm=new prev_pid=7 prev_prio=9 ");
}

TEST(data_sources_are_merged_and_copies_count_once)
{
	save(PF_BUNDLE(0, RUN(1000)) "1{1{1=0 " RUN(1000) PF_EVENT(1050, 7, "24{1=1}") "} 10=3}");
	assert_string_equal(output_of(EVENTS "| grep -o '[a-z_]*: ' | tr -d ' \n'"),
			    ":sched_switch::softirq_entry::sched_switch:");
}

TEST(each_kind_of_loss_is_found)
{
#define FIRST PF_BUNDLE(0, "10=0" RUN(1000))
#define STATS(phase, counts) "1{34{1=" #phase " 2{1=0 " counts "}} 10=2}"
#define AFTER_DROP(fields) "1{1{1=0 " fields "} 3=9 10=2 42=1}"
	assert_losses(AFTER_DROP("10=0" RUN(1000)) PF_BUNDLE(0, "10=1100" RUN(2000)), 0, 0);
	/* The kernel's overrun, a missing bundle, and one before bundles told of each other. */
	assert_losses(FIRST PF_BUNDLE(0, "3=1 10=1100" RUN(2000)), 1, 2);
	assert_losses(FIRST PF_BUNDLE(0, "10=1500" RUN(2000)), 1, 2);
	assert_losses(PF_BUNDLE(0, RUN(1000)) AFTER_DROP(RUN(2000)), 1, 2);
	/* A ring buffer, new and old. */
	assert_losses(PF_BUNDLE(0, "10=900" RUN(1000)), 1, 0);
	assert_losses(PF_BUNDLE(0, RUN(1000)) "1{35{1{3=4}}}", 1, 0);
	/* A full buffer: ours, and another. */
	assert_losses(FIRST "1{35{1{18=4}}}", 1, 2);
	assert_losses(FIRST STATS(2, "") "1{35{1{18=4}}}", 0, 0);
	/* Losses at no known time, and those of an earlier session. */
	assert_losses(STATS(1, "3=5") FIRST STATS(2, "3=6"), 0, 2);
	assert_losses(STATS(1, "8=0") FIRST STATS(2, "8=1"), 0, 2);
	assert_losses(STATS(1, "3=5 8=2") FIRST STATS(2, "3=5 8=2"), 0, 0);
	assert_losses(PF_BUNDLE(0, "8{2=4}" RUN(1000)), 0, 2);
}

TEST(damage_costs_only_its_own_events)
{
	static const char *const middles[] = {
		PF_BUNDLE(0, "4{1[2000] 2[0 0]}"),
		PF_BUNDLE(0, "4{1[2000] 2[0] 3[7] 4[120] 6[3]}"),
		PF_BUNDLE(0, "5=4" RUN(2000)),
		PF_BUNDLE(0, RUN(9000000000)),
		PF_BUNDLE(9000, RUN(2000)),
		"1{50'no zlib'}",
		"1{133'no zstd'}",
		"7'no packet'",
	};

	for (size_t i = 0; i < KSL_LENGTH(middles); i++) {
		struct ksl_buffer text = {0};

		ksl_buffer_printf(&text, PF_BUNDLE(0, RUN(1000)) "%s" PF_BUNDLE(0, RUN(3000)),
				  middles[i]);
		assert_losses(ksl_buffer_string(&text), 1, 2);
		assert_int_equal(number_at(json_of(REPORT), "/trace/events"), 4);
		assert_int_equal(status_of_budget("running.max < 1us", "--allow-gaps"), 2);
		ksl_buffer_release(&text);
	}
}

TEST(a_cut_file_is_read_up_to_the_cut)
{
	struct ksl_buffer bytes = protobuf_of(PF_BUNDLE(0, RUN(1000)) PF_BUNDLE(0, RUN(2000)));

	bytes.count -= 5;
	save_bytes(bytes);
	assert_contains(shell(REPORT).err, "cut short");
	assert_int_equal(number_at(json_of(REPORT), "/trace/events"), 2);
	assert_int_equal(number_at(json_of(REPORT), "/trace/gaps"), 1);
}

TEST(an_index_pairs_only_within_its_pass)
{
	static const char *const in_two_passes[] = {
		PF_BUNDLE(0, QUEUE(1000)) PF_BUNDLE(0, START(2000)),
		PF_BUNDLE(0, QUEUE(1000)) PF_BUNDLE(1, START(2000)),
		PF_BUNDLE(0, QUEUE(1000) PF_EVENT(3000, 7, "24{1=1}")) "1{1{1=1 " START(
			2000) "} 10=2 13=1}",
	};

	for (size_t i = 0; i < KSL_LENGTH(in_two_passes); i++) {
		save(in_two_passes[i]);

		json_object *delay = at(json_of(REPORT), "/metrics/workqueue-delay");

		assert_int_equal(number_at(delay, "/all/count"), 0);
		assert_int_equal(length_at(delay, "/open"), 0);
		assert_int_equal(number_at(delay, "/dropped/the recorder renumbered its address"),
				 1);
	}
	save(PF_BUNDLE(0, QUEUE(1000) PF_EVENT(3000, 7, "24{1=1}")) PF_BUNDLE(1, START(2000)));
	assert_int_equal(number_at(json_of(REPORT), "/metrics/workqueue-delay/all/max"), 1000);
	assert_int_equal(status_of_budget("workqueue-delay.max < 2us", ""), 0);
}

TEST(a_renumbered_address_leaves_a_budget_unproven)
{
	save(PF_BUNDLE(0, QUEUE(1000) START(1100) QUEUE(1200)) PF_BUNDLE(0, START(90000)));
	assert_int_equal(status_of_budget("workqueue-delay.max < 2us", ""), 2);
	assert_int_equal(status_of_budget("workqueue-delay.max < 2us", "--allow-gaps"), 0);
	assert_int_equal(status_of_budget("workqueue-delay.max < 50ns", ""), 1);
}

TEST(a_file_without_kernel_events_says_what_to_record)
{
	save("1{11{23'slice'} 10=1}");
	assert_refused(REPORT, "record with the data source linux.ftrace");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_form_of_event_has_the_kernels_names),
		cmocka_unit_test(compressed_packets_give_the_same_events),
		cmocka_unit_test(a_packet_may_not_unpack_past_the_limit),
		cmocka_unit_test(task_states_follow_the_kernel),
		cmocka_unit_test(a_compact_switch_knows_of_a_new_name_and_priority),
		cmocka_unit_test(data_sources_are_merged_and_copies_count_once),
		cmocka_unit_test(each_kind_of_loss_is_found),
		cmocka_unit_test(damage_costs_only_its_own_events),
		cmocka_unit_test(a_cut_file_is_read_up_to_the_cut),
		cmocka_unit_test(an_index_pairs_only_within_its_pass),
		cmocka_unit_test(a_renumbered_address_leaves_a_budget_unproven),
		cmocka_unit_test(a_file_without_kernel_events_says_what_to_record),
	};

	return RUN_IN_SHELL(tests);
}
