/* SPDX-License-Identifier: LGPL-2.1-only */

/* Reads the words and signs of a pair's text. Each call first skips blanks. */
#ifndef KSL_SCANNER_H
#define KSL_SCANNER_H

#include "libcore/metrics/pair/pair.h"

struct ksl_scanner {
	struct ksl_pair *pair; /* it has the text, and keeps the words */
	size_t at;
	struct ksl_error *error;
};

/* Returns where the next word or sign begins. */
size_t ksl_scan_blanks(struct ksl_scanner *scanner);

/* These move on, and are true, if that comes next. */
bool ksl_scan_sign(struct ksl_scanner *scanner, const char *sign);
bool ksl_scan_arrow(struct ksl_scanner *scanner);
bool ksl_scan_keyword(struct ksl_scanner *scanner, const char *keyword);
/* This one does not move on. */
bool ksl_scan_sees_quote(struct ksl_scanner *scanner);

/* The others set the error when they are false. `what` is for "expected ...". */
bool ksl_scan_expected(struct ksl_scanner *scanner, const char *what);
/* Letters, digits, underscores and any of `others`. */
bool ksl_scan_word(struct ksl_scanner *scanner, const char *others, const char *what,
		   struct ksl_word *word);
bool ksl_scan_field(struct ksl_scanner *scanner, struct ksl_field_name *field);
/* The quoted pattern that may follow a field. */
bool ksl_scan_pattern(struct ksl_scanner *scanner, struct ksl_field_name *field);
/* Quoted or bare. A list in brackets may have blanks. */
bool ksl_scan_value(struct ksl_scanner *scanner, bool may_be_list, struct ksl_word *value);
/* Copies what was read since `from`, without the blanks at its end. */
bool ksl_scan_copy(struct ksl_scanner *scanner, size_t from, const char **copy);

bool ksl_scan_filter(struct ksl_scanner *scanner, struct ksl_side *side);

#endif
