// SPDX-License-Identifier: LGPL-2.1-only

/* One walk through a text trace. It is a single lane, so events keep the order of their lines. */
#include "readers/text/file.h"
#include "readers/text/graph.h"
#include "readers/text/header.h"
#include "readers/text/latency-report.h"
#include "readers/text/losses.h"
#include "readers/text/place.h"
#include "readers/text/prefixes.h"
#include "readers/text/remarks.h"
#include "readers/text/tokens.h"

#include <inttypes.h>
#include <stdlib.h>

/* What the lines so far have said. It owns nothing. */
struct state {
	uint64_t events, untimed_events;
	int64_t first_time, line_time; /* of the first line with an event, and of the latest */
	int first_cpu;
	unsigned int prefixes; /* of that latest line */

	/* What has stood since that line. */
	bool after_break; /* any of these */
	bool after_header, after_fence;
	uint64_t omission, dropped_messages; /* the numbers of the lines that tell of them */
	struct ksl_entries next_entries;

	/* The part of the text that the latest header stands above. */
	struct ksl_entries entries;
	uint64_t held_before;
	bool is_dump, dump_open;
	struct ksl_latency_report report;

	uint32_t input_buffer;		    /* the one that is named for a file, or 0 */
	bool shows_losses, has_foreign_ids; /* of perf script */
	size_t named_cpus;		    /* the others have no pid yet */
};

struct walk {
	struct ksl_lane lane; /* first, so that the lane is the walk */
	struct ksl_text_file *file;
	struct ksl_lines *lines;
	struct ksl_decoder decoder;
	struct ksl_graph graph;
	struct ksl_script script;
	struct ksl_buffer gathered; /* the text of an event of several lines */
	struct state state;
	struct ksl_losses losses;
	uint32_t pids_plus_one[KSL_MAX_CPUS]; /* of the task that each CPU's latest line named */
};

enum outcome { EVENT, NO_EVENT, UNREADABLE };

static enum outcome outcome_of(bool decoded)
{
	return decoded ? EVENT : UNREADABLE;
}

/* ---- Who and where ---- */

static void note_task(struct walk *walk, const struct ksl_columns *columns)
{
	uint32_t *latest = &walk->pids_plus_one[columns->cpu];

	if (columns->pid == KSL_NO_PID || *latest == (uint32_t)columns->pid + 1)
		return;
	*latest = (uint32_t)columns->pid + 1;
	walk->state.named_cpus = KSL_MAX(walk->state.named_cpus, (size_t)columns->cpu + 1);
	if (columns->pid && !ksl_text_equals(columns->task, "<...>") &&
	    !ksl_trace_name_task(walk->decoder.trace, columns->pid, columns->task))
		walk->decoder.problem = "out of memory";
}

static uint16_t buffer_of(struct walk *walk, struct ksl_text instance)
{
	struct ksl_trace *trace = walk->decoder.trace;
	uint32_t entry = ksl_map_add(&walk->file->instances, instance.bytes, instance.length);

	if (entry == KSL_MAP_NONE ||
	    (entry + 1 >= trace->buffers.count && !ksl_trace_add_buffer(trace, instance))) {
		walk->decoder.problem = "it has more than 4,096 instances";
		return 0;
	}
	/* trace-cmd prints the names of several inputs where it prints those of instances. */
	if (ksl_take_suffix(&instance, ".dat")) {
		if (walk->state.input_buffer && walk->state.input_buffer != entry + 1)
			walk->decoder.problem = KSL_SEVERAL_INPUTS;
		walk->state.input_buffer = entry + 1;
	}
	return (uint16_t)(entry + 1);
}

static void place_event(struct walk *walk, const struct ksl_columns *columns)
{
	struct ksl_event *event = &walk->lane.event;

	if (walk->losses.cpus[columns->cpu].lost || walk->losses.after_broken_line)
		ksl_graph_forget(&walk->graph);
	note_task(walk, columns);
	event->pid = (int32_t)(walk->pids_plus_one[columns->cpu] - 1);
	event->cpu = columns->cpu;
	event->time = columns->time;
	event->flags = columns->flags;
	event->buffer = columns->instance.length ? buffer_of(walk, columns->instance) : 0;
}

/* ---- Events of several lines ---- */

static void gather(struct walk *walk, const char *separator, struct ksl_text text)
{
	if (walk->gathered.count >= KSL_MAX_LINE)
		return;
	ksl_buffer_add_string(&walk->gathered, walk->gathered.count ? separator : "");
	ksl_buffer_add(&walk->gathered, text.bytes, text.length);
}

static struct ksl_text take_gathered(struct walk *walk)
{
	const char *bytes = ksl_buffer_string(&walk->gathered);
	struct ksl_text text = {bytes, walk->gathered.failed ? 0 : walk->gathered.count};

	walk->gathered.count = 0;
	return text;
}

static enum outcome read_stack(struct walk *walk, const char *name)
{
	for (struct ksl_text line; ksl_lines_next(walk->lines, &line);) {
		ksl_skip_blanks(&line);
		if (ksl_take_prefix(&line, "=> ")) {
			ksl_skip_blanks(&line);
			gather(walk, " ", ksl_take_token(&line));
		} else if (line.length) {
			ksl_lines_put_back(walk->lines);
			break;
		}
	}
	return outcome_of(ksl_decode_text(&walk->decoder, name, "caller", take_gathered(walk)));
}

/* trace_printk() may print line ends. */
static enum outcome read_printk(struct walk *walk, struct ksl_text body)
{
	struct ksl_columns columns;

	gather(walk, "", body);
	for (struct ksl_text line; ksl_lines_next(walk->lines, &line);) {
		if (ksl_read_columns(line, &columns) || ksl_is_decoration(line) ||
		    ksl_is_fence(line) || ksl_marks_omission(line) || ksl_resembles_event(line) ||
		    ksl_contains(line, "EVENTS")) {
			ksl_lines_put_back(walk->lines);
			break;
		}
		gather(walk, "\n", line);
	}
	return outcome_of(ksl_decode_body(&walk->decoder, take_gathered(walk)));
}

/* ---- Lines ---- */

static bool take_name(struct ksl_text *body, const char *name)
{
	struct ksl_text rest = *body;

	if (!ksl_take_prefix(&rest, name) || !ksl_skip_blanks(&rest))
		return false;
	*body = rest;
	return true;
}

static enum outcome read_call(struct walk *walk, const struct ksl_columns *columns)
{
	return outcome_of(ksl_graph_decode(&walk->graph, &walk->decoder, columns));
}

static inline enum outcome read_body(struct walk *walk, struct ksl_columns *columns)
{
	struct ksl_text body = columns->body, rest = body;

	if (ksl_starts_with(body, "<stack trace") ||
	    (take_name(&rest, "kernel_stack:") && ksl_peek(rest) == '<'))
		return read_stack(walk, "kernel_stack");
	if (ksl_starts_with(body, "<user stack trace") || ksl_starts_with(body, "user_stack:"))
		return read_stack(walk, "user_stack");
	if (ksl_starts_with(body, "bprint:") || ksl_starts_with(body, "bputs:"))
		return read_printk(walk, body);
	/* trace-cmd draws the graph after the event's name. */
	if ((take_name(&rest, "funcgraph_entry:") || take_name(&rest, "funcgraph_exit:")) &&
	    ksl_take_duration_column(&rest, &columns->duration)) {
		columns->body = rest;
		return read_call(walk, columns);
	}
	return outcome_of(ksl_decode_body(&walk->decoder, body));
}

/* Other events stand in the graph as comments. */
static enum outcome read_graph_body(struct walk *walk, struct ksl_columns *columns)
{
	struct ksl_text comment = ksl_trim(columns->body);

	if (!ksl_take_prefix(&comment, "/*"))
		return ksl_is_decoration(comment) ? NO_EVENT : read_call(walk, columns);
	if (columns->clock == KSL_TEXT_UNTIMED) {
		walk->state.untimed_events++;
		return NO_EVENT;
	}
	ksl_take_suffix(&comment, "*/");
	columns->body = comment = ksl_trim(comment);
	if (read_body(walk, columns) == EVENT)
		return EVENT;

	/* A marker has no name here. What has one is a broken event. */
	struct ksl_text rest = comment;

	if (walk->decoder.problem || (ksl_take_word(&rest).length && ksl_peek(rest) == ':'))
		return UNREADABLE;
	return outcome_of(ksl_decode_text(&walk->decoder, "print", "buf", comment));
}

/* A prompt has no line end either, but it is not indented. */
static bool is_cut(const struct walk *walk, struct ksl_text line)
{
	return walk->lines->unended && walk->lines->drained && ksl_peek(line) == ' ';
}

/* ---- Headers, and the parts of a text ---- */

static uint64_t entries_held(const struct walk *walk)
{
	return walk->state.events + walk->state.untimed_events + walk->losses.broken.count -
	       walk->state.held_before;
}

static bool lacks_entries(const struct walk *walk)
{
	return entries_held(walk) < (uint64_t)walk->state.entries.kept &&
	       !walk->losses.start_trimmed;
}

static void end_part(struct walk *walk)
{
	if (lacks_entries(walk))
		ksl_cursor_warn(walk->decoder.cursor, KSL_MISSING,
				"the header counts %" PRId64 " events, but the text has %" PRIu64
				"; it was cut or filtered",
				walk->state.entries.kept, entries_held(walk));
}

static void adopt_header(struct walk *walk)
{
	walk->state.entries = walk->state.next_entries;
	walk->losses.overwritten = walk->state.entries.written > walk->state.entries.kept;
}

static bool read_header_line(struct walk *walk, struct ksl_text line)
{
	ksl_latency_report_read(&walk->state.report, line);
	if (ksl_text_begins_header(line)) {
		/* The parts of a page are one recording. */
		walk->state.after_header =
			walk->state.events && walk->file->input.wrapping != KSL_IN_HTML;
		walk->state.after_break |= walk->state.after_header;
		walk->state.is_dump = walk->state.dump_open = ksl_text_begins_dump(line);
		walk->state.next_entries = (struct ksl_entries){0};
		return true;
	}
	/* The same rule stands above a dump's first event. */
	if (walk->state.dump_open && ksl_ends_dump(line)) {
		walk->state.dump_open = ksl_contains(line, "-") &&
					(walk->state.after_header || !walk->state.events);
		return true;
	}
	return ksl_text_read_entries(line, &walk->state.next_entries);
}

/* A pager or a script may print the header again in the middle of what it counts. */
static bool repeats_header(const struct walk *walk)
{
	return walk->state.after_header && lacks_entries(walk) &&
	       walk->state.next_entries.kept == walk->state.entries.kept &&
	       walk->state.next_entries.written == walk->state.entries.written;
}

/* For a line that steps back or follows a break. False if it would repeat what has been read. */
static __attribute__((noinline)) bool may_follow(struct walk *walk, int64_t time, int cpu)
{
	bool repeats_first = time == walk->state.first_time && cpu == walk->state.first_cpu;
	bool is_new_part = walk->state.after_header || walk->state.after_fence;

	if (time < walk->state.line_time && (is_new_part || repeats_first)) {
		walk->decoder.problem =
			"time starts over there, as when one trace is appended to another; give each a file of its own";
		return false;
	}
	/* People keep the lines of the interval that they mean to show, so this is no gap. */
	if (walk->state.omission)
		ksl_cursor_warn(walk->decoder.cursor, KSL_MISSING,
				"line %" PRIu64 " says that lines were left out there",
				walk->state.omission);
	if (walk->state.dropped_messages) {
		ksl_cursor_warn(walk->decoder.cursor, KSL_MISSING,
				"the log dropped messages at line %" PRIu64,
				walk->state.dropped_messages);
		walk->losses.after_broken_line = true;
	}
	if (is_new_part && !repeats_header(walk)) {
		ksl_cursor_warn(walk->decoder.cursor, KSL_NOTICE,
				"another trace follows from line %" PRIu64
				"; the time between them is a gap",
				walk->lines->number);
		walk->losses.after_broken_line = true;
		if (walk->state.after_header) {
			end_part(walk);
			walk->state.held_before += entries_held(walk);
			adopt_header(walk);
		}
	}
	walk->state.after_break = walk->state.after_header = walk->state.after_fence = false;
	walk->state.omission = walk->state.dropped_messages = 0;
	return true;
}

/* ---- Any line ---- */

/* Other messages of a log, or what people wrote around the quoted or fenced trace. */
static bool is_among_other_text(const struct walk *walk)
{
	return walk->state.is_dump || walk->state.after_fence ||
	       (walk->lines->prefixes & KSL_LOGGED) ||
	       walk->lines->prefixes != walk->state.prefixes;
}

/* Above the first event these mean nothing. */
static bool read_remark(struct walk *walk, struct ksl_text line)
{
	uint64_t number = walk->state.events ? walk->lines->number : 0;

	if (ksl_is_fence(line))
		walk->state.after_fence = walk->state.events > 0;
	else if (ksl_marks_omission(line))
		walk->state.omission = number;
	else if (ksl_tells_of_dropped_messages(line))
		walk->state.dropped_messages = number;
	else
		return ksl_is_wakeup_summary(line);
	walk->state.after_break = walk->state.events > 0;
	return true;
}

static __attribute__((noinline)) void read_other_line(struct walk *walk, struct ksl_text line)
{
	struct ksl_columns columns;

	if (!line.length)
		return;
	if (ksl_read_graph_switch(line, &columns)) {
		note_task(walk, &columns);
		return;
	}
	if (read_header_line(walk, line) || ksl_losses_read_line(&walk->losses, line) ||
	    ksl_is_decoration(line) || read_remark(walk, line))
		return;
	if (is_among_other_text(walk) && !ksl_has_event_columns(line))
		return;

	bool broken =
		ksl_resembles_event(line) || ksl_has_event_columns(line) || is_cut(walk, line);

	/* Above the events stand headers, titles and prompts. */
	if (broken || walk->losses.any_event)
		ksl_losses_skip_line(&walk->losses, walk->lines, broken);
}

/* systrace ends a trace with this marker of its own making. */
static bool is_closing_sync(const struct ksl_columns *columns)
{
	return !columns->time && ksl_contains(columns->body, "trace_event_clock_sync:");
}

static inline bool accept_time(struct walk *walk, const struct ksl_columns *columns)
{
	if (!walk->state.events) {
		walk->state.first_time = columns->time;
		walk->state.first_cpu = columns->cpu;
		adopt_header(walk);
	} else if ((columns->time < walk->state.line_time || walk->state.after_break) &&
		   !may_follow(walk, columns->time, columns->cpu)) {
		return false;
	}
	walk->state.line_time = columns->time;
	walk->state.prefixes = walk->lines->prefixes;
	return true;
}

static inline bool read_line(struct walk *walk, struct ksl_text line)
{
	struct ksl_columns columns;
	enum outcome outcome = UNREADABLE;

	if (!ksl_read_columns(line, &columns) ||
	    (columns.clock != walk->file->clock && is_among_other_text(walk))) {
		read_other_line(walk, line);
		return false;
	}
	if (is_closing_sync(&columns))
		return false;
	if (columns.clock == walk->file->clock) {
		if (!accept_time(walk, &columns))
			return false;
		place_event(walk, &columns);
		outcome = columns.is_graph ? read_graph_body(walk, &columns)
					   : read_body(walk, &columns);
	}
	if (outcome == UNREADABLE && !walk->decoder.problem)
		ksl_losses_skip_line(&walk->losses, walk->lines, true);
	return outcome == EVENT;
}

/* ---- perf script ---- */

/*
 * perf's ids are -1 for a task that has exited, and not the kernel's in a pid namespace. Then the
 * switches tell who runs.
 */
static void place_sample(struct walk *walk, struct ksl_columns *columns)
{
	int32_t previous, next;
	bool is_switch = ksl_script_read_switch(&walk->decoder, &previous, &next);

	if (is_switch)
		walk->state.has_foreign_ids |=
			columns->pid != KSL_NO_PID && columns->pid != previous;
	if (is_switch || walk->state.has_foreign_ids)
		columns->pid = is_switch ? previous : KSL_NO_PID;
	/* ":123" stands for a name that perf does not know. */
	if (walk->state.has_foreign_ids || !columns->task.length || ksl_peek(columns->task) == ':')
		columns->task = ksl_text_of("<...>");
	place_event(walk, columns);
	if (is_switch)
		walk->pids_plus_one[columns->cpu] = (uint32_t)next + 1;
	walk->state.named_cpus = KSL_MAX(walk->state.named_cpus, (size_t)columns->cpu + 1);
}

static void read_script_loss(struct walk *walk, struct ksl_columns *columns)
{
	int64_t count = 0;

	ksl_take_count(&columns->body, INT64_MAX, &count);
	ksl_losses_add(&walk->losses, columns->cpu, count);
	walk->pids_plus_one[columns->cpu] = 0;
	walk->state.shows_losses = true;
}

static __attribute__((noinline)) bool read_script_line(struct walk *walk, struct ksl_text text)
{
	struct ksl_script_line line;
	enum ksl_script_kind kind = ksl_read_script_line(text, &line);
	uint64_t number = walk->lines->number;

	if (kind == KSL_SCRIPT_OTHER && !walk->lines->unended)
		return false;
	if (kind == KSL_SCRIPT_NO_RECORD || kind == KSL_SCRIPT_OTHER ||
	    line.columns.cpu == KSL_NO_CPU) {
		if (!ksl_script_read_remark(walk->decoder.cursor, text, walk->state.shows_losses))
			read_other_line(walk, text);
	} else if (kind == KSL_SCRIPT_LOSS) {
		read_script_loss(walk, &line.columns);
	} else if (accept_time(walk, &line.columns)) {
		if (ksl_script_decode(&walk->script, &walk->decoder, &text, &line)) {
			place_sample(walk, &line.columns);
			return true;
		}
		if (!walk->decoder.problem)
			ksl_losses_skip_text(&walk->losses, number, text, true);
	}
	return false;
}

/* ---- The lane ---- */

static void finish(struct walk *walk)
{
	struct ksl_cursor *cursor = walk->decoder.cursor;
	const char *problem = walk->decoder.problem ? walk->decoder.problem : walk->lines->problem;

	if (problem) {
		ksl_cursor_warn(cursor, KSL_DAMAGE,
				"the trace is read only up to line %" PRIu64 ": %s",
				walk->lines->number, problem);
		walk->losses.after_broken_line = walk->losses.any_event;
	} else {
		end_part(walk);
		if (walk->state.dump_open)
			ksl_cursor_warn(cursor, KSL_MISSING,
					"the dump lacks its closing line of dashes; it was cut");
	}
	if (walk->state.untimed_events)
		ksl_cursor_warn(
			cursor, KSL_NOTICE,
			"events other than calls are left out, as they have no time: %" PRIu64,
			walk->state.untimed_events);
	/* A walk that resumes has been told all losses. */
	if (!ksl_cursor_resumes(cursor))
		ksl_losses_finish(&walk->losses);
	if (walk->lines->was_mended)
		walk->lane.tell = NULL;
}

/* Whether a latency report's own event comes next. It is no line, so the header does not count it.
 */
static __attribute__((noinline)) bool ends_report(struct walk *walk)
{
	struct ksl_text line;

	if (ksl_lines_next(walk->lines, &line)) {
		ksl_lines_put_back(walk->lines);
		if (!ksl_latency_report_ends_at(&walk->state.report, line))
			return false;
	}
	return ksl_latency_report_decode(&walk->state.report, &walk->decoder,
					 walk->state.line_time);
}

KSL_ONCE_PER_LINE static bool advance(struct ksl_lane *lane)
{
	struct walk *walk = (struct walk *)lane;
	bool found = walk->graph.in_leaf && ksl_graph_end_leaf(&walk->graph, &walk->decoder);
	struct ksl_text line;

	while (!found && !walk->decoder.problem) {
		if (walk->state.report.is_due && walk->state.events && ends_report(walk))
			return true;
		if (!ksl_lines_next(walk->lines, &line))
			break;
		found = walk->file->is_script ? read_script_line(walk, line)
					      : read_line(walk, line);
	}
	if (!found || walk->decoder.problem) {
		finish(walk);
		return false;
	}
	if (walk->lines->unended && !walk->lines->repeat)
		ksl_cursor_warn(walk->decoder.cursor, KSL_NOTICE,
				"line %" PRIu64 " has no line end, so its last value may be cut",
				walk->lines->number);
	walk->state.events++;
	ksl_losses_note_event(&walk->losses, &lane->event);
	return true;
}

/* ---- Beginning and resuming ---- */

/* The trace keeps the latest name that a walk has met, so those of the running tasks go along. */
static void tell_tasks(const struct walk *walk, struct ksl_buffer *place)
{
	for (size_t cpu = 0; cpu < walk->state.named_cpus; cpu++) {
		const char *name = ksl_trace_task_name(walk->decoder.trace,
						       (int)(walk->pids_plus_one[cpu] - 1));

		KSL_PLACE_ADD(place, walk->pids_plus_one[cpu]);
		ksl_place_add_text(place, ksl_text_of(name ? name : ""));
	}
}

static bool resume_tasks(struct walk *walk, struct ksl_text *place)
{
	for (size_t cpu = 0; cpu < walk->state.named_cpus; cpu++) {
		KSL_PLACE_TAKE(place, walk->pids_plus_one[cpu]);

		struct ksl_text name = ksl_place_take_text(place);

		if (name.length && !ksl_trace_name_task(walk->decoder.trace,
							(int)(walk->pids_plus_one[cpu] - 1), name))
			return false;
	}
	return true;
}

static bool tell(const struct ksl_lane *lane, struct ksl_buffer *place)
{
	const struct walk *walk = (const struct walk *)lane;

	if (!ksl_lines_tell(walk->lines, place))
		return false;
	KSL_PLACE_ADD(place, lane->event);
	KSL_PLACE_ADD(place, walk->state);
	tell_tasks(walk, place);
	ksl_decoder_tell(&walk->decoder, place);
	ksl_graph_tell(&walk->graph, place);
	ksl_losses_tell(&walk->losses, place);
	return true;
}

/* The only lane's event has been given before, so the cursor passes it and needs no data. */
static bool give_told_event(struct ksl_lane *lane)
{
	lane->advance = advance;
	lane->event.data = NULL;
	lane->event.size = 0;
	return true;
}

static bool resume(struct walk *walk, struct ksl_text place)
{
	walk->lane.advance = give_told_event;
	ksl_lines_resume(walk->lines, &place);
	KSL_PLACE_TAKE(&place, walk->lane.event);
	KSL_PLACE_TAKE(&place, walk->state);
	return resume_tasks(walk, &place) && ksl_decoder_resume(&walk->decoder, &place) &&
	       ksl_graph_resume(&walk->graph, &place) && ksl_losses_resume(&walk->losses, &place);
}

static void skip_title(struct ksl_lines *lines, uint64_t count)
{
	struct ksl_text line;

	while (lines->number < count && ksl_lines_next(lines, &line))
		continue;
}

void *ksl_text_begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error)
{
	struct walk *walk = calloc(1, sizeof(*walk));

	if (!walk) {
		ksl_no_memory(error);
		return NULL;
	}
	walk->lane.advance = advance;
	walk->lane.tell = tell;
	walk->file = trace->source_data;
	walk->decoder.lines = walk->lines = ksl_lines_open(walk->file->input);
	walk->decoder.trace = trace;
	walk->decoder.system = ksl_text_of("");
	walk->decoder.cursor = walk->losses.cursor = cursor;
	walk->decoder.event = &walk->lane.event;
	ksl_script_add_gaps(&walk->file->script, trace, cursor);
	if (walk->lines && !ksl_cursor_resumes(cursor))
		skip_title(walk->lines, walk->file->title_lines);
	if (walk->lines &&
	    (!ksl_cursor_resumes(cursor) || resume(walk, ksl_cursor_place(cursor, 0))) &&
	    ksl_cursor_add_lane(cursor, &walk->lane))
		return walk;
	ksl_text_end(walk);
	ksl_no_memory(error);
	return NULL;
}

double ksl_text_progress(const void *state)
{
	const struct ksl_text_input *input = &((const struct walk *)state)->lines->input;

	return (double)input->start / (double)input->end;
}

void ksl_text_end(void *state)
{
	struct walk *walk = state;

	ksl_lines_close(walk->lines);
	ksl_decoder_release(&walk->decoder);
	ksl_graph_release(&walk->graph);
	ksl_script_release(&walk->script);
	ksl_buffer_release(&walk->gathered);
	ksl_losses_release(&walk->losses);
	free(walk);
}
