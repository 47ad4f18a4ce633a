/* SPDX-License-Identifier: LGPL-2.1-only */

/* The events that Perfetto numbers and does not describe in the file. */
#ifndef KSL_PF_TABLE_H
#define KSL_PF_TABLE_H

#include <stdint.h>

enum {
	KSL_PF_SWITCH = 4,
	KSL_PF_WAKING = 20,
	KSL_PF_SET_PRIORITY = 52,
	KSL_PF_RENAME = 236,
	KSL_PF_GENERIC = 327,
	KSL_PF_INHERIT = 353,
};

/* What a field holds. */
enum ksl_pf_form {
	KSL_PF_UNSIGNED = 'u',
	KSL_PF_SIGNED = 'i',
	KSL_PF_HEX = 'x',
	KSL_PF_TEXT = 's',
	KSL_PF_COMM = 'c',
	KSL_PF_STATE = 't',
	KSL_PF_DEVICE = 'd',
	KSL_PF_POINTER = 'p',  /* an index in place of an address */
	KSL_PF_FUNCTION = 'f', /* the same, of code */
	KSL_PF_LIST = 'l',     /* a repeated number */
};

struct ksl_pf_known_event {
	uint32_t id;
	const char *name; /* "system:name" */
	/*
	 * In the order of their numbers, from 1, each as "FORM:name". "-" is a number that is not
	 * read. With "?" in place of ":", only some kernels have the field.
	 */
	const char *fields;
};

/* NULL if there is none. */
const struct ksl_pf_known_event *ksl_pf_known_event(uint32_t id);

#endif
