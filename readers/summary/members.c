/* SPDX-License-Identifier: LGPL-2.1-only */
#include "readers/summary/members.h"

void ksl_members_refuse(struct ksl_members *members, const char *key)
{
	if (!members->failed)
		ksl_error_set(members->error, "the summary is damaged: \"%s\" is missing or wrong",
			      key);
	members->failed = true;
}

json_object *ksl_member(struct ksl_members *members, json_object *parent, const char *key,
			json_type type, bool may_be_null)
{
	json_object *value = json_object_object_get(parent, key);

	if (value ? !json_object_is_type(value, type) : !may_be_null)
		ksl_members_refuse(members, key);
	return members->failed ? NULL : value;
}

const char *ksl_member_text(struct ksl_members *members, json_object *parent, const char *key,
			    bool may_be_null)
{
	const char *text = json_object_get_string(
		ksl_member(members, parent, key, json_type_string, may_be_null));

	return text || may_be_null ? text : "";
}

bool ksl_member_truth(struct ksl_members *members, json_object *parent, const char *key)
{
	return json_object_get_boolean(ksl_member(members, parent, key, json_type_boolean, false));
}

int64_t ksl_number_within(struct ksl_members *members, json_object *value, const char *key,
			  int64_t least, int64_t most)
{
	int64_t number = json_object_get_int64(value);

	if (!json_object_is_type(value, json_type_int) || number < least || number > most)
		ksl_members_refuse(members, key);
	return members->failed ? 0 : number;
}

int64_t ksl_member_number(struct ksl_members *members, json_object *parent, const char *key,
			  int64_t least, int64_t most)
{
	return ksl_number_within(members, json_object_object_get(parent, key), key, least, most);
}

int64_t ksl_member_optional(struct ksl_members *members, json_object *parent, const char *key,
			    int64_t least, int64_t most, int64_t none)
{
	return json_object_object_get(parent, key)
		       ? ksl_member_number(members, parent, key, least, most)
		       : none;
}

int64_t ksl_member_time(struct ksl_members *members, json_object *parent, const char *key,
			int64_t none)
{
	const char *text = ksl_member_text(members, parent, key, true);
	bool is_negative = text && *text == '-';
	int64_t time = 0;

	if (text && !ksl_parse_time(text + is_negative, members->unit, &time, NULL))
		ksl_members_refuse(members, key);
	if (!text)
		return none;
	return is_negative ? -time : time;
}

json_object *ksl_member_item(struct ksl_members *members, json_object *parent, const char *key,
			     size_t index, json_type type)
{
	json_object *array = ksl_member(members, parent, key, json_type_array, false);

	if (!array || index >= json_object_array_length(array))
		return NULL;
	if (!json_object_is_type(json_object_array_get_idx(array, index), type))
		ksl_members_refuse(members, key);
	return members->failed ? NULL : json_object_array_get_idx(array, index);
}
