// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/options.h"

#include "libcore/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_BUFFER_MIB 1024

/* Reads digits and moves past them. Too many give ULONG_MAX. */
static bool read_number(const char **text, unsigned long *number)
{
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	*number = strtoul(*text, &end, 10);
	*text = end;
	return true;
}

static bool add_metrics(struct request *request, const char *value, struct ksl_error *error)
{
	static const char separators[] = ", ";
	const char *name = value + strspn(value, separators);

	if (!*name)
		return KSL_FAIL(error, "'%s' names no metric", value);
	while (*name) {
		size_t length = strcspn(name, separators);

		if (!ksl_strings_adopt(&request->metrics, strndup(name, length)))
			return ksl_no_memory(error);
		name += length + strspn(name + length, separators);
	}
	return true;
}

static bool add_task(struct request *request, const char *value, struct ksl_error *error)
{
	request->selects_tasks = true;
	return ksl_selection_add_task(request->selection, value) || ksl_no_memory(error);
}

static bool add_row(struct request *request, const char *value, struct ksl_error *error)
{
	return ksl_selection_add_row(request->selection, value) || ksl_no_memory(error);
}

/* Reads "2" or "2-5". */
static bool read_cpus(const char **text, unsigned long *first, unsigned long *last)
{
	*text += strspn(*text, " ");
	if (!read_number(text, first))
		return false;
	*last = *first;
	if (**text != '-')
		return true;
	++*text;
	return read_number(text, last) && *last >= *first;
}

static bool add_cpus(struct request *request, const char *value, struct ksl_error *error)
{
	const char *at = value;
	unsigned long first, last;

	do {
		if (!read_cpus(&at, &first, &last) || (*at && *at != ','))
			return KSL_FAIL(error, "'%s' is not a list of CPUs, such as 1 or 0,2-3",
					value);
		if (last >= KSL_MAX_CPUS)
			return KSL_FAIL(error, "CPUs are numbered from 0 to %d", KSL_MAX_CPUS - 1);
		for (unsigned long cpu = first; cpu <= last; cpu++) {
			if (!ksl_selection_add_cpu(request->selection, (int)cpu))
				return ksl_no_memory(error);
		}
	} while (*at++);
	return true;
}

static bool set_top(struct request *request, const char *value, struct ksl_error *error)
{
	const char *at = value;
	unsigned long top = 0;

	if (strcasecmp(value, "all") != 0 && (!read_number(&at, &top) || *at || top > INT32_MAX))
		return KSL_FAIL(error, "'%s' is neither a number of rows nor 'all'", value);
	request->top = top;
	request->top_given = true;
	return true;
}

static bool set_tick_rate(struct request *request, const char *value, struct ksl_error *error)
{
	const char *at = value;
	unsigned long hertz;

	if (!read_number(&at, &hertz) || *at || !hertz)
		return KSL_FAIL(error, "'%s' is not a number of ticks a second, such as 25000000",
				value);
	request->tick_rate = hertz;
	return true;
}

static bool set_keep(struct request *request, const char *value, struct ksl_error *error)
{
	const char *at = value;
	unsigned long count;

	if (!read_number(&at, &count) || *at || !count || count > KSL_MOST_CLIPS)
		return KSL_FAIL(error, "'%s' is not a number of clips from 1 to %d", value,
				KSL_MOST_CLIPS);
	request->keep = count;
	return true;
}

static bool set_buffer_size(struct request *request, const char *value, struct ksl_error *error)
{
	const char *at = value;
	unsigned long mebibytes;

	if (!read_number(&at, &mebibytes) || *at || !mebibytes || mebibytes > MOST_BUFFER_MIB)
		return KSL_FAIL(error, "'%s' is not a number of MiB from 1 to %d", value,
				MOST_BUFFER_MIB);
	request->buffer_size = mebibytes << 20;
	return true;
}

/* No sample lasts for days, so the library's durations end at seconds. */
static bool set_watch_time(struct request *request, const char *value, struct ksl_error *error)
{
	static const struct {
		const char *name;
		int64_t seconds;
	} units[] = {{"min", 60}, {"m", 60}, {"h", 3600}, {"d", 86400}};
	int digits = (int)strspn(value, "0123456789.");
	enum ksl_unit unit = KSL_UNIT_NS;
	const char *duration = value;
	int64_t factor = 1, time;
	char in_seconds[64];

	snprintf(in_seconds, sizeof(in_seconds), "%.*ss", digits, value);
	for (size_t i = 0; i < KSL_LENGTH(units); i++) {
		if (strcmp(value + digits, units[i].name) == 0) {
			duration = in_seconds;
			factor = units[i].seconds;
		}
	}
	if (!ksl_parse_duration(duration, &time, &unit, NULL) || unit != KSL_UNIT_NS || time <= 0 ||
	    __builtin_mul_overflow(time, factor, &request->watch_time))
		return KSL_FAIL(error, "'%s' is not a duration such as 30s, 10min, 8h or 7d",
				value);
	return true;
}

static bool add_event(struct request *request, const char *value, struct ksl_error *error)
{
	return KSL_PUSH(request->events, value) || ksl_no_memory(error);
}

static bool format_from_word(const char *word, enum ksl_format *format)
{
	for (enum ksl_format i = 0; ksl_format_name(i); i++) {
		if (strcasecmp(word, ksl_format_name(i)) == 0) {
			*format = i;
			return true;
		}
	}
	return false;
}

bool format_from_suffix(const char *suffix, enum ksl_format *format)
{
	return format_from_word(strcasecmp(suffix, "xml") == 0 ? "junit" : suffix, format);
}

static bool set_format(struct request *request, const char *value, struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = value};

	request->format_given = true;
	if (format_from_word(value, &request->format))
		return true;
	for (enum ksl_format i = 0; ksl_format_name(i); i++)
		ksl_suggestion_consider(&suggestion, ksl_format_name(i));
	ksl_error_set(error, "'%s' is not text, json, csv, summary, junit or html", value);
	ksl_suggestion_append(&suggestion, error);
	return false;
}

static bool add_pair(struct request *request, const char *value, struct ksl_error *error)
{
	return KSL_PUSH(request->pairs, value) || ksl_no_memory(error);
}

static bool add_budget(struct request *request, const char *value, struct ksl_error *error)
{
	return KSL_PUSH(request->budgets, value) || ksl_no_memory(error);
}

static bool set_config(struct request *request, const char *value, struct ksl_error *error)
{
	if (request->config)
		return KSL_FAIL(error, "only one config file can be given");
	request->config = value;
	return true;
}

static bool set_order(struct request *request, const char *value, struct ksl_error *error)
{
	return ksl_parse_order(value, &request->order, error);
}

static bool set_side(struct request *request, bool is_before, struct ksl_error *error)
{
	if (request->side == NO_SIDE && request->operands.count)
		return KSL_FAIL(error, "it must come before the runs, and '%s' is on neither side",
				request->operands.items[0]);
	request->side = is_before ? BEFORE : AFTER;
	return true;
}

static bool set_before(struct request *request, const char *value, struct ksl_error *error)
{
	(void)value;
	return set_side(request, true, error);
}

static bool set_after(struct request *request, const char *value, struct ksl_error *error)
{
	(void)value;
	return set_side(request, false, error);
}

/* Defines the handler of an option that cannot be wrong. */
#define SETTER(name, ...)                                                                          \
	static bool name(struct request *request, const char *value __attribute__((unused)),       \
			 struct ksl_error *error __attribute__((unused)))                          \
	{                                                                                          \
		__VA_ARGS__;                                                                       \
		return true;                                                                       \
	}

SETTER(set_realtime, ksl_selection_set_realtime(request->selection, true))
SETTER(set_from, request->from = value)
SETTER(set_to, request->to = value)
SETTER(set_kallsyms, request->kallsyms = value)
SETTER(set_arch, request->arch = value)
SETTER(set_grouping,
       request->row_title = ksl_parse_grouping(value, &request->grouping, NULL) ? NULL : value)
SETTER(set_above, request->above = value)
SETTER(set_margin, request->margin = value)
SETTER(set_span, request->span = true)
SETTER(set_allow_gaps, request->allow_gaps = true)
SETTER(set_histogram, request->histogram = true)
SETTER(set_output, request->output = strcmp(value, "-") == 0 ? NULL : value)
SETTER(set_user, request->user = value)
SETTER(set_raw, request->raw = true)
SETTER(set_help, request->help = true)
SETTER(set_version, request->version = true)

const struct option_spec option_specs[] = {
	{"metric", "M[,M]", 'm', OPTIONS_SUBJECT, "only these metrics", add_metrics},
	{"task", "NAME|PID", 't', OPTIONS_SUBJECT,
	 "only this task; a name may be a glob; repeatable", add_task},
	{"row", "NAME", 0, OPTIONS_SUBJECT,
	 "only this syscall, interrupt, device, ...; a glob;\nrepeatable", add_row},
	{"rt", NULL, 0, OPTIONS_SUBJECT, "only samples at a real-time or deadline priority",
	 set_realtime},
	{"cpu", "LIST", 'c', OPTIONS_SUBJECT, "only these CPUs, such as 1 or 0,2-3", add_cpus},
	{"from", "TIME", 0, OPTIONS_RANGE, "only what ends at or after TIME, in seconds", set_from},
	{"to", "TIME", 0, OPTIONS_RANGE, "only what ends at or before TIME", set_to},
	{"arch", "ARCH", 0, OPTIONS_ARCH, "name syscalls as on x86_64, aarch64, riscv64, ...",
	 set_arch},
	{"tick-rate", "HZ", 0, OPTIONS_TICKS, "turn CoreSight's ticks into time, at this rate",
	 set_tick_rate},

	{"pair", "PAIR", 'p', OPTIONS_CONFIG,
	 "measure from one event to another; repeatable.\n"
	 "NAME: START(KEY, ...) [if FILTER] ->\n"
	 "  END(KEY, ...) [if FILTER] [by FIELD] [first|nested]",
	 add_pair},
	{"config", "FILE", 0, OPTIONS_CONFIG, "a JSON file of pairs, budgets and marker thresholds",
	 set_config},
	{"kallsyms", "FILE", 0, OPTIONS_SYMBOLS,
	 "name a perf.data's kernel addresses from this copy of\n/proc/kallsyms; by default from perf's build-id cache",
	 set_kallsyms},

	{"budget", "RULE", 'b', OPTIONS_BUDGETS,
	 "METRIC[ROW].STAT < LIMIT, or <=, >, >=; repeatable.\n"
	 "ROW: a name, glob or pid; without it, all samples.\n"
	 "STAT: max, count, min, mean, total, stddev, p50, p90,\n"
	 "p99, p999, missed. LIMIT: 200us; in compare +10%, +50us",
	 add_budget},
	{"allow-gaps", NULL, 0, OPTIONS_BUDGETS, "judge budgets although events were lost",
	 set_allow_gaps},

	{"before", NULL, 0, OPTIONS_SIDES, "the runs that follow are the baseline", set_before},
	{"after", NULL, 0, OPTIONS_SIDES, "the runs that follow are compared with it", set_after},

	{"by", "FIELD", 0, OPTIONS_TABLE | OPTIONS_BLAME,
	 "one row per task, name, class, cpu, prio or pattern,\nor the metric's own row (default), such as syscall.\nIn explain: function, to blame where tasks blocked",
	 set_grouping},
	{"sort", "STAT", 0, OPTIONS_TABLE,
	 "max (default), count, min, mean, total, stddev,\np50, p90, p99, p999, missed, period, jitter, name\nor prio",
	 set_order},

	{"histogram", NULL, 0, OPTIONS_TABLE, "add a histogram of each metric's selected samples",
	 set_histogram},
	{"top", "N|all", 'n', OPTIONS_TOP,
	 "the first N rows of each metric, or the N worst samples;\n0 means all", set_top},
	{"above", "LIMIT", 0, OPTIONS_BLAME | OPTIONS_KEEP,
	 "blame the samples from p99 (default) or a duration on.\nIn watch: keep no clip of a shorter sample",
	 set_above},
	{"keep", "N", 0, OPTIONS_KEEP, "keep clips of the N worst samples; 10 by default",
	 set_keep},
	{"span", NULL, 0, OPTIONS_BLAME, "explain one --task from --from to --to, with no metric",
	 set_span},

	{"format", "FORMAT", 'f', OPTIONS_OUTPUT,
	 "text, json or csv; by default text, or what the\nname after -o ends in. report also has html and\nsummary; check and compare, html and junit (.xml)",
	 set_format},
	{"margin", "TIME", 0, OPTIONS_CLIP,
	 "keep at least this much around the sample; 10ms by default", set_margin},
	{"output", "FILE", 'o', OPTIONS_OUTPUT | OPTIONS_CLIP | OPTIONS_FOLDER,
	 "write to FILE, whole or not at all.\nIn watch: a folder that is new or empty",
	 set_output},
	{"raw", NULL, 0, OPTIONS_RAW, "show events' fields as name=value, as JSON and CSV do",
	 set_raw},

	{"for", "TIME", 0, OPTIONS_WATCH, "stop after this long, such as 30s, 10min, 8h or 7d",
	 set_watch_time},
	{"user", "NAME", 0, OPTIONS_WATCH, "run COMMAND as this user", set_user},
	{"event", "EVENT", 'e', OPTIONS_WATCH,
	 "also record this event or system; a glob; repeatable", add_event},
	{"buffer-size", "MIB", 0, OPTIONS_WATCH,
	 "the kernel's buffer for each CPU; at most 16 by default", set_buffer_size},

	{"help", NULL, 'h', OPTIONS_GENERAL, "show this help", set_help},
	{"version", NULL, 'V', OPTIONS_GENERAL, "show the version", set_version},
};

const size_t option_spec_count = KSL_LENGTH(option_specs);
