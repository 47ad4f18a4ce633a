// SPDX-License-Identifier: LGPL-2.1-only

/*
 * usage: make-run TRACE METRIC-OR-PAIR ENDED OPEN
 *
 * Fills the working folder as a watch would, with clips of so many of the longest open intervals,
 * and then of so many of the worst samples.
 */
#include <kslatency.h>

#include <stdlib.h>
#include <string.h>

#define MOST_CLIPS 8

static struct ksl_error error;

static void require(bool succeeded)
{
	if (succeeded)
		return;
	fprintf(stderr, "make-run: %s\n", error.message);
	exit(EXIT_FAILURE);
}

static void write_clip(struct ksl_trace *trace, const struct ksl_options *options,
		       const struct ksl_sample *sample, const char *name)
{
	FILE *stream = fopen(name, "w");
	struct ksl_range range;

	require(stream && ksl_clip_sample(trace, options, sample, -1, stream, &range, &error) &&
		fclose(stream) == 0);
}

int main(int count, char **words)
{
	require(count == 5);

	size_t ended = strtoul(words[3], NULL, 10), open = strtoul(words[4], NULL, 10);
	struct ksl_trace *trace = ksl_trace_open(words[1], &error);
	struct ksl_options *options = ksl_options_new();
	struct ksl_pair *pair = strchr(words[2], ':') ? ksl_pair_parse(words[2], &error) : NULL;
	const char *metric = pair ? strtok(words[2], ":") : words[2];

	require(trace && options && ended + open <= MOST_CLIPS &&
		(!pair || ksl_options_add_pair(options, pair, &error)));
	ksl_options_keep_history(options, true);

	struct ksl_analysis *analysis = ksl_analyse(trace, options, &error);
	const struct ksl_series *series =
		analysis ? ksl_analysis_find_series(analysis, metric, &error) : NULL;
	struct ksl_table *table = series ? ksl_table_new(series, NULL, KSL_BY_ROW) : NULL;
	const struct ksl_open_wait *waits = NULL;
	struct ksl_sample samples[MOST_CLIPS];
	struct ksl_explanation *causes[MOST_CLIPS];
	struct ksl_caught clips[MOST_CLIPS];
	char names[MOST_CLIPS][32];

	require(table && ksl_table_open_waits(table, &waits) >= open &&
		(!ended || ksl_series_worst(series, NULL, samples + open, &ended)));
	for (size_t i = 0; i < open + ended; i++) {
		const struct ksl_sample *sample = i < open ? &waits[i].sample : &samples[i];

		snprintf(names[i], sizeof(names[i]), "worst-%zu.dat", i + 1);
		write_clip(trace, options, sample, names[i]);
		causes[i] = ksl_explain(sample, &error);
		require(causes[i] != NULL);
		clips[i] = (struct ksl_caught){
			names[i],    metric,	    sample->row, sample->task, sample->pid,
			sample->cpu, sample->start, sample->end, i < open,     causes[i]->sentence};
	}

	FILE *stream = fopen("summary.json", "w");

	require(stream && ksl_summary_save(analysis, clips, open + ended, stream, &error) &&
		fclose(stream) == 0);
	for (size_t i = 0; i < open + ended; i++)
		ksl_explanation_free(causes[i]);
	ksl_table_free(table);
	ksl_analysis_free(analysis);
	ksl_pair_free(pair);
	ksl_options_free(options);
	ksl_trace_close(trace);
	return EXIT_SUCCESS;
}
