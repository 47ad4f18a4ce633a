/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Writes a JSON document as it is made, so that its size costs no memory. The outer objects and
 * arrays are opened and closed here; each of their members takes a line of its own.
 * A `key` is NULL within an array.
 */
#ifndef KSL_JSON_H
#define KSL_JSON_H

#include "libcore/report/value.h"

#include <json-c/json_object.h>

struct ksl_json {
	FILE *stream;
	int depth;
	int line_depth;	  /* of the open object that takes a single line, or 0 */
	bool has_members; /* the innermost open object or array */
	bool failed;	  /* memory ran out */
};

/* Opens a document without members. */
struct ksl_json ksl_json_begin_empty(FILE *stream);
/* Opens it with the members that all have: "schema" and "trace". */
struct ksl_json ksl_json_begin(FILE *stream, const struct ksl_analysis *analysis);
/* Closes it. False if memory ran out on the way. */
bool ksl_json_end(struct ksl_json *json);

void ksl_json_open_object(struct ksl_json *json, const char *key);
/* Opens an object that takes a single line, with all that it holds. */
void ksl_json_open_line(struct ksl_json *json, const char *key);
void ksl_json_close_object(struct ksl_json *json);
void ksl_json_open_array(struct ksl_json *json, const char *key);
void ksl_json_close_array(struct ksl_json *json);

/* These take over `value`, and read NULL as a failure to make it. */
void ksl_json_write(struct ksl_json *json, const char *key, json_object *value);
void ksl_json_add(struct ksl_json *json, json_object *parent, const char *key, json_object *value);

/* A new string, from bytes that may be anything. */
json_object *ksl_json_printable(struct ksl_text text);
void ksl_json_write_object(struct ksl_json *json, const char *key, const struct ksl_values *values);
/* Writes the values as members of the open object. */
void ksl_json_write_members(struct ksl_json *json, const struct ksl_values *values);
json_object *ksl_json_strings(struct ksl_json *json, const char *const *strings, size_t count);

void ksl_json_write_trace(struct ksl_json *json, const char *key,
			  const struct ksl_analysis *analysis);
/* Writes the member "selection". */
void ksl_json_write_selection(struct ksl_json *json, const struct ksl_selection *selection,
			      enum ksl_unit unit);

#endif
