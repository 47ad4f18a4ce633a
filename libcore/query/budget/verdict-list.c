// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/query/budget/verdict-list.h"
#include "libcore/analysis/analysis.h"
#include "libcore/query/budget/shared-rows.h"

#include "libcore/query/query.h"

#include <math.h>
#include <stdlib.h>

static double excess_of(const struct ksl_verdict *verdict)
{
	return verdict->tested.count ? verdict->tested.items->excess : -INFINITY;
}

static bool is_worse(const struct ksl_verdict *a, const struct ksl_verdict *b)
{
	return !a->broken != !b->broken ? a->broken > 0 : excess_of(a) > excess_of(b);
}

/* Good runs must not make up for a bad one, so an absolute limit must hold in each. */
static bool judge_each_run(struct ksl_verdict *verdict, const struct ksl_budget *budget,
			   const struct ksl_evidence *evidence)
{
	struct ksl_evidence one = *evidence;
	struct ksl_error doubt = {0};
	bool judged = true;

	for (size_t i = 0; judged && i < evidence->after->members.count; i++) {
		struct ksl_verdict next;

		one.after = evidence->after->members.items[i];
		judged = ksl_judge(&next, budget, &one);
		next.run_number = i + 1;
		next.run = one.after->summary.file;
		if (ksl_verdict_has_doubt(&next) && !*doubt.message)
			ksl_error_set(&doubt, "run %zu (%s): %s", next.run_number, next.run,
				      next.doubt.message);
		if (!i || is_worse(&next, verdict)) {
			ksl_verdict_release(verdict);
			*verdict = next;
		} else {
			ksl_verdict_release(&next);
		}
	}
	verdict->doubt = doubt;
	return judged;
}

static bool judge(struct ksl_verdict *verdict, const struct ksl_budget *budget,
		  const struct ksl_evidence *evidence)
{
	return (budget->relative || !evidence->after->members.count ? ksl_judge : judge_each_run)(
		verdict, budget, evidence);
}

struct ksl_verdicts *ksl_verdicts_new(const struct ksl_query *query, struct ksl_error *error)
{
	if (!ksl_query_has_run(query, error))
		return NULL;

	struct ksl_shared_rows shared_rows = {0};
	const struct ksl_evidence evidence = {
		.before = query->baseline.analysis,
		.after = query->run.analysis,
		.selection = query->selection,
		.allow_gaps = query->allow_gaps,
		.progress = query->progress,
		.context = query->context,
		.shared_rows = &shared_rows,
	};
	struct ksl_verdicts *verdicts = calloc(1, sizeof(*verdicts));
	bool judged = verdicts != NULL;

	for (size_t i = 0; judged && i < query->budgets.count; i++)
		judged = KSL_COVER(*verdicts, i) &&
			 judge(&verdicts->items[i], query->budgets.items[i], &evidence);
	ksl_shared_rows_release(&shared_rows);
	if (judged)
		return verdicts;
	ksl_verdicts_free(verdicts);
	ksl_no_room_for_runs(evidence.after, evidence.before, error);
	return NULL;
}

void ksl_verdicts_free(struct ksl_verdicts *verdicts)
{
	if (!verdicts)
		return;
	for (size_t i = 0; i < verdicts->count; i++)
		ksl_verdict_release(&verdicts->items[i]);
	free(verdicts->items);
	free(verdicts);
}

struct ksl_budget_counts ksl_verdicts_count(const struct ksl_verdicts *verdicts)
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

bool ksl_verdicts_lack_evidence(const struct ksl_verdicts *verdicts, struct ksl_error *reason)
{
	for (size_t i = 0; i < verdicts->count; i++) {
		const struct ksl_verdict *verdict = &verdicts->items[i];

		if (ksl_verdict_has_doubt(verdict)) {
			ksl_error_set(reason, "missing evidence for '%s': %s",
				      verdict->budget->text, verdict->doubt.message);
			return true;
		}
	}
	return false;
}
