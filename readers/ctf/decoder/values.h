/* SPDX-License-Identifier: LGPL-2.1-only */

/* CTF's values as numbers and as text. */
#ifndef KSL_CTF_VALUES_H
#define KSL_CTF_VALUES_H

#include "libcore/base/text.h"

#include <babeltrace2/babeltrace.h>

static inline bool class_is(const bt_field_class *class, bt_field_class_type type)
{
	return bt_field_class_type_is(bt_field_class_get_type(class), type);
}

static inline int64_t integer_value(const bt_field *field, bool is_signed)
{
	return is_signed ? bt_field_integer_signed_get_value(field)
			 : (int64_t)bt_field_integer_unsigned_get_value(field);
}

static inline struct ksl_text string_value(const bt_field *field)
{
	size_t length = bt_field_string_get_length(field);

	/* An empty string may still hold that of an earlier event. */
	return (struct ksl_text){length ? bt_field_string_get_value(field) : "", length};
}

bool is_signed_class(const bt_field_class *class);
bool is_hex_class(const bt_field_class *integer);

/* The name of a variant's selected option. */
const char *option_name(const bt_field_class_variant_option *option);
const char *selected_name(const bt_field *variant);
/* An enumeration's labels, joined by "|". */
void print_labels(const bt_field *field, struct ksl_buffer *text);
/* "1.5", "[{fd=3, events=0x1}]" */
void print_value(const bt_field *field, struct ksl_buffer *text);

#endif
