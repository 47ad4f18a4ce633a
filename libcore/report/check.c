// SPDX-License-Identifier: LGPL-2.1-only

/* Lists of verdicts, and the check of one run that programs can call. */
#include "libcore/report/verdicts.h"

#include <stdlib.h>

struct ksl_budget_counts ksl_verdicts_count(const ksl_verdict_list *verdicts)
{
	struct ksl_budget_counts counts = {0};

	for (size_t i = 0; i < verdicts->count; i++) {
		if (verdicts->items[i].broken)
			counts.broken++;
		else if (ksl_verdict_has_doubt(&verdicts->items[i]))
			counts.unproven++;
		else
			counts.held++;
	}
	return counts;
}

void ksl_verdicts_release(ksl_verdict_list *verdicts)
{
	for (size_t i = 0; i < verdicts->count; i++)
		ksl_verdict_release(&verdicts->items[i]);
	free(verdicts->items);
}

bool ksl_budgets_check(const struct ksl_analysis *analysis, const struct ksl_check *check,
		       struct ksl_budget_counts *counts, FILE *stream)
{
	struct ksl_evidence evidence = {
		.after = analysis, .selection = check->selection, .allow_gaps = check->allow_gaps};
	ksl_verdict_list verdicts = {0};
	bool judged = true;

	for (size_t i = 0; judged && i < check->budget_count; i++)
		judged = KSL_COVER(verdicts, i) &&
			 ksl_judge(&verdicts.items[i], check->budgets[i], &evidence);
	*counts = ksl_verdicts_count(&verdicts);
	if (judged && stream)
		ksl_verdicts_write_text(&verdicts, stream);
	ksl_verdicts_release(&verdicts);
	return judged;
}
