/* SPDX-License-Identifier: LGPL-2.1-only */

/* What a field's name in a pair stands for in one type of event, and how to read it. */
#ifndef KSL_OPERAND_H
#define KSL_OPERAND_H

#include "libcore/event/value-names.h"
#include "libcore/metrics/measure.h"
#include "libcore/metrics/pair/pair.h"
#include "libcore/metrics/pair/pattern.h"

enum ksl_origin { KSL_FROM_FIELD, KSL_FROM_ELEMENT, KSL_FROM_PID, KSL_FROM_CPU, KSL_FROM_COMM };

struct ksl_operand {
	enum ksl_origin origin;
	/* The value's kind, size, sign and display. For an element, those of the element. */
	struct ksl_field field;
	const struct ksl_field *array;
	size_t element;
	const struct ksl_value_names *names; /* NULL, or what its text is made of */
	const char *pattern; /* NULL, or the value is this capture from the field's text */
	size_t capture;
};

/* An event that is being read. */
struct ksl_pair_input {
	struct ksl_system *system;
	const struct ksl_event *event;
	struct ksl_buffer *scratch; /* texts that are read may last only until the next one */
};

bool ksl_operand_exists(const struct ksl_event_type *type, const char *name);
bool ksl_operand_bind(struct ksl_operand *operand, const struct ksl_field_name *name,
		      const struct ksl_event_type *type, struct ksl_error *error);
/* From now on its text is the kernel's name for its value. False if the values have no names. */
bool ksl_operand_use_names(struct ksl_operand *operand, const struct ksl_event_type *type);
void ksl_operand_suggest(const struct ksl_event_type *type, struct ksl_suggestion *suggestion);
/* Of the value, which under a pattern is the capture. */
enum ksl_field_kind ksl_operand_kind(const struct ksl_operand *operand);
/* "a number", "text" or "an array" */
const char *ksl_operand_kind_name(const struct ksl_operand *operand);

/* False for an element past the end of this event's array. */
static inline bool ksl_operand_is_present(const struct ksl_operand *operand,
					  const struct ksl_event *event)
{
	return operand->origin != KSL_FROM_ELEMENT ||
	       operand->element < ksl_event_array_length(event, operand->array);
}

static inline int64_t ksl_operand_number(const struct ksl_operand *operand,
					 const struct ksl_event *event)
{
	switch (operand->origin) {
	case KSL_FROM_PID:
		return event->pid;
	case KSL_FROM_CPU:
		return event->cpu;
	case KSL_FROM_ELEMENT:
		return ksl_event_array_at(event, operand->array, operand->element);
	default:
		return ksl_number(event, &operand->field);
	}
}

/* A text as it is, a number by its name if names are used, and else as name=value shows it. */
struct ksl_text ksl_operand_text(const struct ksl_operand *operand,
				 const struct ksl_pair_input *input);
/* For one that has a pattern. False if this event's text does not match. */
bool ksl_operand_capture(const struct ksl_operand *operand, const struct ksl_pair_input *input,
			 struct ksl_capture *capture);

#endif
