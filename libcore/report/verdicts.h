/* SPDX-License-Identifier: LGPL-2.1-only */

/* The verdicts on budgets, in each format. */
#ifndef KSL_VERDICTS_H
#define KSL_VERDICTS_H

#include "libcore/query/budget/verdict-list.h"
#include "libcore/report/json.h"

/* Writes the member "budgets". */
void ksl_verdicts_write_json(const struct ksl_verdicts *verdicts, struct ksl_json *json);
void ksl_verdicts_write_csv(const struct ksl_verdicts *verdicts, FILE *stream);

#endif
