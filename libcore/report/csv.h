/* SPDX-License-Identifier: LGPL-2.1-only */

/* Lines of CSV, quoted as RFC 4180 says. Text that could run as a formula gets a leading '. */
#ifndef KSL_CSV_H
#define KSL_CSV_H

#include "libcore/report/value.h"

void ksl_csv_header(FILE *stream, const struct ksl_values *values);
void ksl_csv_line(FILE *stream, const struct ksl_values *values);

#endif
