/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * The unpacked copies of packed files, in a folder that goes when the process ends. A file that is
 * opened again is not unpacked again. Copies that nobody holds go when the next one is made.
 */
#ifndef KSL_UNPACKED_H
#define KSL_UNPACKED_H

#include "readers/reader.h"

struct ksl_unpacked {
	DIR *hold;		 /* the copy stays until this is closed */
	struct ksl_path content; /* a file or a folder */
	struct ksl_error damage; /* empty if there is none */
};

bool ksl_unpacked_get(const struct ksl_input *input, struct ksl_unpacked *unpacked,
		      struct ksl_error *error);
/* Keeps the trace's copy, if it has one, for the program that will replace this process. */
bool ksl_unpacked_pass_on(const struct ksl_trace *trace, struct ksl_error *error);

#endif
