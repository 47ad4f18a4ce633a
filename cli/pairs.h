/* SPDX-License-Identifier: LGPL-2.1-only */

/* The pairs that a command line defines, with --config and --pair. */
#ifndef KSL_CLI_PAIRS_H
#define KSL_CLI_PAIRS_H

#include "cli/command.h"

struct pairs {
	struct ksl_config *config; /* the file's pairs, then those that were typed */
	size_t first_typed;
};

/* Sets the error to a mistake in a pair or budget, with its place. Always false. */
bool refuse_text(const char *source, const char *text, const struct ksl_error *cause,
		 struct ksl_error *error);

/* Free `config` even after a failure. */
bool pairs_load(struct pairs *pairs, const struct request *request, struct ksl_error *error);
/* Whether the trace supplies a pair that was typed. The error shows the place. */
bool typed_pair_check(const struct ksl_pair *pair, const struct ksl_trace *trace,
		      struct ksl_error *error);
/* Fails for a pair that was asked for and that the trace cannot supply, and warns of others. */
bool pairs_check(const struct pairs *pairs, const struct request *request,
		 const struct ksl_trace *trace, struct ksl_error *error);

#endif
