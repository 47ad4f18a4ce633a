/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_EXPLANATION_JSON_H
#define KSL_EXPLANATION_JSON_H

#include "libcore/report/json.h"

void ksl_json_write_explanation(struct ksl_json *json, const char *key,
				const struct ksl_explanation *explanation);

/* Members that only some lists of parts have. */
enum { KSL_WITH_TASKS = 1 << 0, KSL_WITH_SAMPLES = 1 << 1 };

void ksl_json_write_part(struct ksl_json *json, const char *key, const struct ksl_part *part,
			 unsigned int with);
void ksl_json_write_parts(struct ksl_json *json, const char *key, const struct ksl_part *parts,
			  size_t count, unsigned int with);
/* A line of CSV. */
struct ksl_values ksl_values_of_sample_part(const struct ksl_sample *sample,
					    const struct ksl_part *part);

#endif
