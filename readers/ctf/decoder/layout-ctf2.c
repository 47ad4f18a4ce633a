// SPDX-License-Identifier: LGPL-2.1-only

/* Reads only as much of CTF 2's JSON as tracers use for a packet's header and context. */
#include "readers/ctf/decoder/layout.h"

#include "readers/ctf/decoder/output.h"
#include "readers/words.h"

#include <json.h>

#define MAX_JSON_DEPTH 256

static const char *text_of(json_object *object, const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(object, key));

	return text ? text : "";
}

static uint64_t number_of(json_object *object, const char *key)
{
	return json_object_get_uint64(json_object_object_get(object, key));
}

/* In bytes. */
static uint64_t alignment_of(json_object *class, const char *key)
{
	return KSL_MAX(KSL_MIN(number_of(class, key) / 8, MAX_PACKET_HEAD), 1);
}

static json_object *class_of(json_object *aliases, json_object *owner, const char *key)
{
	json_object *class = json_object_object_get(owner, key);

	return json_object_is_type(class, json_type_string)
		       ? json_object_object_get(aliases, json_object_get_string(class))
		       : class;
}

/* HEAD_FIELDS for any other field. */
static enum head_field role_of(json_object *member, json_object *class)
{
	static const char *const roles[] = {[MAGIC] = "\"packet-magic-number\"",
					    [CONTENT_BITS] = "\"packet-content-length\"",
					    [PACKET_BITS] = "\"packet-total-length\""};

	for (enum head_field field = 0; field < KSL_LENGTH(roles); field++) {
		if (strstr(text_of(class, "roles"), roles[field]))
			return field;
	}
	return strcmp(text_of(member, "name"), "cpu_id") == 0 ? CPU_ID : HEAD_FIELDS;
}

static bool add_member(json_object *member, json_object *class, struct layout *layout)
{
	const char *type = text_of(class, "type");
	bool is_blob = strcmp(type, "static-length-blob") == 0;
	bool big_endian = strcmp(text_of(class, "byte-order"), "big-endian") == 0;
	uint64_t length = number_of(class, "length"), size = is_blob ? length : length / 8;
	uint64_t start = round_up(layout->size, alignment_of(class, "alignment"));
	enum head_field field = role_of(member, class);

	if (size > MAX_PACKET_HEAD || start + size > MAX_PACKET_HEAD ||
	    (!is_blob && (!ksl_starts_with(ksl_text_of(type), "fixed-length-") || length % 8)))
		return false;
	layout->size = (uint32_t)(start + size);
	if (field == HEAD_FIELDS)
		return true;
	for (size_t i = 0; i < HEAD_FIELDS; i++) {
		if (layout->fields[i].size && big_endian != layout->big_endian)
			return false;
	}
	layout->big_endian = big_endian;
	layout->fields[field] = (struct place){(uint32_t)start, (uint32_t)size};
	return size <= sizeof(uint64_t);
}

static bool add_structure(json_object *aliases, json_object *structure, struct layout *layout)
{
	json_object *members = json_object_object_get(structure, "member-classes");
	size_t count = json_object_is_type(members, json_type_array)
			       ? json_object_array_length(members)
			       : 0;
	uint64_t alignment = alignment_of(structure, "minimum-alignment");

	for (size_t i = 0; i < count; i++) {
		json_object *class =
			class_of(aliases, json_object_array_get_idx(members, i), "field-class");

		alignment = KSL_MAX(alignment, alignment_of(class, "alignment"));
	}
	layout->size = (uint32_t)round_up(layout->size, alignment);
	for (size_t i = 0; i < count; i++) {
		json_object *member = json_object_array_get_idx(members, i);

		if (!add_member(member, class_of(aliases, member, "field-class"), layout))
			return false;
	}
	return layout->size <= MAX_PACKET_HEAD;
}

static bool add_fragment(json_object *aliases, json_object *fragment, struct layout *header,
			 struct layout *layout)
{
	const char *type = text_of(fragment, "type");
	struct layout whole = *header;

	if (strcmp(type, "field-class-alias") == 0)
		return json_object_object_add(
			       aliases, text_of(fragment, "name"),
			       json_object_get(class_of(aliases, fragment, "field-class"))) == 0;
	if (strcmp(type, "trace-class") == 0)
		return add_structure(
			aliases, class_of(aliases, fragment, "packet-header-field-class"), header);
	return strcmp(type, "data-stream-class") != 0 ||
	       (add_structure(aliases, class_of(aliases, fragment, "packet-context-field-class"),
			      &whole) &&
		adopt_layout(layout, &whole));
}

bool find_ctf2_layout(struct ksl_text metadata, struct layout *layout)
{
	json_tokener *tokener = json_tokener_new_ex(MAX_JSON_DEPTH);
	json_object *aliases = json_object_new_object();
	struct layout header = {0};
	bool good = true;

	need_memory(tokener && aliases);
	*layout = header;
	while (good && metadata.length) {
		struct ksl_text text = ksl_take_until(&metadata, RECORD_SEPARATOR);

		json_tokener_reset(tokener);

		json_object *fragment =
			json_tokener_parse_ex(tokener, text.bytes, (int)text.length);

		good = add_fragment(aliases, fragment, &header, layout);
		json_object_put(fragment);
	}
	json_object_put(aliases);
	json_tokener_free(tokener);
	return good && layout->fields[PACKET_BITS].size > 0;
}
