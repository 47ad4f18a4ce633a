// SPDX-License-Identifier: LGPL-2.1-only

/* The command line that opens KernelShark on one sample. */
#include "libcore/base/text.h"
#include "libcore/engine/series.h"
#include "libcore/metrics/pair/measure.h"

#include <stdlib.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,"

static bool is_printable(const char *word)
{
	char *shown = ksl_printable(ksl_text_of(word));
	bool same = shown && strcmp(shown, word) == 0;

	free(shown);
	return same;
}

/* A shell takes it as one word, and a terminal as text. */
static void add_word(struct ksl_buffer *line, const char *word)
{
	if (*word && !word[strspn(word, PLAIN)]) {
		ksl_buffer_add_string(line, word);
		return;
	}

	bool printable = is_printable(word);

	ksl_buffer_add_string(line, printable ? "'" : "$'");
	for (; *word; word++) {
		if (!printable && !strchr(PLAIN, *word))
			ksl_buffer_printf(line, "\\%03o", (unsigned char)*word);
		else if (*word == '\'')
			ksl_buffer_add_string(line, "'\\''");
		else
			ksl_buffer_add(line, word, 1);
	}
	ksl_buffer_add_string(line, "'");
}

static void add_option(struct ksl_buffer *line, const char *option, const char *value)
{
	ksl_buffer_printf(line, " %s ", option);
	add_word(line, value);
}

static bool ends_alone(const struct ksl_sample *sample)
{
	const struct ksl_series *series = sample->series;
	size_t next = ksl_series_seek(series, sample->end) + 1;

	return sample->end_event && (next >= ksl_series_count(series) ||
				     ksl_series_sample(series, next).end != sample->end);
}

char *ksl_view_command(const char *path, const struct ksl_sample *sample)
{
	const struct ksl_series *series = sample->series;
	struct ksl_label end = ksl_format_time(
		sample->end, ksl_analysis_summary(series->analysis)->unit, KSL_NANOSECONDS);
	struct ksl_buffer line = {0};

	ksl_buffer_printf(&line, "kslatency view %s", path[0] == '-' ? "./" : "");
	add_word(&line, path);
	if (series->pair)
		add_option(&line, "--pair", ksl_pair_text(series->pair->pair));
	else
		add_option(&line, "--metric", ksl_series_metric(series)->name);
	if (sample->pid > 0)
		ksl_buffer_printf(&line, " --task %d", sample->pid);
	if (!ends_alone(sample)) {
		add_option(&line, "--row", sample->row);
		if (sample->cpu != KSL_NO_CPU)
			ksl_buffer_printf(&line, " --cpu %d", sample->cpu);
	}
	ksl_buffer_printf(&line, " --from %s --to %s", end.text, end.text);

	char *command = line.failed ? NULL : strdup(ksl_buffer_string(&line));

	ksl_buffer_release(&line);
	return command;
}
