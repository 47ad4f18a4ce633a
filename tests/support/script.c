// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/script.h"

#include "libcore/event/flags.h"
#include "libcore/event/record.h"
#include "libcore/event/source.h"

#include <ctype.h>
#include <stdlib.h>

#define MAX_CPUS 8
#define MAX_WORDS 16

struct scripted_event {
	struct ksl_event event;
	struct ksl_buffer record;
};

struct script_lane {
	struct ksl_lane lane;
	struct ksl_cursor *cursor;
	KSL_ARRAY(struct scripted_event) events;
	size_t next;
	bool lost;
	int pid;
};

static bool advance(struct ksl_lane *base)
{
	struct script_lane *lane = (struct script_lane *)base;
	bool more = lane->next < lane->events.count;
	struct ksl_gap gap = {base->event.cpu, lane->next ? base->event.time : INT64_MIN, INT64_MAX,
			      KSL_LOST_UNCOUNTED};

	if (more) {
		base->event = lane->events.items[lane->next++].event;
		gap.end = base->event.time;
	}
	if (more ? base->event.lost != 0 : lane->lost)
		ksl_cursor_add_gap(lane->cursor, gap);
	return more;
}

static void *begin(struct ksl_trace *trace, struct ksl_cursor *cursor, struct ksl_error *error)
{
	struct script_lane *lanes = trace->source_data;

	(void)error;
	for (int16_t cpu = 0; cpu < MAX_CPUS; cpu++) {
		lanes[cpu].lane = (struct ksl_lane){.event.cpu = cpu, .advance = advance};
		lanes[cpu].cursor = cursor;
		lanes[cpu].next = 0;
		assert_true(ksl_cursor_add_lane(cursor, &lanes[cpu].lane));
	}
	return lanes;
}

static double progress(const void *walk)
{
	const struct script_lane *lane = walk;

	return (double)lane->next / (double)(lane->events.count + 1);
}

static void end(void *walk)
{
	(void)walk;
}

static void close_script(void *source_data)
{
	struct script_lane *lanes = source_data;

	for (size_t cpu = 0; cpu < MAX_CPUS; cpu++) {
		for (size_t i = 0; i < lanes[cpu].events.count; i++)
			ksl_buffer_release(&lanes[cpu].events.items[i].record);
		free(lanes[cpu].events.items);
	}
	free(lanes);
}

static const struct ksl_source source = {
	.format = "script",
	.begin = begin,
	.progress = progress,
	.end = end,
	.close = close_script,
};

static size_t split_words(char *line, const char *words[MAX_WORDS])
{
	size_t count = 0;

	for (size_t i = 0; i < MAX_WORDS; i++)
		words[i] = "";
	while (*(line += strspn(line, " \t"))) {
		char *kept = line;

		assert_true(count < MAX_WORDS - 1);
		words[count++] = line;
		for (bool quoted = false; *line && (quoted || *line != ' '); line++) {
			if (*line == '\'')
				quoted = !quoted;
			else
				*kept++ = *line;
		}
		line += *line != '\0';
		*kept = '\0';
	}
	return count;
}

static bool parse_number(const char *text, int64_t *number)
{
	char *rest;

	*number = (int64_t)strtoull(text, &rest, 0);
	return rest != text && !*rest;
}

static const struct ksl_event_type *declare_type(struct ksl_trace *trace, const char **words)
{
	const char *colon = strchr(words[0], ':');
	struct ksl_text system = {words[0], colon ? (size_t)(colon - words[0]) : 0};
	struct ksl_event_type *type =
		ksl_trace_add_type(trace, system, ksl_text_of(colon ? colon + 1 : words[0]));

	while (**++words) {
		char name[64];
		int64_t number;

		snprintf(name, sizeof(name), "%.*s", (int)strcspn(*words, "="), *words);
		bool is_number = parse_number(*words + strlen(name) + 1, &number);
		struct ksl_field field = {.name = name,
					  .is_signed = true,
					  .kind = is_number ? KSL_FIELD_NUMBER : KSL_FIELD_TEXT};

		assert_true(ksl_record_declare(type, field));
	}
	return type;
}

/* `words` is the event's name and its fields, in their declared order. */
static void add_event(struct ksl_trace *trace, struct script_lane *lane, struct ksl_event event,
		      const char **words)
{
	struct scripted_event added = {.event = event};
	const struct ksl_event_type *type = ksl_trace_find_type(trace, words[0]);

	added.event.type = type = type ? type : declare_type(trace, words);
	assert_true(ksl_record_begin(&added.record, type));
	for (size_t i = 0; *words[i + 1]; i++) {
		const char *value = strchr(words[i + 1], '=') + 1;
		int64_t number;

		if (ksl_type_field(type, i)->kind == KSL_FIELD_TEXT)
			ksl_record_set_text(&added.record, i, ksl_text_of(value));
		else if (parse_number(value, &number))
			ksl_record_set_number(&added.record, i, number);
		else
			fail_msg("%s is not a number", words[i + 1]);
	}
	ksl_record_finish(&added.record, &added.event);
	added.event.lost = lane->lost ? KSL_LOST_UNCOUNTED : 0;
	lane->lost = false;
	assert_true(KSL_PUSH(lane->events, added));
}

static void print_task(struct ksl_buffer *line, const char *prefix, const char *task)
{
	char *rest;
	int pid = (int)strtol(task, &rest, 10);

	ksl_buffer_printf(line, " %scomm=t%d %spid=%d %sprio=%s", prefix, pid, prefix, pid, prefix,
			  *rest ? rest + 1 : "120");
}

static void print_switch(struct ksl_buffer *line, const char *prev, const char *state,
			 const char *next)
{
	const struct ksl_state_codes codes = ksl_state_codes_modern();
	const char *letter = strchr(codes.letters, state[0]);
	int64_t value;

	if (!parse_number(state, &value))
		value = letter	   ? 1 << (letter - codes.letters)
			: state[1] ? (int64_t)codes.preempted
				   : 0;
	ksl_buffer_add_string(line, "sched_switch");
	print_task(line, "prev_", prev);
	ksl_buffer_printf(line, " prev_state=%d", (int)value);
	print_task(line, "next_", next);
}

/* Leaves `line` empty if the words are no short form. */
static void expand(const char **words, struct ksl_buffer *line)
{
	if (strcmp(words[0], "in") == 0) {
		print_switch(line, "0", "R", words[1]);
	} else if (strcmp(words[0], "out") == 0 || strcmp(words[0], "switch") == 0) {
		print_switch(line, words[1], words[2], *words[3] ? words[3] : "0");
	} else if (strcmp(words[0], "waking") == 0 || strcmp(words[0], "wakeup") == 0 ||
		   strcmp(words[0], "new") == 0) {
		ksl_buffer_printf(line, "sched_%s%s", words[0][0] == 'n' ? "wakeup_" : "",
				  words[0]);
		print_task(line, "", words[1]);
		ksl_buffer_printf(line, " target_cpu=%s", *words[2] ? words[2] : "0");
	}
}

static void add_line(struct ksl_trace *trace, char *line)
{
	const char *words[MAX_WORDS], **word = words;
	struct ksl_buffer expanded = {0};

	if (!split_words(line, words))
		return;

	struct ksl_event event = {.time = strtoll(*word++, NULL, 10)};

	if ((*word)[0] == 'c' && isdigit((uint8_t)(*word)[1]))
		event.cpu = (int16_t)strtol(*word++ + 1, NULL, 10);

	struct script_lane *lane = (struct script_lane *)trace->source_data + event.cpu;

	event.pid = (*word)[0] == '(' ? (int)strtol(*word++ + 1, NULL, 10) : lane->pid;
	if ((*word)[0] == '<') {
		assert_true(ksl_flags_parse((struct ksl_text){*word + 1, strlen(*word) - 2},
					    &event.flags));
		word++;
	}
	if (strcmp(*word, "lost") == 0) {
		lane->lost = true;
		return;
	}
	expand(word, &expanded);
	if (expanded.count) {
		ksl_buffer_string(&expanded);
		split_words(expanded.items, word = words);
	}
	if (strcmp(*word, "sched_switch") == 0) {
		event.pid = (int)strtol(word[2] + strlen("prev_pid="), NULL, 10);
		lane->pid = (int)strtol(word[6] + strlen("next_pid="), NULL, 10);
	}
	add_event(trace, lane, event, word);
	ksl_buffer_release(&expanded);
}

struct ksl_trace *script_trace(const char *script)
{
	struct ksl_trace *trace = ksl_trace_new(&source, "script");
	char *copy = strdup(script), *rest = copy;

	trace->source_data = calloc(MAX_CPUS, sizeof(struct script_lane));
	assert_true(ksl_trace_add_buffer(trace, ksl_text_of("")));
	while (rest)
		add_line(trace, strsep(&rest, ";\n"));
	free(copy);
	return trace;
}
