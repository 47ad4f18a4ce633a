// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/recipes.h"
#include "tests/cli/shell.h"
#include "tests/support/script.h"

#define CASES TEST_TRACES "/../cases/"

/* Measures all that `info` offers, by copying its options. */
static json_object *measure_offers(const char *trace)
{
	struct outcome outcome = shell("kslatency info %s | grep -o -- \"--pair '.*\" | "
				       "xargs kslatency report -f json %s",
				       trace, trace);

	assert_int_equal(outcome.status, 0);
	return at(parse_json(outcome.out), "/metrics");
}

/* One on each line. The text lasts until the next call. */
static const char *offers_for(const char *script)
{
	static char text[1024];
	struct ksl_offers *offers = ksl_offer_pairs(analyse_script(script));
	const struct ksl_offer *offer;

	text[0] = '\0';
	for (size_t i = 0; (offer = ksl_offers_get(offers, i)); i++)
		snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s\n", offer->pair);
	ksl_offers_free(offers);
	return text;
}

TEST(the_manual_has_every_recipe)
{
	const char *manual = output_of("cat " PAIRS_DOC);

	for (const struct ksl_recipe *recipe = ksl_recipes; recipe->name; recipe++) {
		struct ksl_buffer text = {0};

		ksl_recipe_write(recipe, &text);
		assert_contains(manual, ksl_buffer_string(&text));
		ksl_buffer_release(&text);
	}
}

TEST(what_info_offers_finds_its_samples)
{
	json_object *metrics = measure_offers("$MIX");

	assert_int_equal(number_at(metrics, "/fsync/all/count"), 120);
	assert_int_equal(number_at(metrics, "/commit/all/count"), 120);
	assert_int_equal(number_at(metrics, "/lock/all/count"), 72);
	assert_int_equal(number_at(metrics, "/scsi/all/count"), 400);
}

TEST(kvm_exits_are_offered_by_reason)
{
	json_object *metrics = measure_offers(CASES "kvm.txt");

	assert_int_equal(json_object_object_length(metrics), 1);
	assert_string_equal(text_at(metrics, "/kvm/rows/0/name"), "HLT");
	assert_int_equal(number_at(metrics, "/kvm/rows/0/max"), 3000000);
	assert_string_equal(text_at(metrics, "/kvm/rows/1/name"), "EPT_MISCONFIG");
	assert_int_equal(number_at(metrics, "/kvm/rows/1/max"), 40000);
}

TEST(a_gpu_job_is_offered_in_text)
{
	assert_int_equal(number_at(measure_offers(CASES "drm-sched.txt"), "/gpu/all/max"), 6000000);
}

TEST(nvme_commands_and_ros_callbacks_are_offered)
{
	assert_contains(offers_for("1 nvme_setup_cmd ctrl_id=0 qid=1 cid=4 opcode=2;"
				   "2 nvme_complete_rq ctrl_id=0 qid=1 cid=4"),
			"nvme_complete_rq(ctrl_id, qid, cid) by opcode");
	assert_string_equal(
		offers_for("1 callback_start vtid=5 callback=9; 2 callback_end vtid=5 callback=9"),
		"callback: ros2:callback_start(vtid, callback) -> "
		"ros2:callback_end(vtid, callback) by callback\n");
}

TEST(only_events_that_occur_and_names_that_are_free_are_offered)
{
	assert_int_equal(length_at(json_of("kslatency info $BEFORE -f json"), "/offered_pairs"), 0);
	assert_string_equal(
		text_at(json_of("kslatency info $MIX -f json"), "/offered_pairs/0/name"), "fsync");
	assert_string_equal(
		text_at(json_of("kslatency info $MIX -f json -p 'FSync: print() -> print()'"),
			"/offered_pairs/0/name"),
		"commit");
}

TEST(an_obvious_enter_and_exit_is_offered)
{
	assert_string_equal(offers_for("1 mm_compaction_begin; 2 mm_compaction_end"),
			    "mm_compaction: mm_compaction_begin(common_pid) -> "
			    "mm_compaction_end(common_pid)\n");
	assert_string_equal(offers_for("1 start_job work=1; 2 done_job work=1"),
			    "job: start_job(work) -> done_job(work)\n");
	assert_string_equal(offers_for("1 job_submit; 2 job_done; 3 lone_enter"), "");
	assert_string_equal(offers_for("1 softirq_entry vec=1; 2 softirq_exit vec=1"), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_manual_has_every_recipe),
		cmocka_unit_test(what_info_offers_finds_its_samples),
		cmocka_unit_test(kvm_exits_are_offered_by_reason),
		cmocka_unit_test(a_gpu_job_is_offered_in_text),
		cmocka_unit_test(nvme_commands_and_ros_callbacks_are_offered),
		cmocka_unit_test(only_events_that_occur_and_names_that_are_free_are_offered),
		cmocka_unit_test(an_obvious_enter_and_exit_is_offered),
	};

	return RUN_IN_SHELL(tests);
}
