/* SPDX-License-Identifier: LGPL-2.1-only */
#include "libcore/report/spreads.h"

#include "libcore/analysis/analysis.h"
#include "libcore/query/compare/comparison.h"
#include "libcore/report/columns.h"

void ksl_spread_write_json(const struct ksl_spread *spread, const char *key, struct ksl_json *json)
{
	struct ksl_values values = {0};

	ksl_values_number(&values, "runs", (int64_t)spread->runs);
	ksl_values_amount(&values, "least", spread->least);
	ksl_values_amount(&values, "median", spread->median);
	ksl_values_amount(&values, "most", spread->most);
	ksl_json_write_object(json, key, &values);
}

void ksl_spreads_write_json(const struct ksl_series *series, const struct ksl_selection *selection,
			    const char *key, struct ksl_json *json)
{
	struct ksl_spread spreads[KSL_COMPARED_STATISTICS];

	json->failed |= !ksl_spreads_of_series(series, selection, spreads);
	if (spreads->runs < 2)
		return;
	ksl_json_open_object(json, key);
	for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++)
		ksl_spread_write_json(&spreads[i], ksl_order_name(ksl_compared_statistics[i]),
				      json);
	ksl_json_close_object(json);
}

bool ksl_spreads_write_text(const struct ksl_series *series, const struct ksl_selection *selection,
			    const char *side, FILE *stream)
{
	static const char *const titles[] = {"least", "median", "most"};
	struct ksl_spread spreads[KSL_COMPARED_STATISTICS];
	struct ksl_columns columns = {0};
	struct ksl_label title;

	if (!ksl_spreads_of_series(series, selection, spreads))
		return false;
	if (spreads->runs < 2)
		return true;
	snprintf(title.text, sizeof(title.text), "of %zu runs%s", spreads->runs, side);
	ksl_columns_add(&columns, title.text, KSL_ALIGN_LEFT);
	for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++)
		ksl_columns_add(&columns, ksl_order_name(ksl_compared_statistics[i]),
				KSL_ALIGN_RIGHT);
	for (size_t line = 0; line < KSL_LENGTH(titles); line++) {
		ksl_columns_cell(&columns, titles[line]);
		for (size_t i = 0; i < KSL_COMPARED_STATISTICS; i++) {
			double value = (const double[]){spreads[i].least, spreads[i].median,
							spreads[i].most}[line];

			ksl_columns_cell(&columns,
					 (i == KSL_COMPARED_COUNT
						  ? ksl_format_count((uint64_t)value)
						  : ksl_format_duration(
							    value, series->analysis->summary.unit))
						 .text);
		}
	}
	putc('\n', stream);
	return ksl_columns_write(&columns, stream);
}
