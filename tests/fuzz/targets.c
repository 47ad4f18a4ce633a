// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/fuzz/targets.h"

#include "launch/names.h"
#include "libcore/event/value-names.h"
#include "libcore/query/budget/verdict.h"
#include "readers/archive/members.h"
#include "readers/archive/packing.h"
#include "readers/archive/unpacker/unpack.h"
#include "tests/fuzz/scene.h"

#include <fcntl.h>
#include <ftw.h>
#include <json.h>
#include <stdlib.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))
#define EXPLAINED_SAMPLES 2
#define TRACE_PAIR "wait: sched_waking(pid) if prio < 130 -> sched_switch(next_pid) by comm nested"

static _Noreturn void give_up(const char *condition, int line)
{
	fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, line, condition);
	abort();
}

/* Text for a terminal has no control character but the line end. */
static void require_printable(struct ksl_text text)
{
	for (size_t i = 0; i < text.length; i++)
		REQUIRE((unsigned char)text.bytes[i] >= ' ' || text.bytes[i] == '\n');
}

static bool refused(const struct ksl_error *error)
{
	REQUIRE(error->message[0] != '\0');
	require_printable(ksl_text_of(error->message));
	return false;
}

static void require_json(struct ksl_text text)
{
	struct json_tokener *tokener = json_tokener_new();

	REQUIRE(tokener);
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);

	struct json_object *document = json_tokener_parse_ex(tokener, text.bytes, (int)text.length);

	REQUIRE(document);
	json_object_put(document);
	json_tokener_free(tokener);
}

/* Of one metric: several would start a thread, which is slow under the sanitizers. */
static void check_report(const struct ksl_analysis *analysis, enum ksl_format format,
			 void (*check)(struct ksl_text text))
{
	char *bytes = NULL;
	size_t length = 0;
	FILE *stream = open_memstream(&bytes, &length);
	struct ksl_report report = {.format = format, .top = 2};
	size_t count = ksl_analysis_series_count(analysis);
	const struct ksl_series *series = NULL;

	if (count) {
		series = ksl_analysis_series(analysis,
					     ksl_analysis_summary(analysis)->events % count);
		report.series = &series;
		report.series_count = 1;
	}
	REQUIRE(stream && ksl_report_write(analysis, &report, stream, NULL));
	REQUIRE(fclose(stream) == 0);
	check((struct ksl_text){bytes, length});
	free(bytes);
}

static void check_explanation(const struct ksl_sample *sample)
{
	struct ksl_error error = {0};
	struct ksl_explanation *explanation = ksl_explain(sample, &error);
	int64_t total = 0;

	if (!explanation) {
		refused(&error);
		return;
	}
	for (size_t i = 0; i < explanation->part_count; i++)
		total += explanation->parts[i].duration;
	REQUIRE(total == sample->duration);
	total = 0;
	for (size_t i = 0; i < explanation->step_count; i++) {
		REQUIRE(explanation->path[i].start == sample->start + total);
		total += explanation->path[i].end - explanation->path[i].start;
	}
	REQUIRE(total == sample->duration);
	require_printable(ksl_text_of(explanation->sentence));
	ksl_explanation_free(explanation);
}

static void check_series(const struct ksl_series *series)
{
	struct ksl_sample worst[EXPLAINED_SAMPLES];
	size_t count = KSL_LENGTH(worst);
	struct ksl_table *table = ksl_table_new(series, NULL, KSL_BY_TASK);
	const struct ksl_open_wait *waits;

	REQUIRE(table && ksl_series_worst(series, NULL, worst, &count));
	for (size_t i = 0; i < count; i++) {
		REQUIRE(worst[i].duration >= 0);
		check_explanation(&worst[i]);
	}
	if (ksl_table_open_waits(table, &waits))
		check_explanation(&waits[0].sample);
	ksl_table_free(table);
	ksl_blame_free(ksl_blame_new(series, NULL, KSL_ABOVE_P99, NULL));
}

static void check_events(struct ksl_trace *trace)
{
	struct ksl_cursor *cursor = ksl_cursor_open(trace, NULL);

	for (const struct ksl_event *event; cursor && (event = ksl_cursor_next(cursor));) {
		REQUIRE(event->time >= 0);
		require_printable(ksl_cursor_describe(cursor));
	}
	ksl_cursor_close(cursor);
}

/* Frees the pair, which may be NULL. `only` is the one metric to measure, or NULL for all. */
static struct ksl_analysis *analyse(struct ksl_trace *trace, struct ksl_pair *pair,
				    const char *only, struct ksl_error *error)
{
	struct ksl_options *options = ksl_options_new();
	struct ksl_analysis *analysis = NULL;

	REQUIRE(options && (!only || ksl_options_add_metric(options, only)));
	ksl_options_keep_history(options, true);
	if (!pair || ksl_options_add_pair(options, pair, error))
		analysis = ksl_analyse(trace, options, error);
	ksl_options_free(options);
	ksl_pair_free(pair);
	return analysis;
}

/* Frees the analysis. */
static bool check_analysis(struct ksl_analysis *analysis, const struct ksl_error *error)
{
	if (!analysis)
		return refused(error);
	for (size_t i = 0; i < ksl_analysis_series_count(analysis); i++)
		check_series(ksl_analysis_series(analysis, i));
	check_report(analysis, KSL_FORMAT_JSON, require_json);
	check_report(analysis, KSL_FORMAT_TEXT, require_printable);
	ksl_analysis_free(analysis);
	return true;
}

static struct ksl_trace *open_bytes(struct ksl_text input, struct ksl_error *error)
{
	struct dat_file file = dat_file_of(input.bytes, input.length);
	struct ksl_trace *trace = ksl_trace_open(file.path, error);

	dat_file_close(file);
	return trace;
}

static struct ksl_trace *open_scene(void)
{
	struct ksl_buffer bytes = scene_as_dat((struct dat_machine){0});
	struct ksl_trace *trace = open_bytes((struct ksl_text){bytes.items, bytes.count}, NULL);

	ksl_buffer_release(&bytes);
	REQUIRE(trace);
	return trace;
}

static bool fuzz_trace(struct ksl_text input)
{
	struct ksl_error error = {0};
	struct ksl_trace *trace = open_bytes(input, &error);

	if (!trace)
		return refused(&error);

	struct ksl_pair *pair = ksl_pair_parse(TRACE_PAIR, NULL);

	REQUIRE(pair);

	bool accepted = check_analysis(analyse(trace, pair, NULL, &error), &error);

	check_events(trace);
	ksl_trace_close(trace);
	return accepted;
}

static int require_plain_content(const char *path, const struct stat *file, int kind,
				 struct FTW *place)
{
	REQUIRE(kind == FTW_D || (kind == FTW_F && S_ISREG(file->st_mode)));
	REQUIRE(place->level == 0 || strstr(path, "/a/b/" KSL_UNPACKED_CONTENT) ||
		(kind == FTW_D && place->level <= 2));
	return 0;
}

/* In this process, not in kslatency-unpack, where the fuzzer would see nothing. */
static bool fuzz_archive(struct ksl_text input)
{
	char root[] = P_tmpdir KSL_SCRATCH_PREFIX "fuzz-XXXXXX";
	struct ksl_error error;
	struct ksl_path path;

	if (!ksl_packing_of(input))
		return false;
	REQUIRE(mkdtemp(root));
	/* Deep enough that a member which got out would be seen. */
	snprintf(path.text, sizeof(path.text), "%s/a/b", root);
	ksl_make_folders(path.text);
	snprintf(path.text, sizeof(path.text), "%s/a/b/" KSL_UNPACKED_CONTENT, root);

	struct dat_file file = dat_file_of(input.bytes, input.length);
	int fd = open(file.path, O_RDONLY | O_CLOEXEC);
	bool accepted = ksl_unpack_all(fd, path.text, &error) &&
			ksl_choose_member(&path, false, "archive", &error);

	REQUIRE(nftw(root, require_plain_content, 1, FTW_PHYS) == 0);
	ksl_remove_tree(root);
	close(fd);
	dat_file_close(file);
	return accepted || refused(&error);
}

static char *string_of(struct ksl_text input)
{
	char *string = strndup(input.bytes, input.length);

	REQUIRE(string);
	return string;
}

static bool fuzz_pair(struct ksl_text input)
{
	struct ksl_error error = {0};
	char *text = string_of(input);
	struct ksl_pair *pair = ksl_pair_parse(text, &error);

	free(text);
	if (!pair)
		return refused(&error);

	struct ksl_trace *trace = open_scene();
	bool accepted = check_analysis(analyse(trace, pair, ksl_pair_get_parts(pair)->name, &error),
				       &error);

	ksl_trace_close(trace);
	return accepted;
}

static bool fuzz_budget(struct ksl_text input)
{
	struct ksl_error error = {0};
	char *text = string_of(input);
	struct ksl_budget *budget = ksl_budget_parse(text, &error);

	free(text);
	if (!budget)
		return refused(&error);

	struct ksl_trace *trace = open_scene();
	struct ksl_analysis *analysis = analyse(trace, NULL, NULL, NULL);
	struct ksl_evidence evidence = {.before = analysis, .after = analysis};
	struct ksl_verdict verdict = {0};

	REQUIRE(analysis && ksl_judge(&verdict, budget, &evidence));
	require_printable(ksl_text_of(verdict.doubt.message));
	ksl_verdict_release(&verdict);
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	ksl_budget_free(budget);
	return true;
}

/* What is read must be fit to be written. */
static bool fuzz_summary(struct ksl_text input)
{
	struct ksl_error error = {0};
	struct ksl_trace *trace = open_bytes(input, &error);
	struct ksl_analysis *analysis = trace ? ksl_analyse(trace, NULL, &error) : NULL;
	char *bytes = NULL;
	size_t length = 0;

	if (!analysis) {
		ksl_trace_close(trace);
		return refused(&error);
	}

	FILE *stream = open_memstream(&bytes, &length);

	check_report(analysis, KSL_FORMAT_JSON, require_json);
	check_report(analysis, KSL_FORMAT_TEXT, require_printable);
	REQUIRE(stream);

	bool saved = ksl_summary_save(analysis, NULL, 0, stream, &error);

	REQUIRE(fclose(stream) == 0);
	if (saved)
		require_json((struct ksl_text){bytes, length});
	free(bytes);
	ksl_analysis_free(analysis);
	ksl_trace_close(trace);
	return true;
}

static bool fuzz_config(struct ksl_text input)
{
	struct ksl_error error = {0};
	struct dat_file file = dat_file_of(input.bytes, input.length);
	struct ksl_config *config = ksl_config_load(file.path, &error);

	dat_file_close(file);
	if (!config)
		return refused(&error);
	ksl_config_free(config);
	return true;
}

static void check_value_names(const struct ksl_event *event)
{
	for (size_t i = 0; i < ksl_type_field_count(event->type); i++) {
		const struct ksl_field *field = ksl_type_field(event->type, i);
		const struct ksl_value_names *names = ksl_value_names_of(event->type, field);
		struct ksl_buffer name = {0};

		if (names && names->write(names, event, ksl_number(event, field), &name))
			ksl_value_names_include(names, ksl_buffer_string(&name));
		else
			REQUIRE(name.count == 0);
		ksl_buffer_release(&name);
	}
}

/* The input is the text after "print fmt:", of an event that has every kind of field. */
static bool fuzz_print(struct ksl_text input)
{
	char *format = string_of(input);
	struct ksl_buffer bytes =
		scene_of_print_format((struct dat_machine){.big_endian = input.length & 1,
							   .long_size = input.length & 2 ? 4 : 8},
				      format);
	struct ksl_trace *trace = open_bytes((struct ksl_text){bytes.items, bytes.count}, NULL);
	struct ksl_cursor *cursor = trace ? ksl_cursor_open(trace, NULL) : NULL;
	bool is_printed = false;

	for (const struct ksl_event *event; cursor && (event = ksl_cursor_next(cursor));) {
		size_t raw_length = ksl_cursor_describe(cursor).length;
		struct ksl_text line = ksl_cursor_print(cursor);

		require_printable(line);
		is_printed |= line.length != raw_length;
		check_value_names(event);
	}
	ksl_cursor_close(cursor);
	ksl_trace_close(trace);
	ksl_buffer_release(&bytes);
	free(format);
	return is_printed;
}

fuzz_target *find_fuzz_target(const char *name)
{
	/* A trace's format is found from its content, so those targets differ in their seeds. */
	static const struct {
		const char *name;
		fuzz_target *run;
	} targets[] = {
		{"dat", fuzz_trace},	   {"perf", fuzz_trace},      {"perfetto", fuzz_trace},
		{"coresight", fuzz_trace}, {"text", fuzz_trace},      {"pair", fuzz_pair},
		{"budget", fuzz_budget},   {"config", fuzz_config},   {"print", fuzz_print},
		{"summary", fuzz_summary}, {"archive", fuzz_archive},
	};

	for (size_t i = 0; i < KSL_LENGTH(targets); i++) {
		if (strcmp(targets[i].name, name) == 0)
			return targets[i].run;
	}
	return NULL;
}
