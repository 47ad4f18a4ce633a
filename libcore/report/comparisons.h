/* SPDX-License-Identifier: LGPL-2.1-only */

/* The comparison of one metric, in each format. */
#ifndef KSL_COMPARISONS_H
#define KSL_COMPARISONS_H

#include "libcore/report/json.h"

struct ksl_compared_metric {
	const struct ksl_metric *metric;
	const struct ksl_comparison *comparison;
	enum ksl_unit unit;
	size_t rows_shown;
	size_t most_causes; /* in text */
	bool is_missing;    /* in a run, so its rows neither came nor went */
};

/* Sets `marked` if it marks a percentile. False when memory runs out. */
bool ksl_comparison_write_text(const struct ksl_compared_metric *compared, bool *marked,
			       FILE *stream);
/* Says what that mark means. */
void ksl_comparison_write_legend(FILE *stream);
/* Writes a member with the metric's name. */
void ksl_comparison_write_json(const struct ksl_compared_metric *compared, struct ksl_json *json);
void ksl_comparison_write_csv_header(FILE *stream);
void ksl_comparison_write_csv(const struct ksl_compared_metric *compared, FILE *stream);

/* "+4.2%", "-90%", "x108", "=", or "" for NAN. */
struct ksl_label ksl_format_change(double change);

#endif
