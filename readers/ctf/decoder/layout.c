// SPDX-License-Identifier: LGPL-2.1-only

/* Reads only as much of TSDL as tracers use for a packet's header and context. */
#include "readers/ctf/decoder/layout.h"

#include "readers/words.h"

static const char *const field_names[HEAD_FIELDS] = {"magic", "content_size", "packet_size",
						     "cpu_id"};

struct member {
	struct ksl_text name;
	uint64_t size, alignment; /* in bytes */
};

static bool same(struct ksl_text a, struct ksl_text b)
{
	return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static void skip_space(struct ksl_text *text)
{
	do
		ksl_skip_blanks(text);
	while (ksl_starts_with(*text, "/*") && ksl_take_through(text, "*/"));
}

static bool take_token(struct ksl_text *text, const char *token)
{
	skip_space(text);
	return ksl_take_prefix(text, token);
}

/* From "size = 32; align = 8;". Empty if it is not there. */
static struct ksl_text attribute(struct ksl_text attributes, const char *name)
{
	while (attributes.length) {
		struct ksl_text entry = ksl_take_until(&attributes, ';');

		if (take_token(&entry, name) && take_token(&entry, "="))
			return ksl_trim(entry);
	}
	return ksl_text_of("");
}

static bool take_integer(struct ksl_text *text, struct ksl_text *attributes)
{
	struct ksl_text rest = *text;

	if (!take_token(&rest, "integer") || !take_token(&rest, "{"))
		return false;
	*attributes = ksl_take_until(&rest, '}');
	*text = rest;
	return true;
}

static bool find_alias(struct ksl_text metadata, struct ksl_text alias, struct ksl_text *attributes)
{
	while (ksl_take_through(&metadata, "typealias")) {
		if (take_integer(&metadata, attributes) && take_token(&metadata, ":=") &&
		    same(ksl_trim(ksl_take_until(&metadata, ';')), alias))
			return true;
	}
	return false;
}

static bool is_big_endian(struct ksl_text order)
{
	return ksl_text_equals(order, "be") || ksl_text_equals(order, "network");
}

static bool measure(struct ksl_text attributes, bool big_endian, struct member *member)
{
	struct ksl_text size = attribute(attributes, "size"),
			align = attribute(attributes, "align");
	struct ksl_text order = attribute(attributes, "byte_order");
	uint64_t bits, alignment = 8;

	if (!ksl_take_number(&size, 10, &bits) ||
	    (align.length && !ksl_take_number(&align, 10, &alignment)) ||
	    (order.length && !ksl_text_equals(order, "native") &&
	     is_big_endian(order) != big_endian))
		return false;
	member->size = bits / 8;
	member->alignment = KSL_MAX(alignment / 8, 1);
	return bits && bits % 8 == 0 && bits <= 64 && alignment <= 64;
}

/* "unsigned long events_discarded;" or "integer { size = 8; } uuid[16];" */
static bool take_member(struct ksl_text metadata, struct ksl_text *body, bool big_endian,
			struct member *member)
{
	struct ksl_text attributes;
	bool is_inline = take_integer(body, &attributes);
	struct ksl_text subscript = ksl_take_until(body, ';');
	struct ksl_text type = ksl_trim(ksl_take_until(&subscript, '['));
	uint64_t count = 1;

	member->name = type;
	while (type.length && ksl_is_word_char(type.bytes[type.length - 1]))
		type.length--;
	ksl_skip(&member->name, type.length);
	if ((!is_inline && !find_alias(metadata, ksl_trim(type), &attributes)) ||
	    !measure(attributes, big_endian, member) ||
	    (subscript.length && !ksl_take_number(&subscript, 10, &count)))
		return false;
	member->size *= KSL_MIN(count, MAX_PACKET_HEAD);
	return true;
}

/* Moves from ":= struct {" or ":= struct NAME;" to the first member. */
static bool enter_struct(struct ksl_text metadata, struct ksl_text *text)
{
	if (!take_token(text, ":=") || !take_token(text, "struct"))
		return false;
	skip_space(text);

	struct ksl_text name = ksl_take_word(text);

	if (take_token(text, "{"))
		return true;
	for (*text = metadata; name.length && ksl_take_through(text, "struct");) {
		skip_space(text);
		if (same(ksl_take_word(text), name) && take_token(text, "{"))
			return true;
	}
	return false;
}

uint64_t round_up(uint64_t offset, uint64_t alignment)
{
	return (offset + alignment - 1) / alignment * alignment;
}

static bool add_struct(struct ksl_text metadata, struct ksl_text body, struct layout *layout)
{
	struct place places[HEAD_FIELDS] = {0};
	uint64_t size = 0, alignment = 1, stated = 0;

	if (!enter_struct(metadata, &body))
		return false;
	for (struct member member; !take_token(&body, "}"); size += member.size) {
		if (size > MAX_PACKET_HEAD ||
		    !take_member(metadata, &body, layout->big_endian, &member))
			return false;
		alignment = KSL_MAX(alignment, member.alignment);
		size = round_up(size, member.alignment);
		for (size_t i = 0; i < HEAD_FIELDS; i++) {
			if (ksl_text_equals(member.name, field_names[i]) && member.size <= 8)
				places[i] = (struct place){(uint32_t)size, (uint32_t)member.size};
		}
	}
	if (take_token(&body, "align") && take_token(&body, "("))
		ksl_take_number(&body, 10, &stated);

	uint64_t start = round_up(layout->size, KSL_MAX(alignment, stated / 8));

	for (size_t i = 0; i < HEAD_FIELDS; i++) {
		if (places[i].size)
			layout->fields[i] =
				(struct place){places[i].offset + (uint32_t)start, places[i].size};
	}
	layout->size = (uint32_t)(start + size);
	return start + size <= MAX_PACKET_HEAD;
}

static bool find_byte_order(struct ksl_text metadata, bool *big_endian)
{
	while (ksl_take_through(&metadata, "trace")) {
		if (!take_token(&metadata, "{"))
			continue;

		struct ksl_text order = attribute(ksl_take_until(&metadata, '{'), "byte_order");

		*big_endian = is_big_endian(order);
		return order.length > 0;
	}
	return false;
}

bool adopt_layout(struct layout *layout, const struct layout *next)
{
	bool agrees =
		!layout->size || (layout->size == next->size &&
				  memcmp(layout->fields, next->fields, sizeof(next->fields)) == 0);

	*layout = *next;
	return agrees;
}

bool find_layout(struct ksl_text metadata, struct layout *layout)
{
	struct ksl_text rest = metadata;
	struct layout header = {0};

	*layout = header;
	if (!find_byte_order(metadata, &header.big_endian) ||
	    (ksl_take_through(&rest, "packet.header") && !add_struct(metadata, rest, &header)))
		return false;
	for (rest = metadata; ksl_take_through(&rest, "packet.context");) {
		struct layout whole = header;

		if (!add_struct(metadata, rest, &whole) || !adopt_layout(layout, &whole))
			return false;
	}
	return layout->fields[PACKET_BITS].size > 0;
}
