/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Parsed print formats, as the program kslatency-formats hands them over. Its standard input is a
 * file that holds events' formats, each after its length as a uint32_t. It appends KSL_TERMS_MARK,
 * and then for each format a length and a tree of terms. The length is 0 if the format cannot be
 * used. Each term is a head, the bytes of its text, and then its operands.
 */
#ifndef KSL_PRINT_TERMS_H
#define KSL_PRINT_TERMS_H

#include <stdint.h>

#define KSL_MAX_FORMAT_SIZE (256 * 1024)
#define KSL_TERMS_MARK "terms 1\n" /* shows that the program has started */

enum ksl_term_kind {
	KSL_TERM_FORMAT,      /* the root: its text is for printf, and its operands the arguments */
	KSL_TERM_NUMBER,      /* a constant */
	KSL_TERM_STRING,      /* a constant */
	KSL_TERM_FIELD,	      /* its text is the field's name */
	KSL_TERM_ENTRY,	      /* of a table: its text is the name of its number */
	KSL_TERM_SYMBOLIC,    /* a value, and entries */
	KSL_TERM_FLAGS,	      /* the same. Its text goes between the names */
	KSL_TERM_HEX,	      /* an array, and a count of bytes. Its text goes between them */
	KSL_TERM_ARRAY,	      /* an array, a count of elements, and their size */
	KSL_TERM_BITMASK,     /* an array */
	KSL_TERM_ARRAY_SIZE,  /* an array */
	KSL_TERM_ARRAY_INDEX, /* an array, and an index */
	KSL_TERM_CAST,	      /* to `size` and `is_signed` */
	KSL_TERM_CONDITIONAL, /* ?: */
	KSL_TERM_NEGATIVE,    /* unary - */
	KSL_TERM_COMPLEMENT,  /* ~ */
	KSL_TERM_LOGICAL_NOT, /* ! */
	KSL_TERM_PRODUCT,     /* From here on, C's operators with two operands. */
	KSL_TERM_QUOTIENT,
	KSL_TERM_REMAINDER,
	KSL_TERM_SUM,
	KSL_TERM_DIFFERENCE,
	KSL_TERM_BITWISE_AND,
	KSL_TERM_BITWISE_XOR,
	KSL_TERM_BITWISE_OR,
	KSL_TERM_SHIFT_LEFT,
	KSL_TERM_SHIFT_RIGHT,
	KSL_TERM_LESS,
	KSL_TERM_GREATER,
	KSL_TERM_AT_MOST,
	KSL_TERM_AT_LEAST,
	KSL_TERM_EQUAL,
	KSL_TERM_UNEQUAL,
	KSL_TERM_LOGICAL_AND,
	KSL_TERM_LOGICAL_OR,
	KSL_TERM_KINDS,
};

struct ksl_term_head {
	uint64_t number;
	uint32_t text_length, operand_count;
	uint32_t kind;
	uint16_t size, is_signed; /* of a number or a cast */
};

#endif
