/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_EXPLANATION_JSON_H
#define KSL_EXPLANATION_JSON_H

#include "libcore/report/json.h"

void ksl_json_write_explanation(struct ksl_json *json, const char *key,
				const struct ksl_explanation *explanation);

void ksl_values_part(struct ksl_values *values, const struct ksl_part *part);
/* A line of CSV. */
struct ksl_values ksl_values_of_sample_part(const struct ksl_sample *sample,
					    const struct ksl_part *part);

#endif
