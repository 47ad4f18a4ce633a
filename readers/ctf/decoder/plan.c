// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/plan.h"

#include "libcore/event/record.h"
#include "readers/ctf/decoder/output.h"

#include <stdlib.h>

#define MAX_FIELDS 1024
#define MAX_NESTING 32

struct planner {
	struct plan *plan;
	const char *event;
	enum scope scope;
	const bt_field_class *scopes[SCOPES];
	struct ksl_buffer description;
};

static uint32_t declare(struct planner *planner, struct ksl_field field)
{
	struct ksl_event_type *layout = &planner->plan->layout;
	struct ksl_ctf_item item;

	if (layout->fields.count == MAX_FIELDS)
		fail("event %s has more than %d fields", planner->event, MAX_FIELDS);
	need_memory(ksl_record_declare(layout, field));
	begin_item(&item, KSL_CTF_FIELD);
	item.field.kind = field.kind;
	item.field.display = field.display;
	item.field.is_signed = field.is_signed;
	add_texts(&planner->description, &item, TEXTS(field.name, field.alias ? field.alias : ""));
	return (uint32_t)layout->fields.count - 1;
}

static uint32_t declare_text(struct planner *planner, const char *name)
{
	return declare(planner, (struct ksl_field){.name = name, .kind = KSL_FIELD_TEXT});
}

static char *join(const char *outer, const char *inner)
{
	char *name;

	need_memory(asprintf(&name, "%s%s%s", outer, *outer ? "_" : "", inner) >= 0);
	return name;
}

static struct step plan_integer(struct planner *planner, const bt_field_class *class,
				struct ksl_field field, struct field_rule rule)
{
	struct step step = {.action = field.kind == KSL_FIELD_ARRAY ? NUMBERS : NUMBER,
			    .conversion = rule.conversion,
			    .is_signed = is_signed_class(class)};

	field.alias = rule.name ? rule.field : NULL;
	field.is_signed = step.is_signed;
	field.display =
		(uint8_t)(!rule.display && is_hex_class(class) ? KSL_SHOW_HEX : rule.display);
	if (step.action == NUMBER && rule.conversion == RWBS)
		field.kind = KSL_FIELD_TEXT;
	step.slot = declare(planner, field);
	/* LTTng's labels for task states belong to other values than it records. */
	if (step.action == NUMBER && !rule.conversion &&
	    class_is(class, BT_FIELD_CLASS_TYPE_ENUMERATION)) {
		char *label = join(field.name, "label");

		step.action = ENUMERATION;
		declare_text(planner, label);
		free(label);
	}
	return step;
}

static struct step plan_field(struct planner *planner, const bt_field_class *class,
			      const char *name, struct field_rule rule, int depth);

static struct member find_member(const struct planner *planner, enum scope scope, const char *name,
				 bt_field_class_type type)
{
	const bt_field_class *structure = planner->scopes[scope];
	uint64_t count = structure ? bt_field_class_structure_get_member_count(structure) : 0;

	for (uint64_t i = 0; i < count; i++) {
		const bt_field_class_structure_member *member =
			bt_field_class_structure_borrow_member_by_index_const(structure, i);
		const bt_field_class *class =
			bt_field_class_structure_member_borrow_field_class_const(member);

		if (strcmp(bt_field_class_structure_member_get_name(member), name) == 0 &&
		    class_is(class, type))
			return (struct member){true, is_signed_class(class), scope, i};
	}
	return (struct member){0};
}

/* A context's field gives way to the event's own, under either of its names. */
static bool is_taken(const struct planner *planner, const char *name)
{
	const bt_field_class *payload = planner->scopes[PAYLOAD];

	return planner->scope != PAYLOAD &&
	       (ksl_type_find_field(&planner->plan->layout, name) ||
		(payload && bt_field_class_structure_borrow_member_by_name_const(payload, name)));
}

static void plan_part(struct planner *planner, struct step *whole, const bt_field_class *class,
		      const char *outer, const char *inner, int depth)
{
	struct field_rule rule =
		translate_field(planner->plan->dialect,
				planner->scope == PAYLOAD && !depth ? planner->event : "", inner);
	const char *own = rule.name ? rule.name : inner;
	char *name = join(!depth && is_taken(planner, own) ? "context" : outer, own);
	struct step part = plan_field(planner, class, name, rule, depth + 1);

	need_memory(KSL_PUSH(whole->parts, part));
	free(name);
}

static struct step plan_structure(struct planner *planner, const bt_field_class *class,
				  const char *name, int depth)
{
	struct step step = {.action = STRUCTURE};

	for (uint64_t i = 0; i < bt_field_class_structure_get_member_count(class); i++) {
		const bt_field_class_structure_member *member =
			bt_field_class_structure_borrow_member_by_index_const(class, i);

		plan_part(planner, &step,
			  bt_field_class_structure_member_borrow_field_class_const(member), name,
			  bt_field_class_structure_member_get_name(member), depth);
	}
	return step;
}

static struct step plan_variant(struct planner *planner, const bt_field_class *class,
				const char *name, int depth)
{
	struct step step = {.action = VARIANT, .slot = declare_text(planner, name)};

	for (uint64_t i = 0; i < bt_field_class_variant_get_option_count(class); i++) {
		const bt_field_class_variant_option *option =
			bt_field_class_variant_borrow_option_by_index_const(class, i);

		plan_part(planner, &step,
			  bt_field_class_variant_option_borrow_field_class_const(option), name,
			  option_name(option), depth);
	}
	return step;
}

static struct step plan_field(struct planner *planner, const bt_field_class *class,
			      const char *name, struct field_rule rule, int depth)
{
	bool is_array = class_is(class, BT_FIELD_CLASS_TYPE_ARRAY);
	const bt_field_class *element =
		is_array ? bt_field_class_array_borrow_element_field_class_const(class) : class;

	if (depth > MAX_NESTING)
		fail("the fields of event %s are nested more than %d deep", planner->event,
		     MAX_NESTING);
	if (rule.conversion == LEFT_OUT)
		return (struct step){.action = NOTHING};
	if (class_is(element, BT_FIELD_CLASS_TYPE_INTEGER))
		return plan_integer(
			planner, element,
			(struct ksl_field){.name = name,
					   .kind = is_array ? KSL_FIELD_ARRAY : KSL_FIELD_NUMBER},
			rule);
	if (class_is(class, BT_FIELD_CLASS_TYPE_STRUCTURE))
		return plan_structure(planner, class, name, depth);
	if (class_is(class, BT_FIELD_CLASS_TYPE_VARIANT))
		return plan_variant(planner, class, name, depth);
	return (struct step){
		.action = class_is(class, BT_FIELD_CLASS_TYPE_STRING) ? STRING : PRINTED,
		.slot = declare(planner, (struct ksl_field){.name = name,
							    .alias = rule.name ? rule.field : NULL,
							    .kind = KSL_FIELD_TEXT})};
}

static struct member find_integer(const struct planner *planner, enum scope scope, const char *name)
{
	return find_member(planner, scope, name, BT_FIELD_CLASS_TYPE_INTEGER);
}

static struct member find_context(const struct planner *planner, const char *name,
				  bt_field_class_type type)
{
	struct member member = find_member(planner, STREAM_CONTEXT, name, type);

	return member.exists ? member : find_member(planner, EVENT_CONTEXT, name, type);
}

static void find_common_members(const struct planner *planner)
{
	struct plan *plan = planner->plan;

	plan->pid = find_context(planner, "tid", BT_FIELD_CLASS_TYPE_INTEGER);
	if (!plan->pid.exists)
		plan->pid = find_context(planner, "vtid", BT_FIELD_CLASS_TYPE_INTEGER);
	plan->named_task = plan->pid;
	plan->task_name = find_context(planner, "procname", BT_FIELD_CLASS_TYPE_STRING);
	if (strcmp(planner->event, "lttng_statedump_process_state") == 0) {
		plan->named_task = find_integer(planner, PAYLOAD, "tid");
		plan->task_name = find_member(planner, PAYLOAD, "name", BT_FIELD_CLASS_TYPE_STRING);
	}
	if (plan->dialect->tracer != PERF)
		return;
	plan->pid = find_integer(planner, PAYLOAD, "common_pid");
	if (!plan->pid.exists)
		plan->pid = find_integer(planner, PAYLOAD, "perf_tid");
	plan->cpu = find_integer(planner, PAYLOAD, "perf_cpu");
	plan->flags = find_integer(planner, PAYLOAD, "common_flags");
	plan->preempt_count = find_integer(planner, PAYLOAD, "common_preempt_count");
	if (strcmp(planner->event, "perf_comm") == 0) {
		plan->named_task = find_integer(planner, PAYLOAD, "tid");
		plan->task_name = find_member(planner, PAYLOAD, "comm", BT_FIELD_CLASS_TYPE_STRING);
	}
}

static void describe_type(struct planner *planner)
{
	struct ksl_buffer system = {0}, name = {0};
	struct ksl_ctf_item item;

	translate_event(planner->plan->dialect, planner->event, &system, &name);
	begin_item(&item, KSL_CTF_TYPE);
	add_texts(&planner->description, &item,
		  TEXTS(ksl_buffer_string(&system), ksl_buffer_string(&name), planner->event));
	ksl_buffer_release(&system);
	ksl_buffer_release(&name);
}

void add_plan(struct plans *plans, const bt_event_class *class, const struct dialect *dialect,
	      struct ksl_buffer *description)
{
	const char *event = bt_event_class_get_name(class);
	size_t known_types = plans->types.count;
	struct planner planner = {
		.plan = ksl_map_put(&plans->by_class, &class, sizeof(class)),
		.event = event ? event : "unnamed",
		.scopes = {bt_event_class_borrow_payload_field_class_const(class),
			   bt_stream_class_borrow_event_common_context_field_class_const(
				   bt_event_class_borrow_stream_class_const(class)),
			   bt_event_class_borrow_specific_context_field_class_const(class)},
	};
	struct plan *plan = planner.plan;

	need_memory(plan);
	plan->dialect = dialect;
	describe_type(&planner);
	for (enum scope scope = 0; scope < SCOPES; scope++) {
		planner.scope = scope;
		if (planner.scopes[scope])
			plan->scopes[scope] =
				plan_structure(&planner, planner.scopes[scope], "", 0);
	}
	find_common_members(&planner);
	plan->type =
		ksl_map_add(&plans->types, planner.description.items, planner.description.count);
	need_memory(plan->type != KSL_MAP_NONE && !planner.description.failed);
	if (plan->type >= KSL_MAX_TYPES)
		fail("it has more than %d kinds of event", KSL_MAX_TYPES);
	if (plan->type == known_types)
		ksl_buffer_add(description, planner.description.items, planner.description.count);
	ksl_buffer_release(&planner.description);
}
