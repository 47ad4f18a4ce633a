/* SPDX-License-Identifier: LGPL-2.1-only */

#ifndef KSL_OPTIONS_H
#define KSL_OPTIONS_H

#include "libcore/base/string-list.h"
#include "libcore/metrics/pair/pair.h"

struct ksl_options {
	struct ksl_strings metrics;
	struct ksl_pair_list pairs;
	bool keep_history;
	size_t memory_limit; /* or 0 */
	uint32_t arch;	     /* libseccomp's token, or 0 to go by the trace */
	ksl_progress *progress;
	void *progress_context;
};

bool ksl_options_want(const struct ksl_options *options, const char *metric);

#endif
