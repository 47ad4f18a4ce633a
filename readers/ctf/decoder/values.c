// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/values.h"

#include <float.h>
#include <stdlib.h>

bool is_signed_class(const bt_field_class *class)
{
	return class_is(class, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER);
}

bool is_hex_class(const bt_field_class *integer)
{
	return bt_field_class_integer_get_preferred_display_base(integer) ==
	       BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL;
}

const char *option_name(const bt_field_class_variant_option *option)
{
	const char *name = bt_field_class_variant_option_get_name(option);

	return name ? name : "unnamed";
}

const char *selected_name(const bt_field *variant)
{
	return option_name(bt_field_variant_borrow_selected_option_class_const(variant));
}

void print_labels(const bt_field *field, struct ksl_buffer *text)
{
	bt_field_class_enumeration_mapping_label_array labels = NULL;
	uint64_t count = 0;

	if (is_signed_class(bt_field_borrow_class_const(field)))
		bt_field_enumeration_signed_get_mapping_labels(field, &labels, &count);
	else
		bt_field_enumeration_unsigned_get_mapping_labels(field, &labels, &count);
	for (uint64_t i = 0; i < count; i++)
		ksl_buffer_printf(text, "%s%s", i ? "|" : "", labels[i]);
}

static void print_integer(const bt_field *field, const bt_field_class *class,
			  struct ksl_buffer *text)
{
	int64_t value = integer_value(field, is_signed_class(class));

	if (is_hex_class(class))
		ksl_buffer_add_hex(text, (uint64_t)value);
	else if (is_signed_class(class))
		ksl_buffer_add_signed(text, value);
	else
		ksl_buffer_add_unsigned(text, (uint64_t)value);
}

/* With no more digits than tell it from its neighbours. */
static void print_real(const bt_field *field, bool single, struct ksl_buffer *text)
{
	double value = single ? bt_field_real_single_precision_get_value(field)
			      : bt_field_real_double_precision_get_value(field);
	char digits[64];

	for (int precision = single ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG;
	     precision++) {
		snprintf(digits, sizeof(digits), "%.*g", precision, value);
		if ((single ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
			break;
	}
	ksl_buffer_add_string(text, digits);
}

static void print_structure(const bt_field *field, const bt_field_class *class,
			    struct ksl_buffer *text)
{
	ksl_buffer_add_string(text, "{");
	for (uint64_t i = 0; i < bt_field_class_structure_get_member_count(class); i++) {
		ksl_buffer_printf(
			text, "%s%s=", i ? ", " : "",
			bt_field_class_structure_member_get_name(
				bt_field_class_structure_borrow_member_by_index_const(class, i)));
		print_value(bt_field_structure_borrow_member_field_by_index_const(field, i), text);
	}
	ksl_buffer_add_string(text, "}");
}

static void print_array(const bt_field *field, struct ksl_buffer *text)
{
	ksl_buffer_add_string(text, "[");
	for (uint64_t i = 0; i < bt_field_array_get_length(field); i++) {
		ksl_buffer_add_string(text, i ? ", " : "");
		print_value(bt_field_array_borrow_element_field_by_index_const(field, i), text);
	}
	ksl_buffer_add_string(text, "]");
}

static void print_kind_of_ctf2(const bt_field *field, const bt_field_class *class,
			       struct ksl_buffer *text)
{
	if (class_is(class, BT_FIELD_CLASS_TYPE_BOOL))
		ksl_buffer_add_string(text, bt_field_bool_get_value(field) ? "true" : "false");
	else if (class_is(class, BT_FIELD_CLASS_TYPE_BIT_ARRAY))
		ksl_buffer_add_hex(text, bt_field_bit_array_get_value_as_integer(field));
	else if (class_is(class, BT_FIELD_CLASS_TYPE_OPTION) &&
		 bt_field_option_borrow_field_const(field))
		print_value(bt_field_option_borrow_field_const(field), text);
#if READS_CTF2
	else if (class_is(class, BT_FIELD_CLASS_TYPE_BLOB)) {
		for (uint64_t i = 0; i < bt_field_blob_get_length(field); i++)
			ksl_buffer_printf(text, "%02x", bt_field_blob_get_data_const(field)[i]);
	}
#endif
}

void print_value(const bt_field *field, struct ksl_buffer *text)
{
	const bt_field_class *class = bt_field_borrow_class_const(field);

	if (class_is(class, BT_FIELD_CLASS_TYPE_INTEGER)) {
		print_integer(field, class, text);
	} else if (class_is(class, BT_FIELD_CLASS_TYPE_REAL)) {
		print_real(field, class_is(class, BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL), text);
	} else if (class_is(class, BT_FIELD_CLASS_TYPE_STRING)) {
		ksl_buffer_printf(text, "\"%s\"", string_value(field).bytes);
	} else if (class_is(class, BT_FIELD_CLASS_TYPE_STRUCTURE)) {
		print_structure(field, class, text);
	} else if (class_is(class, BT_FIELD_CLASS_TYPE_ARRAY)) {
		print_array(field, text);
	} else if (class_is(class, BT_FIELD_CLASS_TYPE_VARIANT)) {
		ksl_buffer_printf(text, "{%s=", selected_name(field));
		print_value(bt_field_variant_borrow_selected_option_field_const(field), text);
		ksl_buffer_add_string(text, "}");
	} else {
		print_kind_of_ctf2(field, class, text);
	}
}
