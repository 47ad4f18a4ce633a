/* SPDX-License-Identifier: LGPL-2.1-only */

/* A table for people to read, aligned by how wide its text is on a terminal. */
#ifndef KSL_COLUMNS_H
#define KSL_COLUMNS_H

#include "libcore/base/text.h"

#define KSL_MAX_COLUMNS 16

enum ksl_alignment { KSL_ALIGN_LEFT, KSL_ALIGN_RIGHT };

/* A zeroed one is empty. Add the columns, then the cells row by row. */
struct ksl_columns {
	size_t count;
	struct {
		const char *title;
		enum ksl_alignment alignment;
	} items[KSL_MAX_COLUMNS];
	struct ksl_buffer cells; /* each with its terminator */
};

/* A column whose cells are all empty is left out. So is the line of titles, if they are empty. */
void ksl_columns_add(struct ksl_columns *columns, const char *title, enum ksl_alignment alignment);
void ksl_columns_cell(struct ksl_columns *columns, const char *text);
/* Writes the table, indented, and releases it. False if memory ran out on the way. */
bool ksl_columns_write(struct ksl_columns *columns, FILE *stream);

/* Reads the row that starts at `*offset`, and moves that on. False after the last. */
bool ksl_columns_next_row(const struct ksl_columns *columns, size_t *offset, const char **row);

/* A width of 0 means that the column is left out. */
typedef void ksl_columns_writer(const struct ksl_columns *columns, const size_t *widths,
				void *context);

/*
 * The tables that this thread writes to `stream` go to `write` instead, so that a page has the
 * columns of the text. A NULL stream undoes it.
 */
void ksl_columns_divert(const FILE *stream, ksl_columns_writer *write, void *context);

/* The line below a table that --top cut. Nothing for a count of 0. */
void ksl_write_left_out(FILE *stream, size_t count, const char *noun);
/* " 2 (no start seen), 1 (no end seen)" and the line's end. Nothing for a count of 0. */
void ksl_write_drops(FILE *stream, const struct ksl_drop *drops, size_t count);

/* The terminal cells that printable UTF-8 takes, whatever the program's locale is. */
size_t ksl_display_width(const char *text);

#endif
