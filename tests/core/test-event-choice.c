// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/testing.h"
#include "watch/kernel/choice.h"

static const char available[] = "sched:sched_switch\nsched:sched_waking\nsched:sched_stat_runtime\n"
				"irq_vectors:local_timer_entry\nirq_vectors:vector_alloc\n"
				"raw_syscalls:sys_enter\nraw_syscalls:sys_exit\n"
				"syscalls:sys_enter_read\nnet:netif_rx\nnet:netif_receive_skb\n";

#define ALWAYS "sched:sched_switch sched:sched_waking irq_vectors:local_timer_entry "

/* The chosen events and what is missing, or else the error. `pair` and `event` may be NULL. */
static const char *choice_for(const char *metric, const char *pair, const char *event)
{
	static struct ksl_error result;
	struct ksl_options *options = ksl_options_new();
	struct ksl_pair *parsed = pair ? ksl_pair_parse(pair, NULL) : NULL;
	struct ksl_recording_settings settings = {
		.options = options, .events = &event, .event_count = event != NULL};
	struct ksl_event_choice choice = {0};

	assert_true(ksl_options_add_metric(options, metric));
	assert_true(!pair || ksl_options_add_pair(options, parsed, NULL));
	if (ksl_choose_events(&choice, &settings, available, &result)) {
		result = (struct ksl_error){0};
		for (size_t i = 0; i < choice.events.count; i++)
			ksl_error_append(&result, "%s ", choice.events.items[i]);
		ksl_error_append(&result, "%swithout %s", choice.needs_markers ? "markers " : "",
				 ksl_buffer_string(&choice.missing));
	}
	ksl_event_choice_release(&choice);
	ksl_pair_free(parsed);
	ksl_options_free(options);
	return result.message;
}

TEST(a_metric_gets_its_events_and_those_of_explanations)
{
	assert_contains(choice_for("wakeup", NULL, NULL), ALWAYS "without timers, disk requests");
	assert_contains(choice_for("SYSCALL", NULL, NULL),
			ALWAYS "raw_syscalls:sys_enter raw_syscalls:sys_exit without");
	assert_contains(choice_for("marker", NULL, NULL), ALWAYS "markers without");
}

TEST(a_pair_gets_its_events_only_if_it_is_measured)
{
	const char *pair = "rx: net/netif_rx(skbaddr) -> netif_receive_skb(skbaddr)";

	assert_contains(choice_for("rx", pair, NULL),
			ALWAYS "net:netif_rx net:netif_receive_skb without");
	assert_contains(choice_for("wakeup", pair, NULL), ALWAYS "without");
	assert_contains(
		choice_for("m", "m: tracing_mark_write(pid) -> sched_switch(prev_pid)", NULL),
		ALWAYS "markers without");
}

TEST(further_events_are_named_as_in_trace_cmd)
{
	assert_contains(choice_for("wakeup", NULL, "net"),
			ALWAYS "net:netif_rx net:netif_receive_skb without");
	assert_contains(choice_for("wakeup", NULL, "net:*_rx"), ALWAYS "net:netif_rx without");
}

TEST(what_the_kernel_lacks_is_named)
{
	assert_contains(choice_for("timer-wakeup", NULL, NULL), "has no hrtimer_start event");
	assert_contains(choice_for("irqs-off", NULL, NULL), "built with CONFIG_IRQSOFF_TRACER");
	assert_contains(choice_for("wakup", NULL, NULL), "did you mean wakeup?");
	assert_contains(choice_for("rx", "rx: netif_rz(a) -> netif_rx(a)", NULL),
			"did you mean netif_rx?");
	assert_contains(choice_for("wakeup", NULL, "nett"), "has no event 'nett'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_metric_gets_its_events_and_those_of_explanations),
		cmocka_unit_test(a_pair_gets_its_events_only_if_it_is_measured),
		cmocka_unit_test(further_events_are_named_as_in_trace_cmd),
		cmocka_unit_test(what_the_kernel_lacks_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
