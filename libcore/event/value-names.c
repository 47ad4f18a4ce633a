// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/value-names.h"

#include <strings.h>

const char *const ksl_softirq_names[KSL_SOFTIRQS] = {
	"HI",	    "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
	"IRQ_POLL", "TASKLET", "SCHED",	 "HRTIMER", "RCU",
};

static bool write_softirq(const struct ksl_value_names *names, const struct ksl_event *event,
			  int64_t value, struct ksl_buffer *out)
{
	(void)event;
	if ((uint64_t)value >= names->count)
		return false;
	ksl_buffer_add_string(out, names->all[value]);
	return true;
}

static const struct ksl_value_names *list_of(const struct ksl_event_type *type)
{
	/* For traces that hold no print formats, so that a pair works on those too. */
	static const struct ksl_value_names softirqs = {.field = "vec",
							.label = "action",
							.all = ksl_softirq_names,
							.count = KSL_SOFTIRQS,
							.write = write_softirq};
	const struct ksl_value_names *list =
		type->list_value_names ? type->list_value_names(type) : NULL;
	const struct ksl_field *vector = ksl_type_find_field(type, softirqs.field);

	if (!list && vector && vector->kind == KSL_FIELD_NUMBER &&
	    ksl_type_matches(type, "softirq_*"))
		return &softirqs;
	return list;
}

const struct ksl_value_names *ksl_value_names_of(const struct ksl_event_type *type,
						 const struct ksl_field *field)
{
	const struct ksl_value_names *names =
		field->kind == KSL_FIELD_NUMBER ? list_of(type) : NULL;

	while (names && strcmp(names->field, field->name) != 0)
		names = names->next;
	return names;
}

const struct ksl_value_names *ksl_value_names_labelled(const struct ksl_event_type *type,
						       const char *label)
{
	const struct ksl_value_names *names = list_of(type);

	while (names && strcasecmp(names->label, label) != 0)
		names = names->next;
	return names;
}

bool ksl_value_names_include(const struct ksl_value_names *names, const char *name)
{
	static const char separators[] = "|, ";

	do {
		size_t longest = 0;

		for (size_t i = 0; i < names->count; i++) {
			size_t length = strlen(names->all[i]);

			if (strncmp(name, names->all[i], length) == 0)
				longest = KSL_MAX(longest, length);
		}
		if (!longest)
			return false;
		name += longest + strspn(name + longest, separators);
	} while (*name);
	return true;
}
