/* SPDX-License-Identifier: LGPL-2.1-only */

/* The one table of options, from which both the parser and the help are made. */
#ifndef KSL_CLI_OPTIONS_H
#define KSL_CLI_OPTIONS_H

#include "cli/command.h"

struct option_spec {
	const char *name;
	const char *value; /* what the help calls it; NULL for a switch */
	char letter;	   /* 0 if it has none */
	enum option_group group;
	const char *help;
	bool (*apply)(struct request *request, const char *value, struct ksl_error *error);
};

extern const struct option_spec option_specs[];
extern const size_t option_spec_count;

/* `command` may be NULL, and argv[0] is skipped. Release the request even after a failure. */
bool request_parse(struct request *request, const struct command *command, int argc, char **argv,
		   struct ksl_error *error);
void request_release(struct request *request);
/* Whether --metric leaves this one in. */
bool request_wants(const struct request *request, const char *metric);
/* Of --from and --to. An end that was not given is open. */
bool request_range(const struct request *request, enum ksl_unit unit, struct ksl_range *range,
		   struct ksl_error *error);
/* The metric whose samples are meant if there is no --metric. */
void request_default_metric(const struct request *request, char *name, size_t size);

/* Whether `word` names a format, in either case. */
bool format_from_suffix(const char *suffix, enum ksl_format *format);

#endif
