// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/base/array.h"
#include "libcore/base/text.h"
#include "tests/support/script.h"

static const struct ksl_analysis *measure(const char *text, const char *script)
{
	struct ksl_error error;
	struct ksl_pair *pair = ksl_pair_parse(text, &error);
	struct ksl_options *options = ksl_options_new();

	if (!pair)
		fail_msg("%s: %s", text, error.message);
	assert_true(ksl_options_add_pair(options, pair, NULL));
	ksl_pair_free(pair);

	const struct ksl_analysis *analysis = analyse_trace(script_trace(script), options);

	ksl_options_free(options);
	return analysis;
}

/* `marked` has a ^ before the place of the mistake. */
static void assert_mistake(const char *marked, const char *message)
{
	struct ksl_trace *trace = script_trace("1 sys:begin id=1 name=x; 2 sys:end id=1 name=x");
	int place = (int)strcspn(marked, "^");
	struct ksl_error error;
	char text[256];

	snprintf(text, sizeof(text), "%.*s%s", place, marked, marked + place + 1);

	struct ksl_pair *pair = ksl_pair_parse(text, &error);

	assert_false(pair && ksl_pair_check(pair, trace, &error));
	assert_contains(error.message, message);
	assert_int_equal(error.position, place + 1);
	ksl_pair_free(pair);
	ksl_trace_close(trace);
}

TEST(mistakes_are_named_and_placed)
{
	assert_mistake("^", "the pair's name");
	assert_mistake("begin^(id) -> end(id)", "NAME: START");
	assert_mistake(" ^Wakeup: begin -> end", "built-in");
	assert_mistake("p: begin(id ^-> end(id)", "',' or ')'");
	assert_mistake("p: begin(id, ^name) -> end(id)", "no partner");
	assert_mistake("p: begin(a,a,a,a,a,a,a,a,^a) -> end", "at most 8 keys");
	assert_mistake("p: begin if id ^= 1 -> end", "==");
	assert_mistake("p: begin if id ^&& id == 1 -> end", "==");
	assert_mistake("p: begin if name ==^= x -> end", "a value");
	assert_mistake("p: begin if id == 1 ^and id == 2 -> end", "&&");
	assert_mistake("p: begin if name == ^\"x -> end", "never closed");
	assert_mistake("p: begin if ((((((((((((((((((((((((((((((((^(id == 1", "32 deep");
	assert_mistake("p: begin -> end first ^nested", "only one");
	assert_mistake("p: begin -> end ^\xff", "\\xff");
	assert_mistake("p: ^begni -> end", "did you mean begin?");
	assert_mistake("p: ^other:begin -> end", "did you mean sys:begin?");
	assert_mistake("p: begin(^nmae) -> end(name)", "did you mean name?");
	assert_mistake("p: begin(^pid) -> end(pid)", "did you mean common_pid?");
	assert_mistake("p: begin(name) -> end(^id)", "which is text; did you mean name?");
	assert_mistake("p: begin -> end by ^nam", "did you mean name?");
	assert_mistake("p: begin if name ^> x -> end", "only ==, != and ~");
	assert_mistake("p: begin if id == ^9223372036854775808 -> end", "whole number");
	assert_mistake("p: begin if ^id[0] == 1 -> end", "not an array");
}

TEST(a_pasted_pair_has_the_same_parts_and_samples)
{
	const char *text =
		"\u00a0p :Sys:BEGIN( ID , name )IF Name==\u201cx y\u201d\r\n\u2192end(id,name) Nested BY name\t";
	struct ksl_pair *pair = ksl_pair_parse(text, NULL);
	const struct ksl_pair_parts *parts = ksl_pair_get_parts(pair);

	assert_string_equal(parts->name, "p");
	assert_string_equal(parts->start.keys, "ID , name");
	assert_string_equal(parts->start.filter, "Name==\u201cx y\u201d");
	assert_string_equal(parts->end.event, "end");
	assert_string_equal(parts->end.filter, "");
	assert_string_equal(parts->by, "name");
	assert_int_equal(parts->mode, KSL_PAIR_NESTED);
	assert_samples(measure(text, "1 begin id=1 name='x y'; 4 end id=1 name='x y'"), "p",
		       "x y=3");
	ksl_pair_free(pair);
}

TEST(rows_come_from_the_start_or_else_from_the_end)
{
	const char *script = "0 in 7; 1 begin a=1; 2 c1 in 8; 5 c1 end a=2 b=3";

	assert_samples(measure("p: begin -> end", script), "p", "t7=4");
	assert_samples(measure("p: begin -> end by a", script), "p", "1=4");
	assert_samples(measure("p: begin -> end by b", script), "p", "3=4");
	assert_samples(measure("p: begin if comm == t7 -> end if cpu == 1 by comm", script), "p",
		       "t7=4");
}

TEST(a_period_drops_nothing)
{
	const struct ksl_analysis *analysis = measure(
		"p: tick(n) -> tick(n) by n", "1 tick n=1; 2 tick n=2; 4 tick n=1; 9 tick n=1");
	const struct ksl_drop *drops;

	assert_samples(analysis, "p", "1=3 1=5");
	assert_int_equal(ksl_series_drops(series_of(analysis, "p"), &drops), 0);
}

TEST(a_thread_s_wait_is_open_however_long_other_samples_are)
{
	const char *script =
		"0 in 7; 1 begin; 2 switch 7 S 8; 3 begin; 13 end; 14 switch 8 S 9; 45 begin; 50 other";
	const struct ksl_analysis *analysis =
		measure("p: begin(common_pid) -> end(common_pid)", script);

	assert_string_equal(open_waits_of(analysis, "p"), "t7=49 t9=5");
	assert_int_equal(drops_of(analysis, "p", "no end seen"), 0);
	analysis = measure("p: begin(comm) -> end(comm)", script);
	assert_string_equal(open_waits_of(analysis, "p"), "t7=49 t9=5");
}

TEST(a_gap_matters_wherever_an_event_could_have_been)
{
	const char *script = "1 begin; 2 c1 other; 3 c1 lost; 4 c1 other; 5 end";

	assert_samples(measure("p: begin(cpu) -> end(cpu) by cpu", script), "p", "0=4");
	assert_contains(ksl_series_note(series_of(measure("p: begin -> end", script), "p")),
			"lost");
}

TEST(a_pair_that_the_trace_lacks_is_offered_with_a_note)
{
	const struct ksl_analysis *analysis = measure("p: begin -> end by x", "1 begin; 2 end");

	assert_int_equal(ksl_analysis_series_count(analysis), 1);
	assert_samples(analysis, "p", "");
	assert_contains(ksl_series_note(series_of(analysis, "p")), "field 'x'");
}

/* ---- Random pairs against a plain model ---- */

#define VALUES 8 /* of the field v, from -4 on; a filter's model has a bit for each */
#define KEYS 3
#define EVENTS 60

static unsigned int random_comparison(uint64_t *seed, struct ksl_buffer *text)
{
	static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">=", "&"};
	uint64_t sign = random_below(seed, KSL_LENGTH(signs));
	int limit = (int)random_below(seed, VALUES) - 4;
	unsigned int passing = 0;

	ksl_buffer_printf(text, "v %s %d", signs[sign], limit);
	for (int v = -4; v < VALUES - 4; v++) {
		bool results[] = {v == limit,  v != limit, (v < limit),	    v <= limit,
				  (v > limit), v >= limit, (v & limit) != 0};

		passing |= (unsigned int)results[sign] << (v + 4);
	}
	return passing;
}

static unsigned int random_filter(uint64_t *seed, struct ksl_buffer *text, int depth)
{
	unsigned int any = 0, all = ~0U;

	for (;;) {
		bool negated = !random_below(seed, 4), grouped = depth && !random_below(seed, 3);

		ksl_buffer_printf(text, "%s%s", negated ? "!" : "", grouped ? "(" : "");

		unsigned int factor = grouped ? random_filter(seed, text, depth - 1)
					      : random_comparison(seed, text);
		uint64_t next = random_below(seed, 4);

		ksl_buffer_add_string(text, grouped ? ")" : "");
		all &= negated ? ~factor : factor;
		if (next > 1)
			return any | all;
		ksl_buffer_add_string(text, next ? " && " : " || ");
		if (!next) {
			any |= all;
			all = ~0U;
		}
	}
}

static void compare_with_model(uint64_t seed)
{
	static const char *const modes[] = {"", "first", "nested"};
	struct ksl_buffer pair = {0}, script = {0}, expected = {0};
	uint64_t mode = random_below(&seed, KSL_LENGTH(modes));
	int open[KEYS][EVENTS], depth[KEYS] = {0};
	unsigned int passing[2];

	for (size_t side = 0; side < 2; side++) {
		ksl_buffer_add_string(&pair, side ? " -> end(k) if " : "p: begin(k) if ");
		passing[side] = random_filter(&seed, &pair, 2);
	}
	ksl_buffer_printf(&pair, " by k %s", modes[mode]);
	for (int time = 0; time < EVENTS; time++) {
		int key = (int)random_below(&seed, KEYS), v = (int)random_below(&seed, VALUES);
		uint64_t ends = random_below(&seed, 2);

		ksl_buffer_printf(&script, "%d %s k=k%d v=%d;", time, ends ? "end" : "begin", key,
				  v - 4);
		if (!(passing[ends] >> v & 1))
			continue;
		if (ends && depth[key])
			ksl_buffer_printf(&expected, "%sk%d=%d", expected.count ? " " : "", key,
					  time - open[key][--depth[key]]);
		else if (!ends && (!depth[key] || mode == KSL_PAIR_NESTED))
			open[key][depth[key]++] = time;
		else if (!ends && mode == KSL_PAIR_REPLACE)
			open[key][0] = time;
	}
	assert_samples(measure(ksl_buffer_string(&pair), ksl_buffer_string(&script)), "p",
		       ksl_buffer_string(&expected));
	ksl_buffer_release(&pair);
	ksl_buffer_release(&script);
	ksl_buffer_release(&expected);
}

TEST(random_filters_and_modes_agree_with_a_plain_model)
{
	for (uint64_t seed = 1; seed <= 300; seed++)
		compare_with_model(seed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(mistakes_are_named_and_placed),
		cmocka_unit_test(a_pasted_pair_has_the_same_parts_and_samples),
		cmocka_unit_test(rows_come_from_the_start_or_else_from_the_end),
		cmocka_unit_test(a_period_drops_nothing),
		cmocka_unit_test(a_thread_s_wait_is_open_however_long_other_samples_are),
		cmocka_unit_test(a_gap_matters_wherever_an_event_could_have_been),
		cmocka_unit_test(a_pair_that_the_trace_lacks_is_offered_with_a_note),
		cmocka_unit_test(random_filters_and_modes_agree_with_a_plain_model),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
