/* SPDX-License-Identifier: LGPL-2.1-only */

/* The kernel's names for the values of a field, such as RCU for a softirq's vec of 9. */
#ifndef KSL_VALUE_NAMES_H
#define KSL_VALUE_NAMES_H

#include "libcore/base/text.h"
#include "libcore/event/type.h"

#define KSL_SOFTIRQS 10

extern const char *const ksl_softirq_names[KSL_SOFTIRQS];

struct ksl_value_names {
	const char *field; /* a number */
	const char *label; /* the word that the kernel prints before the name, or "" */
	/* A value's name is one of these, or several of them for flags. */
	const char *const *all;
	size_t count;
	/* Adds the name of the field's value. If that has none, it adds nothing and is false. */
	bool (*write)(const struct ksl_value_names *names, const struct ksl_event *event,
		      int64_t value, struct ksl_buffer *out);
	struct ksl_value_names *next; /* of the same type */
};

/* These two give NULL if there are none. The trace owns the names. */
const struct ksl_value_names *ksl_value_names_of(const struct ksl_event_type *type,
						 const struct ksl_field *field);
const struct ksl_value_names *ksl_value_names_labelled(const struct ksl_event_type *type,
						       const char *label);
/* Whether some value could have this name. */
bool ksl_value_names_include(const struct ksl_value_names *names, const char *name);

#endif
