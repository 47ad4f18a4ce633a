// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/help.h"

#include "cli/options.h"

#include <string.h>

#define TEXT_COLUMN 24

static const struct {
	enum option_group group;
	const char *title;
} groups[] = {
	{OPTIONS_SELECTION, "Selection"},
	{OPTIONS_PAIRS, "Your own metrics and names"},
	{OPTIONS_BUDGETS, "Budgets"},
	{OPTIONS_TABLE, "Table"},
	{OPTIONS_TOP | OPTIONS_BLAME | OPTIONS_KEEP, "How much"},
	{OPTIONS_CLIP | OPTIONS_OUTPUT | OPTIONS_RAW | OPTIONS_FOLDER, "Output"},
	{OPTIONS_WATCH, "Recording"},
	{OPTIONS_GENERAL, "General"},
};

/* Ends a line of which `used` characters are written with `text`, which may have several lines. */
static void write_beside(FILE *stream, int used, const char *text)
{
	while (*text) {
		size_t length = strcspn(text, "\n");

		fprintf(stream, "%*s%.*s\n", KSL_MAX(TEXT_COLUMN - used, 1), "", (int)length, text);
		text += length + (text[length] == '\n');
		used = 0;
	}
}

static void write_option(FILE *stream, const struct option_spec *spec)
{
	int used =
		spec->letter ? fprintf(stream, "  -%c, ", spec->letter) : fprintf(stream, "      ");

	used += fprintf(stream, "--%s %s", spec->name, spec->value ? spec->value : "");
	write_beside(stream, used, spec->help);
}

static void write_metrics(FILE *stream)
{
	fputs("\nMetrics:\n", stream);
	for (size_t i = 0; i < ksl_builtin_metric_count(); i++) {
		const struct ksl_metric *metric = ksl_builtin_metric(i);

		write_beside(stream, fprintf(stream, "  %s", metric->name), metric->summary);
	}
}

static void write_options(FILE *stream, unsigned int wanted)
{
	for (size_t i = 0; i < KSL_LENGTH(groups); i++) {
		if (!(groups[i].group & wanted))
			continue;
		fprintf(stream, "\n%s:\n", groups[i].title);
		for (size_t spec = 0; spec < option_spec_count; spec++) {
			if (option_specs[spec].group & groups[i].group & wanted)
				write_option(stream, &option_specs[spec]);
		}
	}
	if (wanted & OPTIONS_SELECTION)
		write_metrics(stream);
}

static void write_example(FILE *stream, const struct command *command, size_t example)
{
	fprintf(stream, "  kslatency %s %s\n", command->name, command->examples[example]);
}

static void write_program_help(FILE *stream)
{
	fputs("Usage: kslatency COMMAND [OPTION]... TRACE\n"
	      "\n"
	      "Measures latency in Linux traces, in KernelShark and on the command line.\n"
	      "\n"
	      "Commands:\n",
	      stream);
	for (const struct command *const *each = commands; *each; each++)
		write_beside(stream, fprintf(stream, "  %-7s %s", (*each)->name, (*each)->operands),
			     (*each)->summary);
	write_options(stream, ~0U);
	fputs("\nExamples:\n"
	      "  trace-cmd record -e sched sleep 5\n",
	      stream);
	for (const struct command *const *each = commands; *each; each++)
		write_example(stream, *each, 0);
	fputs("\nThe exit status is 0 when done, 1 for a broken budget, and 2 for bad usage,\n"
	      "input or output, or for a budget that lacks evidence.\n"
	      "'kslatency COMMAND --help' tells more, and which options that command takes.\n",
	      stream);
}

void help_write(const struct command *command, FILE *stream)
{
	if (!command) {
		write_program_help(stream);
		return;
	}
	fprintf(stream, "Usage: kslatency %s %s%s\n\n%s\n", command->name,
		command->options ? "[OPTION]... " : "", command->operands, command->details);
	write_options(stream, command->options | OPTIONS_GENERAL);
	fputs("\nExamples:\n", stream);
	for (size_t i = 0; command->examples[i]; i++)
		write_example(stream, command, i);
}
