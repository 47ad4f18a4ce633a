/* SPDX-License-Identifier: LGPL-2.1-only */

/* The verdicts on budgets, in each format. */
#ifndef KSL_VERDICTS_H
#define KSL_VERDICTS_H

#include "libcore/query/budget/verdict.h"
#include "libcore/report/json.h"

typedef KSL_ARRAY(struct ksl_verdict) ksl_verdict_list;

struct ksl_budget_counts ksl_verdicts_count(const ksl_verdict_list *verdicts);
void ksl_verdicts_release(ksl_verdict_list *verdicts);

void ksl_verdicts_write_text(const ksl_verdict_list *verdicts, FILE *stream);
/* Writes the member "budgets". */
void ksl_verdicts_write_json(const ksl_verdict_list *verdicts, struct ksl_json *json);
void ksl_verdicts_write_csv(const ksl_verdict_list *verdicts, FILE *stream);

#endif
