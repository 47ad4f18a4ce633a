/* SPDX-License-Identifier: LGPL-2.1-only */

/* One run of kslatency-formats. A start costs far more than a format, so it takes several. */
#ifndef KSL_PRINT_PARSING_H
#define KSL_PRINT_PARSING_H

#include "libcore/base/text.h"

/* Start from zeros. */
struct ksl_parsing {
	struct ksl_buffer formats, answers;
	struct ksl_text unread; /* of the answers */
	const char *warning;	/* a constant, if the program could not be run */
};

void ksl_parsing_add(struct ksl_parsing *parsing, struct ksl_text format);
void ksl_parsing_run(struct ksl_parsing *parsing, uint32_t long_size);
/* The next format's terms, empty if it cannot be used. False if the program ended before that. */
bool ksl_parsing_take(struct ksl_parsing *parsing, struct ksl_text *terms);
void ksl_parsing_release(struct ksl_parsing *parsing);

#endif
