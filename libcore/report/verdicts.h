/* SPDX-License-Identifier: LGPL-2.1-only */

/* The verdicts on budgets, in each format. */
#ifndef KSL_VERDICTS_H
#define KSL_VERDICTS_H

#include "libcore/query/budget/verdict-list.h"
#include "libcore/report/json.h"
#include "libcore/report/writer.h"

/* Writes the member "budgets". */
void ksl_verdicts_write_json(const struct ksl_verdicts *verdicts, struct ksl_json *json);
void ksl_verdicts_write_csv(const struct ksl_verdicts *verdicts, FILE *stream);
/* A line with its word and the budget, then indented lines. */
void ksl_verdict_write_text(const struct ksl_verdict *verdict, FILE *stream);
/* "2 budgets: 1 broken, 0 unproven, 1 held.", after an empty line. */
void ksl_verdicts_write_counts(const struct ksl_verdicts *verdicts, FILE *stream);
/* The whole file. It refuses an empty list. */
bool ksl_verdicts_write_junit(const struct ksl_verdicts *verdicts, const struct ksl_write_job *job,
			      struct ksl_error *error);

#endif
