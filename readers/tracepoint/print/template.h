/* SPDX-License-Identifier: LGPL-2.1-only */

/* An event's print format, ready for use: plain texts, each followed by a value. */
#ifndef KSL_PRINT_TEMPLATE_H
#define KSL_PRINT_TEMPLATE_H

#include "libcore/event/value-names.h"
#include "readers/tracepoint/print-format.h"
#include "readers/tracepoint/print/expression.h"
#include "readers/tracepoint/tracepoints.h"

#include <stdatomic.h>

struct ksl_template_part {
	struct ksl_text plain;
	struct ksl_conversion conversion;
	/* The arguments that the conversion takes. Each may be NULL. */
	const struct ksl_expression *width, *precision, *value;
};

struct ksl_template {
	const struct ksl_tracepoints *points;
	bool is_usable;
	const char *warning; /* if kslatency-formats could not be run for it */
	struct ksl_buffer terms;
	struct ksl_expression format;
	KSL_ARRAY(struct ksl_template_part) parts;
	struct ksl_value_names *names; /* a list */
};

/* What a type keeps as its reader_data. */
struct ksl_format_text {
	const struct ksl_tracepoints *points;
	_Atomic(struct ksl_template *) template; /* NULL until it is needed */
	bool is_for_printing;			 /* else only for the names of values */
	size_t length;
	char bytes[];
};

/* Parses the type's format on first use, from any thread. NULL if it has none that can be used. */
const struct ksl_template *ksl_template_of(const struct ksl_event_type *type);

/* printer.c */
struct ksl_printer {
	struct ksl_evaluation evaluation;
	const struct ksl_tracepoints *points;
	struct ksl_buffer *out;
	bool lacks_name; /* a __print_symbolic() had no entry for its value */
};

/* Adds the part's value to `out`, not yet printable. */
void ksl_print_value(struct ksl_printer *printer, const struct ksl_template_part *part);

/* names.c: fills in `names`. False when memory runs out. */
bool ksl_template_find_names(struct ksl_template *template);
void ksl_template_free_names(struct ksl_template *template);

#endif
