/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * A JSON file whose values know where they stand. json-c reads the values, but it keeps neither
 * their places nor a repeated key, so objects and arrays are stepped through here.
 */
#ifndef KSL_DOCUMENT_H
#define KSL_DOCUMENT_H

#include "libcore/base/text.h"

#include <json-c/json.h>

#define KSL_MAX_DOCUMENT_BYTES (1 << 20)
#define KSL_MAX_DOCUMENT_DEPTH 16

struct ksl_document {
	const char *path;
	struct ksl_buffer text;
	json_tokener *tokener;
	KSL_ARRAY(json_object *) values; /* all that were handed out */
	struct ksl_error *error;
};

struct ksl_node {
	const char *key; /* NULL unless it is an object's member */
	json_object *value;
	size_t key_at, at; /* bytes of the file */
};

typedef KSL_ARRAY(struct ksl_node) ksl_node_list;

/* If not, the tokener says why and where. It leaves `text` fit only to be freed. */
bool ksl_json_is_strict(json_tokener *tokener, char *text);
/* Set `path` and `error` first. Release the document even after a failure. */
bool ksl_document_read(struct ksl_document *document, struct ksl_node *root);
/* Adds the members of an object or array to the list, in the file's order. */
bool ksl_document_members(struct ksl_document *document, const struct ksl_node *parent,
			  ksl_node_list *members);
/* The line that holds a byte of the file. */
size_t ksl_document_line(const struct ksl_document *document, size_t at);
/* Sets the error to "PATH, line N: ...". Always false. */
KSL_PRINTF(3)
bool ksl_document_fail(const struct ksl_document *document, size_t at, const char *format, ...);
void ksl_document_release(struct ksl_document *document);

#endif
