/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_SUMMARY_FILE_H
#define KSL_SUMMARY_FILE_H

#include "libcore/report/writer.h"

/* What `report --format summary` writes. */
bool ksl_write_summary_file(const struct ksl_write_job *job, struct ksl_error *error);

#endif
