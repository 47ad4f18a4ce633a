/* SPDX-License-Identifier: LGPL-2.1-only */

/* How a metric differs between the runs that were merged. Without several, nothing is written. */
#ifndef KSL_SPREADS_H
#define KSL_SPREADS_H

#include "libcore/query/spread.h"
#include "libcore/report/json.h"

void ksl_spread_write_json(const struct ksl_spread *spread, const char *key, struct ksl_json *json);
void ksl_spreads_write_json(const struct ksl_series *series, const struct ksl_selection *selection,
			    const char *key, struct ksl_json *json);
/* `side` is "", " before" or " after". False when memory runs out. */
bool ksl_spreads_write_text(const struct ksl_series *series, const struct ksl_selection *selection,
			    const char *side, FILE *stream);

#endif
