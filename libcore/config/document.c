// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/config/document.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r\n"

size_t ksl_document_line(const struct ksl_document *document, size_t at)
{
	const char *text = document->text.items;
	size_t line = 1;

	for (size_t i = 0; i < at; i++)
		line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
	return line;
}

bool ksl_document_fail(const struct ksl_document *document, size_t at, const char *format, ...)
{
	struct ksl_error cause;
	va_list arguments;

	va_start(arguments, format);
	ksl_error_vset(&cause, format, arguments);
	va_end(arguments);

	char *printable = ksl_printable(ksl_text_of(cause.message));

	ksl_error_set(document->error, "%s, line %zu: %s", document->path,
		      ksl_document_line(document, at), printable ? printable : "");
	free(printable);
	return false;
}

static bool read_file(struct ksl_document *document)
{
	struct ksl_buffer *text = &document->text;

	if (!KSL_RESERVE(*text, KSL_MAX_DOCUMENT_BYTES + 2))
		return ksl_no_memory(document->error);

	FILE *file = fopen(document->path, "re");

	text->count = file ? fread(text->items, 1, KSL_MAX_DOCUMENT_BYTES + 1, file) : 0;
	text->items[text->count] = '\0';

	int cause = !file || ferror(file) ? errno : 0;

	if (file)
		fclose(file);
	if (cause)
		return KSL_FAIL(document->error, "cannot read %s: %s", document->path,
				strerror(cause));
	if (strlen(text->items) < text->count)
		return ksl_document_fail(document, strlen(text->items),
					 "this is not UTF-8 text, as a config file must be");
	return text->count <= KSL_MAX_DOCUMENT_BYTES ||
	       KSL_FAIL(document->error, "%s is too large: a config file has at most %d MiB",
			document->path, KSL_MAX_DOCUMENT_BYTES >> 20);
}

static size_t skip_blanks(const struct ksl_document *document, size_t at)
{
	return at + strspn(document->text.items + at, BLANKS);
}

static bool refuse_syntax(const struct ksl_document *document, size_t at)
{
	enum json_tokener_error cause = json_tokener_get_error(document->tokener);
	const char *text = document->text.items;

	if (cause == json_tokener_error_depth)
		return ksl_document_fail(document, at, "a config file nests at most %d deep",
					 KSL_MAX_DOCUMENT_DEPTH);
	if (!text[at]) {
		while (at && strchr(BLANKS, text[at - 1]))
			at--;
		return ksl_document_fail(document, at, "the file ends before its JSON does");
	}
	return ksl_document_fail(document, at, "this is not JSON: %s, at '%.*s'",
				 json_tokener_error_desc(cause),
				 (int)KSL_MIN(strcspn(text + at, "\r\n"), 20), text + at);
}

/* Reads one value, and moves past it and the blanks after it. */
static bool read_value(struct ksl_document *document, size_t *at, json_object **value)
{
	json_tokener_reset(document->tokener);
	json_tokener_set_flags(document->tokener, 0);
	*value = json_tokener_parse_ex(document->tokener, document->text.items + *at,
				       (int)(document->text.count - *at + 1));
	*at = KSL_MIN(*at + json_tokener_get_parse_end(document->tokener), document->text.count);
	if (json_tokener_get_error(document->tokener) != json_tokener_success)
		return refuse_syntax(document, *at);
	*at = skip_blanks(document, *at);
	if (KSL_PUSH(document->values, *value))
		return true;
	json_object_put(*value);
	return ksl_no_memory(document->error);
}

bool ksl_json_is_strict(json_tokener *tokener, char *text)
{
	size_t length = 0;

	/* json-c 0.18 takes every byte beyond ASCII for a control character. */
	for (; text[length]; length++) {
		if ((unsigned char)text[length] > 0x7f)
			text[length] = 'x';
	}
	json_tokener_reset(tokener);
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	json_object_put(json_tokener_parse_ex(tokener, text, (int)length + 1));
	return json_tokener_get_error(tokener) == json_tokener_success;
}

bool ksl_document_read(struct ksl_document *document, struct ksl_node *root)
{
	document->tokener = json_tokener_new_ex(KSL_MAX_DOCUMENT_DEPTH);
	if (!document->tokener)
		return ksl_no_memory(document->error);
	if (!read_file(document))
		return false;

	size_t mark = strlen(BYTE_ORDER_MARK);
	size_t at = skip_blanks(
		document, strncmp(document->text.items, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);

	*root = (struct ksl_node){.at = at};
	if (at == document->text.count)
		return ksl_document_fail(document, 0, "the file is empty");

	char *copy = strdup(document->text.items + at);

	if (!copy)
		return ksl_no_memory(document->error);

	bool is_strict = ksl_json_is_strict(document->tokener, copy);

	free(copy);
	if (!is_strict)
		return refuse_syntax(document,
				     KSL_MIN(at + json_tokener_get_parse_end(document->tokener),
					     document->text.count));
	return read_value(document, &at, &root->value);
}

bool ksl_document_members(struct ksl_document *document, const struct ksl_node *parent,
			  ksl_node_list *members)
{
	const char *text = document->text.items;

	/* The file is known to be JSON, so one sign stands before each key and each value. */
	for (size_t at = parent->at; !strchr("]}", text[at]);) {
		at = skip_blanks(document, at + 1);
		if (strchr("]}", text[at]))
			break;

		struct ksl_node member = {.key_at = at};
		json_object *key;

		if (text[parent->at] == '{') {
			if (!read_value(document, &at, &key))
				return false;
			member.key = json_object_get_string(key);
			if (strlen(member.key) != (size_t)json_object_get_string_len(key))
				return ksl_document_fail(document, member.key_at,
							 "a key cannot hold \\u0000");
			at = skip_blanks(document, at + 1);
		}
		member.at = at;
		if (!read_value(document, &at, &member.value))
			return false;
		if (!KSL_PUSH(*members, member))
			return ksl_no_memory(document->error);
	}
	return true;
}

void ksl_document_release(struct ksl_document *document)
{
	for (size_t i = 0; i < document->values.count; i++)
		json_object_put(document->values.items[i]);
	free(document->values.items);
	if (document->tokener)
		json_tokener_free(document->tokener);
	ksl_buffer_release(&document->text);
}
