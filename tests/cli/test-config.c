// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/cli/shell.h"

#define VERSION_1 TEST_TRACES "/../configs/version-1.json"
#define HEAD "{\"schema\": \"kslatency-config/1\",\n"

static void assert_saves_as_version_1(const char *path)
{
	struct ksl_error error;
	struct ksl_config *config = ksl_config_load(path, &error);

	if (!config)
		fail_msg("%s", error.message);
	assert_string_equal(ksl_pair_get_parts(ksl_config_pair(config, 1))->start.filter,
			    "rwbs ~ \"R*\"");
	assert_null(ksl_config_pair(config, 2));
	assert_int_equal(ksl_config_threshold(config, 0)->duration, 200000);
	assert_true(ksl_config_set_threshold(
		config, &(struct ksl_threshold){"FSYNC", 50000000, KSL_UNIT_NS}));
	assert_true(
		ksl_config_set_threshold(config, &(struct ksl_threshold){"gone", 1, KSL_UNIT_NS}));
	assert_true(ksl_config_save(config, "saved.json", &error));
	assert_same_output("cat saved.json", "cat " VERSION_1);
	ksl_config_free(config);
}

TEST(a_version_1_file_opens_however_it_was_saved)
{
	assert_saves_as_version_1(VERSION_1);
	output_of("{ printf '\\357\\273\\277\\n'; sed 's/$/\\r\\n/' " VERSION_1
		  "; } >windows.json");
	assert_saves_as_version_1("windows.json");
}

static void assert_file_refused(const char *message)
{
	struct ksl_error error;

	assert_null(ksl_config_load("bad.json", &error));
	assert_contains(error.message, message);
}

static void assert_bad(const char *text, const char *message)
{
	shell("printf %%s '%s' >bad.json", text);
	assert_file_refused(message);
}

TEST(a_bad_file_names_its_line)
{
	assert_bad("\n", "bad.json, line 1: the file is empty");
	assert_bad("[1]", "line 1: a config file needs \"schema\"");
	assert_bad("{\"budgets\": 1,\n\"schema\": \"kslatency-config/2\"}",
		   "line 2: this is version 2");
	assert_bad(HEAD "\"pairs\": [\n\n", "line 2: the file ends");
	assert_bad(HEAD "\"pairs\": [\n\"a: b -> c\"\n\"d: e -> f\"]}", "line 4: this is not JSON");
	assert_bad(HEAD "\"pairs\": []}\nmore", "line 3: this is not JSON");
	assert_bad(HEAD "\"pears\": []}", "line 2: there is no key \"pears\"; did you mean pairs?");
	assert_bad(HEAD "\"pairs\": [],\r\n\"pairs\": []}", "line 3: \"pairs\" is given twice");
	assert_bad(HEAD "\"pairs\": null}", "line 2: \"pairs\" must be a list");
	assert_bad(HEAD "\"pairs\": [\n7]}", "line 3: a pair is a string");
	assert_bad(HEAD "\"pairs\": [\"a: b -> c\",\n\"A: b -> c\"]}", "line 3: there is already");
	assert_bad(HEAD "\"pairs\": [\n\"a: b c\"]}",
		   "line 3: expected 'if' or '->', not 'c'\n  a: b c\n       ^");
	assert_bad(HEAD "\"thresholds\": {\n\"wakup\": \"1us\"}}", "did you mean wakeup?");
	assert_bad(HEAD "\"thresholds\": {\"wakeup\":\n200}}", "line 3: a threshold is a string");
	assert_bad(HEAD "\"thresholds\": {\n\"wakeup\": \"soon\"}}", "line 3: 'soon'");
	assert_bad(HEAD "\"thresholds\": {\"irq\": \"1s\",\n\"IRQ\": \"2s\"}}",
		   "line 3: \"IRQ\" is given twice");
	assert_bad(HEAD "\"pairs\": [[[[[[[[[[[[[[[[[[", "line 2: a config file nests at most 16");
	output_of("printf '%1048577s' >bad.json");
	assert_file_refused("at most 1 MiB");
	output_of("iconv -t UTF-16 " VERSION_1 " >bad.json");
	assert_file_refused("not UTF-8");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_version_1_file_opens_however_it_was_saved),
		cmocka_unit_test(a_bad_file_names_its_line),
	};

	return RUN_IN_SHELL(tests);
}
