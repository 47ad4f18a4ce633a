/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts a report to a terminal's height. */
#ifndef KSL_CLI_SCREEN_H
#define KSL_CLI_SCREEN_H

#include "cli/job.h"

/* Sets the report's top, and its series to `shown`, which has room for all of the job's. */
void screen_fit(struct ksl_report *report, const struct ksl_series **shown, const struct job *job,
		int screen_lines);
void screen_name_metrics_left_out(const struct ksl_report *report, const struct job *job);

#endif
