/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_CONFIG_H
#define KSL_CONFIG_H

#include "libcore/base/string-list.h"
#include "libcore/metrics/pair/pair.h"

#define KSL_CONFIG_SCHEMA "kslatency-config/"
#define KSL_CONFIG_VERSION 1
#define KSL_MAX_BUDGETS 1000 /* in a file */

struct ksl_config {
	struct ksl_pair_list pairs;
	KSL_ARRAY(struct ksl_threshold) thresholds;
	struct ksl_strings metric_names; /* of the thresholds */
	struct ksl_map threshold_numbers;
	KSL_ARRAY(struct ksl_budget *) budgets;
};

/* The proper spelling of a built-in metric or of one of the config's pairs, or NULL. */
const char *ksl_config_metric(const struct ksl_config *config, const char *name);

/* Adds the nearest such name to an error, if one is near. */
void ksl_config_suggest_metric(const struct ksl_config *config, const char *typed,
			       struct ksl_error *error);

/* What ksl_config_save() puts in the file. */
bool ksl_config_write(const struct ksl_config *config, FILE *stream, struct ksl_error *error);

#endif
