// SPDX-License-Identifier: LGPL-2.1-only

/* Holds the command to statistics that a separate implementation computed. */
#include "tests/cli/shell.h"

#include <string.h>
#include <unistd.h>

static json_object *member(json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

static size_t count_differences(const char *trace, const char *metric, json_object *expected,
				json_object *measured)
{
	size_t differences = 0;

	json_object_object_foreach(expected, statistic, value)
	{
		if (!json_object_equal(value, member(measured, statistic))) {
			print_error("%s: %s.%s is %s, not %s\n", trace, metric, statistic,
				    json_object_to_json_string(member(measured, statistic)),
				    json_object_to_json_string(value));
			differences++;
		}
	}
	return differences;
}

TEST(every_builtin_metric_is_as_expected)
{
	size_t compared = 0, differences = 0;

	if (access(MORE_TRACES "/expected.json", R_OK) != 0)
		skip();
	json_object *traces = json_of("cat '" MORE_TRACES "/expected.json'");

	json_object_object_foreach(traces, trace, expected)
	{
		const char *suffix = strrchr(trace, '.');

		if (!suffix || strcmp(suffix, ".dat") != 0)
			continue;
		struct outcome report =
			shell("kslatency report '" MORE_TRACES "/%s' --format json --top 1", trace);

		if (report.status != 0)
			fail_msg("%s: %s", trace, report.err);
		json_object *metrics = at(parse_json(report.out), "/metrics");

		for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
			const char *metric = ksl_builtin_metric(i)->name;

			if (!member(expected, metric))
				continue;
			differences += count_differences(trace, metric, member(expected, metric),
							 member(member(metrics, metric), "all"));
			compared++;
		}
	}
	assert_true(compared > 0);
	assert_int_equal(differences, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(every_builtin_metric_is_as_expected)};

	return RUN_IN_SHELL(tests);
}
