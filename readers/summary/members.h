/* SPDX-License-Identifier: LGPL-2.1-only */

/* Reads the members of JSON objects. After the first that is wrong, all read as zero. */
#ifndef KSL_SUMMARY_MEMBERS_H
#define KSL_SUMMARY_MEMBERS_H

#include "libcore/base/error.h"

#include <json-c/json.h>

struct ksl_members {
	enum ksl_unit unit;
	struct ksl_error *error;
	bool failed;
};

void ksl_members_refuse(struct ksl_members *members, const char *key);
/* NULL for null, which is wrong unless it `may_be_null`. A missing member is null. */
json_object *ksl_member(struct ksl_members *members, json_object *parent, const char *key,
			json_type type, bool may_be_null);
const char *ksl_member_text(struct ksl_members *members, json_object *parent, const char *key,
			    bool may_be_null);
bool ksl_member_truth(struct ksl_members *members, json_object *parent, const char *key);
/* `key` only names the value. */
int64_t ksl_number_within(struct ksl_members *members, json_object *value, const char *key,
			  int64_t least, int64_t most);
int64_t ksl_member_number(struct ksl_members *members, json_object *parent, const char *key,
			  int64_t least, int64_t most);
/* These two give `none` for null. */
int64_t ksl_member_optional(struct ksl_members *members, json_object *parent, const char *key,
			    int64_t least, int64_t most, int64_t none);
int64_t ksl_member_time(struct ksl_members *members, json_object *parent, const char *key,
			int64_t none);
/* NULL past the last, or after a failure. */
json_object *ksl_member_item(struct ksl_members *members, json_object *parent, const char *key,
			     size_t index, json_type type);

#endif
