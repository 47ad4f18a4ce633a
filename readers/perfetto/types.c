// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perfetto/types.h"

#include "libcore/event/describe.h"
#include "libcore/event/record.h"

#include <fnmatch.h>
#include <stdlib.h>

#define MAX_NAME 128

enum { GENERIC_NAME = 1, GENERIC_FIELD = 2 };
enum { VALUE_NAME = 1, VALUE_TEXT = 3, VALUE_SIGNED = 4, VALUE_UNSIGNED = 5 };
enum { DESCRIPTOR_ID = 1, DESCRIPTOR_MESSAGE = 2, DESCRIPTOR_SYSTEM = 3 };
enum { MESSAGE_NAME = 1, MESSAGE_FIELD = 2 };
enum { DESCRIBED_NAME = 1, DESCRIBED_ID = 3, DESCRIBED_TYPE = 5 };
enum { TYPE_INT64 = 3, TYPE_INT32 = 5, TYPE_STRING = 9, TYPE_BYTES = 12 };

/* ---- Fields ---- */

static struct ksl_field field_of(enum ksl_pf_form form)
{
	switch (form) {
	case KSL_PF_SIGNED:
		return (struct ksl_field){.is_signed = true};
	case KSL_PF_HEX:
		return (struct ksl_field){.display = KSL_SHOW_HEX};
	case KSL_PF_POINTER:
		return (struct ksl_field){.display = KSL_SHOW_HEX, .expires = true};
	case KSL_PF_TEXT:
		return (struct ksl_field){.kind = KSL_FIELD_TEXT, .place = KSL_PLACE_WIDE_LOC};
	case KSL_PF_COMM:
		return (struct ksl_field){.kind = KSL_FIELD_TEXT};
	case KSL_PF_STATE:
		return (struct ksl_field){.display = KSL_SHOW_TASK_STATE};
	case KSL_PF_DEVICE:
		return (struct ksl_field){.display = KSL_SHOW_DEVICE};
	case KSL_PF_FUNCTION:
		return (struct ksl_field){.display = KSL_SHOW_SYMBOL};
	case KSL_PF_LIST:
		return (struct ksl_field){.kind = KSL_FIELD_ARRAY,
					  .place = KSL_PLACE_WIDE_LOC,
					  .element_size = sizeof(int64_t),
					  .display = KSL_SHOW_HEX};
	default:
		return (struct ksl_field){0};
	}
}

/* The file does not say which of a generic event's numbers were a dev_t or a void *. */
static enum ksl_pf_form guess_form(const char *name)
{
	static const struct {
		const char *glob;
		enum ksl_pf_form form;
	} guesses[] = {
		{"?(*_)dev", KSL_PF_DEVICE},
		{"@(function|func|caller|call_site|callsite|location|fun)", KSL_PF_FUNCTION},
		{"@(lock_addr|lockdep_addr|skbaddr|skaddr|ptr|work|hrtimer|timer|csd|rhp|req|ctx)",
		 KSL_PF_POINTER},
	};

	for (size_t i = 0; i < KSL_LENGTH(guesses); i++) {
		if (fnmatch(guesses[i].glob, name, FNM_EXTMATCH) == 0)
			return guesses[i].form;
	}
	return KSL_PF_UNSIGNED;
}

static bool has_slot(const struct ksl_pf_type *type, size_t id)
{
	return id < type->slots.count && type->slots.items[id].form;
}

/* Fields past the limit are not read. */
static bool add_field(struct ksl_pf_types *types, struct ksl_pf_type *type, size_t id,
		      struct ksl_text name, enum ksl_pf_form form)
{
	char terminated[MAX_NAME];

	if (id >= KSL_PF_MAX_FIELDS || has_slot(type, id))
		return true;
	snprintf(terminated, sizeof(terminated), "%.*s", (int)KSL_MIN(name.length, MAX_NAME),
		 name.bytes);
	if (form == KSL_PF_UNSIGNED && !type->known)
		form = guess_form(terminated);

	struct ksl_field field = field_of(form);

	field.name = terminated;
	field.offset = type->type->fixed_size;
	field.size = form == KSL_PF_COMM ? sizeof(struct ksl_pf_comm) : sizeof(int64_t);
	if (!KSL_COVER(type->slots, id) || !ksl_type_add_field(type->type, &field))
		return false;
	type->slots.items[id] = (struct ksl_pf_slot){(uint8_t)form, field.offset};
	types->has_functions |= form == KSL_PF_FUNCTION;
	return true;
}

static bool add_known_fields(struct ksl_pf_types *types, struct ksl_pf_type *type,
			     struct ksl_text message)
{
	struct ksl_text list = ksl_text_of(type->known->fields);

	for (uint32_t id = 1; list.length; id++) {
		struct ksl_text name = ksl_take_until(&list, ' '), form = ksl_take(&name, 2);

		if (!name.length || has_slot(type, id) ||
		    (form.bytes[1] == '?' && !ksl_find_field(message, id).id))
			continue;
		if (!add_field(types, type, id, name, (enum ksl_pf_form)form.bytes[0]))
			return false;
	}
	return true;
}

static bool add_numbered_fields(struct ksl_pf_types *types, struct ksl_pf_type *type,
				struct ksl_text message)
{
	for (struct ksl_wire_field field; ksl_take_field(&message, &field);) {
		struct ksl_label name;

		if (has_slot(type, field.id))
			continue;
		snprintf(name.text, sizeof(name.text), "field%u", field.id);
		if (!add_field(types, type, field.id, ksl_text_of(name.text),
			       field.is_bytes ? KSL_PF_TEXT : KSL_PF_SIGNED))
			return false;
	}
	return true;
}

/* Takes the next field of an event in the old generic form. */
static bool take_named_value(struct ksl_text *message, struct ksl_text *name,
			     struct ksl_wire_field *value)
{
	for (struct ksl_wire_field field; ksl_take_field(message, &field);) {
		*name = ksl_find_field(field.bytes, VALUE_NAME).bytes;
		while (field.id == GENERIC_FIELD && ksl_take_field(&field.bytes, value)) {
			if (value->id >= VALUE_TEXT && value->id <= VALUE_UNSIGNED)
				return true;
		}
	}
	return false;
}

static bool add_named_fields(struct ksl_pf_types *types, struct ksl_pf_type *type,
			     struct ksl_text message)
{
	static const enum ksl_pf_form forms[] = {KSL_PF_TEXT, KSL_PF_SIGNED, KSL_PF_UNSIGNED};
	struct ksl_wire_field value;
	struct ksl_text name;

	while (type->field_names.count < KSL_PF_MAX_FIELDS &&
	       take_named_value(&message, &name, &value)) {
		uint32_t id = ksl_map_add(&type->field_names, name.bytes, name.length);

		if (id == KSL_MAP_NONE ||
		    !add_field(types, type, id, name, forms[value.id - VALUE_TEXT]))
			return false;
	}
	return true;
}

/* ---- Types ---- */

static struct ksl_pf_type *find_in(const struct ksl_map *map, const void *key, size_t length)
{
	struct ksl_pf_type **found = ksl_map_get(map, key, length);

	return found ? *found : NULL;
}

static struct ksl_pf_type *find_by_id(const struct ksl_pf_types *types, uint32_t id)
{
	return id < KSL_PF_SMALL_IDS ? types->by_small_id[id]
				     : find_in(&types->by_id, &id, sizeof(id));
}

static struct ksl_pf_type *find_type(const struct ksl_pf_types *types,
				     const struct ksl_pf_plain_event *event)
{
	if (event->type_id != KSL_PF_GENERIC)
		return find_by_id(types, event->type_id);

	struct ksl_text name = ksl_find_field(event->message, GENERIC_NAME).bytes;

	return find_in(&types->by_name, name.bytes, name.length);
}

const struct ksl_pf_type *ksl_pf_type_of(const struct ksl_pf_types *types,
					 const struct ksl_pf_plain_event *event)
{
	return find_type(types, event);
}

static struct ksl_pf_type *add_type(struct ksl_pf_types *types, uint32_t id, struct ksl_text system,
				    struct ksl_text name)
{
	struct ksl_text short_name = {name.bytes, KSL_MIN(name.length, MAX_NAME)};
	struct ksl_event_type *base =
		ksl_trace_add_type(types->trace, ksl_take(&system, MAX_NAME), short_name);
	struct ksl_pf_type *type = base ? calloc(1, sizeof(*type)) : NULL, **home;

	if (!type || !KSL_PUSH(types->all, type)) {
		free(type);
		return NULL;
	}
	type->type = base;
	types->by_id.value_size = types->by_name.value_size = sizeof(struct ksl_pf_type *);
	if (id == KSL_PF_GENERIC)
		home = ksl_map_put(&types->by_name, name.bytes, name.length);
	else if (id < KSL_PF_SMALL_IDS)
		home = &types->by_small_id[id];
	else
		home = ksl_map_put(&types->by_id, &id, sizeof(id));
	return home ? *home = type : NULL;
}

static struct ksl_pf_type *add_type_of(struct ksl_pf_types *types,
				       const struct ksl_pf_plain_event *event)
{
	const struct ksl_pf_known_event *known = ksl_pf_known_event(event->type_id);
	struct ksl_label numbered;

	if (event->type_id == KSL_PF_GENERIC)
		return add_type(types, event->type_id, ksl_text_of(""),
				ksl_find_field(event->message, GENERIC_NAME).bytes);
	snprintf(numbered.text, sizeof(numbered.text), "perfetto:event_%u", event->type_id);

	struct ksl_text name = ksl_text_of(known ? known->name : numbered.text);
	struct ksl_text system = ksl_take_until(&name, ':');
	struct ksl_pf_type *type = add_type(types, event->type_id, system, name);

	if (type)
		type->known = known;
	return type;
}

static enum ksl_pf_form described_form(uint64_t type)
{
	if (type == TYPE_STRING || type == TYPE_BYTES)
		return KSL_PF_TEXT;
	return type == TYPE_INT64 || type == TYPE_INT32 ? KSL_PF_SIGNED : KSL_PF_UNSIGNED;
}

static bool learn_descriptor(struct ksl_pf_types *types, struct ksl_text descriptor)
{
	uint32_t id = (uint32_t)ksl_find_field(descriptor, DESCRIPTOR_ID).number;
	struct ksl_text message = ksl_find_field(descriptor, DESCRIPTOR_MESSAGE).bytes;

	if (id < KSL_PF_SMALL_IDS || find_by_id(types, id))
		return true;

	struct ksl_pf_type *type =
		add_type(types, id, ksl_find_field(descriptor, DESCRIPTOR_SYSTEM).bytes,
			 ksl_find_field(message, MESSAGE_NAME).bytes);

	if (!type)
		return false;
	type->is_described = true;
	for (struct ksl_wire_field field; ksl_take_field(&message, &field);) {
		if (field.id == MESSAGE_FIELD &&
		    !add_field(types, type,
			       (uint32_t)ksl_find_field(field.bytes, DESCRIBED_ID).number,
			       ksl_find_field(field.bytes, DESCRIBED_NAME).bytes,
			       described_form(ksl_find_field(field.bytes, DESCRIBED_TYPE).number)))
			return false;
	}
	return true;
}

/* An empty text is left out of an event, so the first of a type may not show all its fields. */
static bool learn_event(struct ksl_pf_types *types, const struct ksl_pf_plain_event *event)
{
	struct ksl_pf_type *type = find_type(types, event);

	if (!type && !(type = add_type_of(types, event)))
		return false;
	if (type->is_described || type->learned_in == types->bundles)
		return true;
	type->learned_in = types->bundles;
	if (event->type_id == KSL_PF_GENERIC)
		return add_named_fields(types, type, event->message);
	return type->known ? add_known_fields(types, type, event->message)
			   : add_numbered_fields(types, type, event->message);
}

bool ksl_pf_types_learn(struct ksl_pf_types *types, const struct ksl_pf_bundle *bundle)
{
	static const struct ksl_pf_plain_event compact_switch = {.type_id = KSL_PF_SWITCH};
	/* Its message has a target_cpu, as every compact one does. */
	static const struct ksl_pf_plain_event compact_waking = {.type_id = KSL_PF_WAKING,
								 .message = {"\x28\x01", 2}};
	bool learned = true;

	types->bundles++;
	for (size_t i = 0; i < bundle->descriptors.count; i++)
		learned &= learn_descriptor(types, bundle->descriptors.items[i]);
	if (bundle->columns[KSL_PF_SWITCH_TIME].length)
		learned &= learn_event(types, &compact_switch);
	if (bundle->columns[KSL_PF_WAKING_TIME].length)
		learned &= learn_event(types, &compact_waking);
	for (size_t i = 0; learned && i < bundle->events.count; i++)
		learned = learn_event(types, &bundle->events.items[i]);
	return learned;
}

void ksl_pf_types_release(struct ksl_pf_types *types)
{
	for (size_t i = 0; i < types->all.count; i++) {
		free(types->all.items[i]->slots.items);
		ksl_map_release(&types->all.items[i]->field_names);
		free(types->all.items[i]);
	}
	free(types->all.items);
	ksl_map_release(&types->by_id);
	ksl_map_release(&types->by_name);
}

/* ---- Records ---- */

/* From the C library's makedev() to the kernel's own encoding. */
static uint64_t kernel_device(uint64_t device)
{
	uint64_t major = device >> 8 & 0xfff, minor = (device & 0xff) | (device >> 12 & 0xfff00);

	return major << KSL_DEVICE_MINOR_BITS | minor;
}

static inline void set_field(const struct ksl_pf_type *type, uint32_t id,
			     const struct ksl_wire_field *value,
			     const struct ksl_pf_addresses *addresses, struct ksl_buffer *record)
{
	if (!has_slot(type, id))
		return;

	struct ksl_pf_slot slot = type->slots.items[id];
	size_t place = slot.offset / sizeof(int64_t);
	uint64_t number = value->number;

	switch (slot.form) {
	case KSL_PF_TEXT:
		ksl_record_set_text(record, place, value->bytes);
		return;
	case KSL_PF_COMM:
		memcpy(record->items + slot.offset, value->bytes.bytes,
		       KSL_MIN(value->bytes.length, sizeof(struct ksl_pf_comm)));
		return;
	case KSL_PF_LIST:
		for (struct ksl_text packed = value->bytes; ksl_take_varint(&packed, &number);)
			ksl_record_add_element(record, place, (int64_t)number);
		if (!value->is_bytes)
			ksl_record_add_element(record, place, (int64_t)number);
		return;
	case KSL_PF_DEVICE:
		number = kernel_device(number);
		break;
	case KSL_PF_POINTER:
		number = ksl_pf_pointer(addresses, number);
		break;
	case KSL_PF_FUNCTION:
		number = ksl_pf_function(addresses, number);
		break;
	default:
		break;
	}
	ksl_record_set_number(record, place, (int64_t)number);
}

bool ksl_pf_write_record(const struct ksl_pf_type *type, const struct ksl_pf_plain_event *event,
			 const struct ksl_pf_addresses *addresses, struct ksl_buffer *record)
{
	struct ksl_text message = event->message, name;
	struct ksl_wire_field value;

	if (!ksl_record_begin(record, type->type))
		return false;
	if (event->type_id == KSL_PF_GENERIC) {
		while (take_named_value(&message, &name, &value))
			set_field(type, ksl_map_find(&type->field_names, name.bytes, name.length),
				  &value, addresses, record);
	} else {
		while (ksl_take_field(&message, &value))
			set_field(type, value.id, &value, addresses, record);
	}
	return !message.length && !record->failed;
}
