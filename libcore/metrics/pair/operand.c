// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/pair/operand.h"

#include "libcore/event/describe.h"

#define FIELDS_TO_OFFER 3
#define FIELDS_TO_LIST 16

/* An event's own field of the same name comes first, as in ftrace. */
static const struct {
	const char *name;
	enum ksl_origin origin;
} common_fields[] = {
	{"common_pid", KSL_FROM_PID},	{"common_cpu", KSL_FROM_CPU}, {"comm", KSL_FROM_COMM},
	{"cpu", KSL_FROM_CPU},		{"CPU", KSL_FROM_CPU},	      {"COMM", KSL_FROM_COMM},
	{"common_comm", KSL_FROM_COMM},
};

const char *ksl_pair_common_field(size_t index)
{
	return index < FIELDS_TO_OFFER ? common_fields[index].name : NULL;
}

/* One field's name may be another's alias, and the name wins. */
static const struct ksl_field *own_field(int (*compare)(const char *, const char *),
					 const struct ksl_event_type *type, const char *name)
{
	const struct ksl_field *aliased = NULL;

	for (size_t i = 0; i < type->fields.count; i++) {
		const struct ksl_field *field = &type->fields.items[i];

		if (compare(field->name, name) == 0)
			return field;
		if (field->alias && compare(field->alias, name) == 0)
			aliased = field;
	}
	return aliased;
}

static bool find_with(int (*compare)(const char *, const char *), const struct ksl_event_type *type,
		      const char *name, struct ksl_operand *operand)
{
	const struct ksl_field *field = own_field(compare, type, name);

	if (field) {
		*operand = (struct ksl_operand){.field = *field, .array = field};
		return true;
	}
	for (size_t i = 0; i < KSL_LENGTH(common_fields); i++) {
		enum ksl_origin origin = common_fields[i].origin;

		if (compare(common_fields[i].name, name) == 0) {
			*operand = (struct ksl_operand){
				.origin = origin,
				.field = {.name = common_fields[i].name,
					  .size = sizeof(int32_t),
					  .is_signed = true,
					  .kind = origin == KSL_FROM_COMM ? KSL_FIELD_TEXT
									  : KSL_FIELD_NUMBER},
			};
			return true;
		}
	}
	return false;
}

/* The kernel may print a field's names under another word: kvm_exit's exit_reason as "reason". */
static bool find_labelled(const struct ksl_event_type *type, const char *name,
			  struct ksl_operand *operand)
{
	const struct ksl_value_names *names = ksl_value_names_labelled(type, name);

	if (!names || !find_with(strcmp, type, names->field, operand))
		return false;
	operand->names = names;
	return true;
}

static bool find(const struct ksl_event_type *type, const char *name, struct ksl_operand *operand)
{
	return find_with(strcmp, type, name, operand) ||
	       find_with(strcasecmp, type, name, operand) || find_labelled(type, name, operand);
}

bool ksl_operand_exists(const struct ksl_event_type *type, const char *name)
{
	struct ksl_operand operand;

	return find(type, name, &operand);
}

void ksl_operand_suggest(const struct ksl_event_type *type, struct ksl_suggestion *suggestion)
{
	for (size_t i = 0; i < type->fields.count; i++)
		ksl_suggestion_consider(suggestion, type->fields.items[i].name);
	for (size_t i = 0; i < FIELDS_TO_OFFER; i++)
		ksl_suggestion_consider(suggestion, common_fields[i].name);
}

static bool no_such_field(const struct ksl_event_type *type, struct ksl_word name,
			  struct ksl_error *error)
{
	struct ksl_suggestion suggestion = {.typed = name.text};

	ksl_error_set(error, "%s has no field '%.80s'", type->name, name.text);
	ksl_operand_suggest(type, &suggestion);
	/* Other names may be nearer in spelling, but not in meaning. */
	if (strcasecmp(name.text, "pid") == 0 &&
	    !(suggestion.best && strstr(suggestion.best, "pid")))
		suggestion.best = "common_pid";
	ksl_suggestion_append(&suggestion, error);
	if (!suggestion.best) {
		ksl_error_append(error, "; it has");
		for (size_t i = 0; i < KSL_MIN(type->fields.count, FIELDS_TO_LIST); i++)
			ksl_error_append(error, " %s,", type->fields.items[i].name);
		ksl_error_append(error, "%s common_pid, common_cpu and comm",
				 type->fields.count > FIELDS_TO_LIST ? " ...," : "");
	}
	return ksl_point_at(error, name.at);
}

enum ksl_field_kind ksl_operand_kind(const struct ksl_operand *operand)
{
	if (!operand->pattern)
		return operand->field.kind;
	return ksl_pattern_captures_text(operand->pattern, operand->capture) ? KSL_FIELD_TEXT
									     : KSL_FIELD_NUMBER;
}

const char *ksl_operand_kind_name(const struct ksl_operand *operand)
{
	static const char *const names[] = {[KSL_FIELD_NUMBER] = "a number",
					    [KSL_FIELD_TEXT] = "text",
					    [KSL_FIELD_ARRAY] = "an array"};

	return names[ksl_operand_kind(operand)];
}

static bool bind_field(struct ksl_operand *operand, const struct ksl_field_name *name,
		       const struct ksl_event_type *type, struct ksl_error *error)
{
	struct ksl_field *field = &operand->field;

	if (!find(type, name->word.text, operand))
		return no_such_field(type, name->word, error);
	if (name->element == KSL_WHOLE_FIELD)
		return true;
	if (field->kind != KSL_FIELD_ARRAY)
		return KSL_FAIL_AT(error, name->word.at, "%s is %s, not an array", field->name,
				   ksl_operand_kind_name(operand));
	operand->origin = KSL_FROM_ELEMENT;
	operand->element = (size_t)name->element;
	field->kind = KSL_FIELD_NUMBER;
	field->size = field->element_size;
	return true;
}

bool ksl_operand_bind(struct ksl_operand *operand, const struct ksl_field_name *name,
		      const struct ksl_event_type *type, struct ksl_error *error)
{
	if (!bind_field(operand, name, type, error))
		return false;
	if (name->pattern.text && operand->field.kind != KSL_FIELD_TEXT)
		return KSL_FAIL_AT(error, name->pattern.at, "%s is %s, and a pattern needs text",
				   operand->field.name, ksl_operand_kind_name(operand));
	operand->pattern = name->pattern.text;
	operand->capture = name->capture;
	return true;
}

bool ksl_operand_use_names(struct ksl_operand *operand, const struct ksl_event_type *type)
{
	if (!operand->names && operand->origin == KSL_FROM_FIELD)
		operand->names = ksl_value_names_of(type, &operand->field);
	return operand->names;
}

/* The name that the running task has at this point of the trace. */
static struct ksl_text current_comm(const struct ksl_pair_input *input)
{
	const struct ksl_event *event = input->event;
	const struct ksl_tasks *tasks = &input->system->tasks;
	const char *name = tasks->all.items[ksl_tasks_find(tasks, event->pid, event->time)].comm;

	if (event->pid == 0) {
		ksl_buffer_add_string(input->scratch, "swapper/");
		ksl_buffer_add_signed(input->scratch, event->cpu);
		return ksl_text_of(ksl_buffer_string(input->scratch));
	}
	if (!*name)
		name = ksl_trace_task_name(input->system->trace, event->pid);
	return ksl_text_of(name ? name : "<...>");
}

struct ksl_text ksl_operand_text(const struct ksl_operand *operand,
				 const struct ksl_pair_input *input)
{
	const struct ksl_event *event = input->event;
	struct ksl_field field = operand->field;

	input->scratch->count = 0;
	if (operand->origin == KSL_FROM_COMM)
		return current_comm(input);
	if (field.kind == KSL_FIELD_TEXT)
		return ksl_event_line(event, &field);
	if (operand->origin == KSL_FROM_ELEMENT)
		field.offset = (uint32_t)((size_t)(ksl_event_bytes(event, operand->array).bytes -
						   (const char *)event->data) +
					  operand->element * field.size);
	if (operand->origin == KSL_FROM_PID || operand->origin == KSL_FROM_CPU)
		ksl_buffer_add_signed(input->scratch, ksl_operand_number(operand, event));
	else if (!operand->names ||
		 !operand->names->write(operand->names, event, ksl_number(event, &field),
					input->scratch))
		ksl_describe_field(input->system->trace, event, &field, input->scratch);
	return ksl_text_of(ksl_buffer_string(input->scratch));
}

bool ksl_operand_capture(const struct ksl_operand *operand, const struct ksl_pair_input *input,
			 struct ksl_capture *capture)
{
	return ksl_pattern_match(operand->pattern, ksl_operand_text(operand, input),
				 operand->capture, capture);
}
