// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/type.h"

#include "libcore/base/text.h"

#include <fnmatch.h>
#include <stdlib.h>

bool ksl_type_add_field(struct ksl_event_type *type, const struct ksl_field *field)
{
	uint64_t end = (uint64_t)field->offset + (field->place == KSL_PLACE_TAIL ? 0 : field->size);
	struct ksl_field copy = *field;

	if (!KSL_RESERVE(type->fields, type->fields.count + 1))
		return false;
	copy.name = ksl_printable(ksl_text_of(field->name));
	if (!copy.name)
		return false;
	type->fields.items[type->fields.count++] = copy;
	type->fixed_size = (uint32_t)KSL_MIN(KSL_MAX(type->fixed_size, end), UINT32_MAX);
	return true;
}

bool ksl_type_is(const struct ksl_event_type *type, const char *name)
{
	const char *colon = strchr(name, ':');

	if (strcmp(type->name, name) == 0)
		return true;
	/* Text traces name no systems, so there the event's own name has to do. */
	return colon && strcmp(type->name, colon + 1) == 0 &&
	       (!type->system[0] ||
		ksl_text_equals((struct ksl_text){name, (size_t)(colon - name)}, type->system));
}

size_t ksl_type_index(const struct ksl_event_type *type)
{
	return type->index;
}

const char *ksl_type_system(const struct ksl_event_type *type)
{
	return type->system;
}

const char *ksl_type_name(const struct ksl_event_type *type)
{
	return type->name;
}

size_t ksl_type_field_count(const struct ksl_event_type *type)
{
	return type->fields.count;
}

const struct ksl_field *ksl_type_field(const struct ksl_event_type *type, size_t index)
{
	return &type->fields.items[index];
}

const struct ksl_field *ksl_type_find_field(const struct ksl_event_type *type, const char *name)
{
	for (size_t i = 0; i < type->fields.count; i++) {
		if (strcmp(type->fields.items[i].name, name) == 0)
			return &type->fields.items[i];
	}
	return NULL;
}

const char *ksl_field_name(const struct ksl_field *field)
{
	return field->name;
}

enum ksl_field_kind ksl_field_kind(const struct ksl_field *field)
{
	return field->kind;
}

int64_t ksl_event_number(const struct ksl_event *event, const struct ksl_field *field)
{
	return ksl_number(event, field);
}

struct ksl_text ksl_event_text(const struct ksl_event *event, const struct ksl_field *field)
{
	struct ksl_text text = ksl_event_bytes(event, field);

	text.length = strnlen(text.bytes, text.length);
	return text;
}

size_t ksl_event_array_length(const struct ksl_event *event, const struct ksl_field *field)
{
	return field->element_size ? ksl_event_bytes(event, field).length / field->element_size : 0;
}

int64_t ksl_event_array_at(const struct ksl_event *event, const struct ksl_field *field,
			   size_t index)
{
	if (index >= ksl_event_array_length(event, field))
		return 0;
	return ksl_load(ksl_event_bytes(event, field).bytes + index * field->element_size,
			field->element_size, field->is_signed, field->swap);
}

static bool matches_glob(const struct ksl_event_type *type, char *glob)
{
	char *colon = strchr(glob, ':');

	if (!colon)
		return fnmatch(glob, type->name, 0) == 0;
	*colon = '\0';
	return strcmp(glob, type->system) == 0 && fnmatch(colon + 1, type->name, 0) == 0;
}

bool ksl_type_matches(const struct ksl_event_type *type, const char *events)
{
	while (*events) {
		int length = (int)strcspn(events, " ");
		char glob[64];

		snprintf(glob, sizeof(glob), "%.*s", length, events);
		if (matches_glob(type, glob))
			return true;
		events += length + (events[length] == ' ');
	}
	return false;
}
