/* SPDX-License-Identifier: LGPL-2.1-only */

/* Cuts a report to a terminal's height. */
#ifndef KSL_SCREEN_H
#define KSL_SCREEN_H

#include "libcore/report/writer.h"

/* How many lines the job's tables are to be cut to, or 0. */
int ksl_screen_lines(const struct ksl_write_job *job);
/* Sets the report's top, and its series to `shown`, which has room for all of the job's. */
void ksl_screen_fit(struct ksl_report *report, const struct ksl_series **shown,
		    const struct ksl_write_job *job, int screen_lines);
void ksl_screen_name_metrics_left_out(const struct ksl_report *report,
				      const struct ksl_write_job *job);

#endif
