/* SPDX-License-Identifier: LGPL-2.1-only */

/* Reads a summary, which stands in for its trace. */
#include "libcore/analysis/options.h"
#include "libcore/event/warnings.h"
#include "readers/reader.h"
#include "readers/scan.h"
#include "readers/summary/metrics.h"
#include "readers/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_BYTES ((uint64_t)128 << 20)
#define MOST_DEPTH 16
#define MOST_METRICS 1024
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct file {
	struct ksl_digest *digest;
	KSL_ARRAY(struct ksl_caught) clips;
	struct ksl_strings texts; /* of those */
};

static bool recognises(const struct ksl_input *input)
{
	struct ksl_text head = input->head;

	if (input->is_folder)
		return faccessat(input->fd, KSL_SUMMARY_OF_A_WATCH, F_OK, 0) == 0;
	ksl_take_prefix(&head, BYTE_ORDER_MARK);
	while (head.length && strchr(" \t\r\n", *head.bytes))
		ksl_take(&head, 1);
	return ksl_starts_with(head, "{") && (ksl_contains(head, "\"kslatency/") ||
					      ksl_contains(head, "\"approximate_percentiles\""));
}

static json_object *parse(const struct ksl_input *input, struct ksl_error *error)
{
	struct ksl_scan scan = ksl_scan_file(input->fd, 0, input->size, false);
	struct ksl_text text = ksl_scan_bytes(&scan, input->size);
	json_tokener *tokener = json_tokener_new_ex(MOST_DEPTH);
	json_object *root = NULL;

	ksl_take_prefix(&text, BYTE_ORDER_MARK);
	if (!tokener)
		ksl_no_memory(error);
	else if (ksl_check_part(scan.problem, "the summary", error) &&
		 !(root = json_tokener_parse_ex(tokener, text.bytes, (int)text.length)))
		ksl_error_set(error, "the summary is damaged at byte %zu: %s",
			      json_tokener_get_parse_end(tokener),
			      json_tokener_get_error(tokener) == json_tokener_continue
				      ? "it is cut off"
				      : json_tokener_error_desc(json_tokener_get_error(tokener)));
	if (tokener)
		json_tokener_free(tokener);
	ksl_scan_release(&scan);
	return root;
}

static void read_fact(struct ksl_members *members, json_object *trace, const char *key,
		      char fact[KSL_FACT_SIZE])
{
	const char *text = ksl_member_text(members, trace, key, true);

	ksl_trace_set_fact(fact, ksl_text_of(text ? text : ""));
}

static void read_facts(struct ksl_members *members, struct ksl_digest *digest, json_object *trace)
{
	const char *unit = ksl_member_text(members, trace, "unit", false);
	struct ksl_trace *facts = digest->facts;

	if (strcmp(unit, "ns") != 0 && strcmp(unit, "ticks") != 0)
		ksl_members_refuse(members, "unit");
	members->unit = facts->unit = strcmp(unit, "ns") == 0 ? KSL_UNIT_NS : KSL_UNIT_TICKS;
	read_fact(members, trace, "clock", facts->clock);
	read_fact(members, trace, "kernel", facts->kernel);
	read_fact(members, trace, "arch", facts->arch);
	facts->cpus = (int)ksl_member_number(members, trace, "cpus", 0, KSL_MAX_CPUS);
	digest->start = ksl_member_time(members, trace, "start", INT64_MAX);
	digest->end = ksl_member_time(members, trace, "end", INT64_MIN);
}

static void read_warnings(struct ksl_members *members, struct ksl_warnings *warnings,
			  json_object *trace, json_object *summary)
{
	struct ksl_warnings gravest = {.damage = ksl_member_text(members, summary, "damage", true),
				       .missing =
					       ksl_member_text(members, summary, "missing", true)};
	json_object *text;

	ksl_warnings_add_all(warnings, &gravest);
	for (size_t i = 0;
	     (text = ksl_member_item(members, trace, "warnings", i, json_type_string)); i++)
		ksl_warnings_add(warnings, KSL_NOTICE, json_object_get_string(text));
}

static void read_events(struct ksl_members *members, struct ksl_digest *digest,
			json_object *summary)
{
	json_object *events = ksl_member(members, summary, "events", json_type_object, false),
		    *item;

	if (!events)
		return;
	json_object_object_foreach(events, type, count) ksl_members_have_memory(
		members, ksl_digest_count_events(digest, type,
						 (uint64_t)ksl_number_within(
							 members, count, "events", 0, INT64_MAX)));
	for (size_t i = 0; (item = ksl_member_item(members, summary, "gaps", i, json_type_object));
	     i++) {
		struct ksl_gap gap = {
			(int)ksl_member_number(members, item, "cpu", 0, KSL_MAX_CPUS - 1),
			ksl_member_time(members, item, "start", INT64_MIN),
			ksl_member_time(members, item, "end", INT64_MAX),
			ksl_member_optional(members, item, "lost", 0, INT64_MAX,
					    KSL_LOST_UNCOUNTED)};

		ksl_members_have_memory(members, ksl_digest_add_gap(digest, gap));
	}
}

static void read_selection(struct ksl_members *members, struct ksl_selection *selection,
			   json_object *object)
{
	json_object *item;

	for (size_t i = 0; (item = ksl_member_item(members, object, "tasks", i, json_type_string));
	     i++)
		ksl_members_have_memory(
			members, ksl_selection_add_task(selection, json_object_get_string(item)));
	for (size_t i = 0; (item = ksl_member_item(members, object, "rows", i, json_type_string));
	     i++)
		ksl_members_have_memory(
			members, ksl_selection_add_row(selection, json_object_get_string(item)));
	for (size_t i = 0; (item = ksl_member_item(members, object, "cpus", i, json_type_int)); i++)
		ksl_members_have_memory(
			members, ksl_selection_add_cpu(selection,
						       (int)ksl_number_within(members, item, "cpus",
									      0, INT32_MAX)));
	ksl_selection_set_realtime(selection, ksl_member_truth(members, object, "rt"));
	ksl_selection_set_range(selection, ksl_member_time(members, object, "from", INT64_MIN),
				ksl_member_time(members, object, "to", INT64_MAX));
}

static const char *keep_text(struct ksl_members *members, struct file *file, json_object *object,
			     const char *key, bool may_be_null)
{
	const char *text = ksl_member_text(members, object, key, may_be_null);

	if (!text)
		return NULL;
	ksl_members_have_memory(members,
				ksl_strings_adopt(&file->texts, ksl_printable(ksl_text_of(text))));
	return members->failed ? NULL : file->texts.items[file->texts.count - 1];
}

static void read_clip(struct ksl_members *members, struct file *file, json_object *object)
{
	struct ksl_caught clip = {
		.file = keep_text(members, file, object, "file", false),
		.metric = keep_text(members, file, object, "metric", false),
		.row = keep_text(members, file, object, "row", false),
		.task = keep_text(members, file, object, "task", true),
		.pid = (int)ksl_member_optional(members, object, "pid", 0, INT32_MAX, KSL_NO_PID),
		.cpu = (int)ksl_member_optional(members, object, "cpu", 0, KSL_MAX_CPUS - 1,
						KSL_NO_CPU),
		.start = ksl_member_time(members, object, "start", 0),
		.end = ksl_member_time(members, object, "end", 0),
		.is_open = ksl_member_truth(members, object, "open"),
		.cause = keep_text(members, file, object, "cause", true),
	};
	int64_t duration;

	if (!ksl_duration_between(clip.start, clip.end, &duration))
		ksl_members_refuse(members, "end");
	ksl_members_have_memory(members, KSL_PUSH(file->clips, clip));
}

static bool read_document(struct file *file, json_object *root, struct ksl_error *error)
{
	struct ksl_members members = {.error = error};
	json_object *summary = json_object_object_get(root, "summary"), *clip;

	if (!summary)
		return KSL_FAIL(
			error,
			"this is a result of kslatency, not a trace or a summary; 'kslatency report --format summary' makes one that it reads");
	if (ksl_member_number(&members, summary, "version", 1, INT64_MAX) > KSL_SUMMARY_VERSION)
		return KSL_FAIL(error, "this summary is from a later version of kslatency");

	json_object *trace = ksl_member(&members, root, "trace", json_type_object, false);
	json_object *metrics = ksl_member(&members, root, "metrics", json_type_object, false);

	if (!metrics)
		return false;
	if (json_object_object_length(metrics) > MOST_METRICS)
		return KSL_FAIL(error, "a summary holds at most %d metrics", MOST_METRICS);
	file->digest->runs = (size_t)ksl_member_number(&members, summary, "runs", 0, INT32_MAX);
	read_facts(&members, file->digest, trace);
	read_warnings(&members, &file->digest->facts->warnings, trace, summary);
	read_events(&members, file->digest, summary);
	read_selection(&members, file->digest->selection,
		       ksl_member(&members, root, "selection", json_type_object, false));
	json_object_object_foreach(metrics, name, metric)
		ksl_summary_read_metric(&members, file->digest, name, metric);
	for (size_t i = 0; (clip = ksl_member_item(&members, root, "clips", i, json_type_object));
	     i++)
		read_clip(&members, file, clip);
	return !members.failed;
}

static bool read_file(struct ksl_trace *trace, const struct ksl_input *input,
		      struct ksl_error *error)
{
	struct file *file = trace->source_data = calloc(1, sizeof(*file));

	if (!file || !(file->digest = ksl_digest_new(NULL)))
		return ksl_no_memory(error);
	if (input->size > MOST_BYTES)
		return KSL_FAIL(error, "a summary has at most 128 MiB");

	json_object *root = parse(input, error);
	bool is_read = root && read_document(file, root, error);

	json_object_put(root);
	trace->unit = file->digest->facts->unit;
	return is_read;
}

static bool open_file(struct ksl_trace *trace, const struct ksl_input *input,
		      struct ksl_error *error)
{
	if (!input->is_folder)
		return read_file(trace, input, error);

	int fd = openat(input->fd, KSL_SUMMARY_OF_A_WATCH, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	bool is_read =
		fd >= 0 && fstat(fd, &status) == 0
			? read_file(trace,
				    &(struct ksl_input){.fd = fd, .size = (uint64_t)status.st_size},
				    error)
			: KSL_FAIL(error, KSL_SUMMARY_OF_A_WATCH ": %s", strerror(errno));

	if (fd >= 0)
		close(fd);
	return is_read;
}

static void close_file(void *source_data)
{
	struct file *file = source_data;

	if (!file)
		return;
	ksl_digest_free(file->digest);
	ksl_strings_release(&file->texts);
	free(file->clips.items);
	free(file);
}

static bool add_clip_notes(struct ksl_analysis *analysis, const struct file *file)
{
	for (size_t i = 0; i < file->clips.count; i++) {
		const struct ksl_caught *clip = &file->clips.items[i];
		struct ksl_clip_note note = {clip->start, clip->end, NULL};

		if (clip->cause && (asprintf(&note.text, "%s: %s", clip->file, clip->cause) < 0 ||
				    !ksl_analysis_add_clip_note(analysis, note)))
			return false;
	}
	return true;
}

static struct ksl_analysis *analyse(struct ksl_trace *trace, const struct ksl_options *options,
				    struct ksl_error *error)
{
	const struct ksl_digest *digest = ((struct file *)trace->source_data)->digest;

	for (size_t i = 0; options && i < options->pairs.all.count; i++) {
		const struct ksl_pair *pair = options->pairs.all.items[i];

		if (!ksl_digest_agrees(digest, pair->parts.name, pair, error))
			return NULL;
	}

	struct ksl_analysis *analysis = ksl_digest_results_for(digest, trace->path, options, error);

	if (!analysis || add_clip_notes(analysis, trace->source_data))
		return analysis;
	ksl_analysis_free(analysis);
	ksl_no_memory(error);
	return NULL;
}

size_t ksl_trace_caught(const struct ksl_trace *trace, const struct ksl_caught **clips)
{
	const struct file *file =
		trace->source == &ksl_summary_reader.source ? trace->source_data : NULL;

	*clips = file ? file->clips.items : NULL;
	return file ? file->clips.count : 0;
}

const struct ksl_reader ksl_summary_reader = {
	.source = {.format = "summary",
		   .begin = ksl_summary_has_no_events,
		   .close = close_file,
		   .analyse = analyse},
	.recognises = recognises,
	.open = open_file,
};
