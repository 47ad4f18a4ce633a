/* SPDX-License-Identifier: LGPL-2.1-only */

/* Whether a run keeps to a budget. */
#ifndef KSL_VERDICT_H
#define KSL_VERDICT_H

#include "libcore/base/array.h"
#include "libcore/query/budget/budget.h"
#include "libcore/query/spread.h"

struct ksl_evidence {
	const struct ksl_analysis *before; /* NULL without a baseline */
	const struct ksl_analysis *after;  /* with its history, or no cause is found */
	const struct ksl_selection *selection;
	bool allow_gaps;
	ksl_progress *progress; /* NULL, or hears of each search for a cause */
	void *context;
	struct ksl_shared_rows *shared_rows; /* or NULL */
};

/* How many intervals made no sample. */
struct ksl_unmeasured {
	uint64_t open;
	uint64_t dropped;
	uint64_t suspect; /* of the dropped: those that a sound recording would not have */
};

/* A budget's statistic in one row. */
struct ksl_tested_row {
	struct ksl_row row; /* its count may be 0 */
	struct ksl_unmeasured unmeasured;
	double of_samples;
	double with_open;	/* never less */
	double with_maybe_open; /* the same, if all that may be open were */
	struct ksl_sample longest_open;

	/* Once it is weighed: */
	double value;
	double baseline; /* for a relative limit */
	double limit, excess;
	bool open, baseline_open; /* open intervals made that value larger */
	bool broken;
	struct ksl_sample worst;
	/* Only for a relative limit with several runs on a side. `value` and `baseline` are then
	 * medians. */
	struct ksl_spread runs_before, runs_after;
	double chance;
};

struct ksl_verdict {
	const struct ksl_budget *budget;
	enum ksl_unit unit;
	KSL_ARRAY(struct ksl_tested_row) tested; /* the furthest beyond its limit first */
	size_t broken;				 /* how many of them */
	struct ksl_unmeasured unmeasured;	 /* in the rows that it names */
	const char *run;	/* of several, the one that these are about; or NULL */
	size_t run_number;	/* from 1, since the runs of a watch all have one name */
	struct ksl_error doubt; /* what evidence is missing, or "" */
	/* For the first broken result. A maximum needs no blame, and a count or a lower bound has
	 * neither. */
	struct ksl_explanation *explanation;
	struct ksl_blame *blame;
};

/* False when memory runs out. Release the verdict in any case. */
bool ksl_judge(struct ksl_verdict *verdict, const struct ksl_budget *budget,
	       const struct ksl_evidence *evidence);
void ksl_verdict_release(struct ksl_verdict *verdict);

static inline bool ksl_verdict_has_doubt(const struct ksl_verdict *verdict)
{
	return verdict->doubt.message[0] != '\0';
}

/* What limits its worth without changing it, or NULL. */
const char *ksl_verdict_note(const struct ksl_verdict *verdict);
/* "broken", else "unproven" if evidence is missing, else "holds". */
const char *ksl_verdict_name(const struct ksl_verdict *verdict);

#endif
