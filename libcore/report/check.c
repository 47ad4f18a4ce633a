// SPDX-License-Identifier: LGPL-2.1-only

/* A config's budgets against one run, for programs. */
#include "libcore/report/verdicts.h"

#include <stdlib.h>

static void count_verdict(struct ksl_budget_counts *counts, const struct ksl_verdict *verdict)
{
	if (verdict->broken)
		counts->broken++;
	else if (ksl_verdict_has_doubt(verdict))
		counts->unproven++;
	else
		counts->held++;
}

bool ksl_budgets_check(const struct ksl_analysis *analysis, const struct ksl_check *check,
		       struct ksl_budget_counts *counts, FILE *stream)
{
	struct ksl_evidence evidence = {
		.after = analysis, .selection = check->selection, .allow_gaps = check->allow_gaps};
	ksl_verdict_list verdicts = {0};
	bool judged = true;

	*counts = (struct ksl_budget_counts){0};
	for (size_t i = 0; judged && i < check->budget_count; i++) {
		judged = KSL_COVER(verdicts, i) &&
			 ksl_judge(&verdicts.items[i], check->budgets[i], &evidence);
		if (judged)
			count_verdict(counts, &verdicts.items[i]);
	}
	if (judged && stream)
		ksl_verdicts_write_text(&verdicts, stream);
	for (size_t i = 0; i < verdicts.count; i++)
		ksl_verdict_release(&verdicts.items[i]);
	free(verdicts.items);
	return judged;
}
