// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/event.h"

#include "libcore/event/record.h"
#include "readers/ctf/decoder/output.h"

struct job {
	struct event_writer *writer;
	const struct plan *plan;
	const bt_event *event;
	int64_t time;
};

static const bt_field *scope_of(const bt_event *event, enum scope scope)
{
	if (scope == PAYLOAD)
		return bt_event_borrow_payload_field_const(event);
	return scope == STREAM_CONTEXT ? bt_event_borrow_common_context_field_const(event)
				       : bt_event_borrow_specific_context_field_const(event);
}

static const bt_field *member_of(const bt_event *event, const struct member *member)
{
	return bt_field_structure_borrow_member_field_by_index_const(scope_of(event, member->scope),
								     member->index);
}

static int64_t number_or(const bt_event *event, const struct member *member, int64_t otherwise)
{
	return member->exists ? integer_value(member_of(event, member), member->is_signed)
			      : otherwise;
}

static int32_t pid_in(const bt_event *event, const struct member *member)
{
	int64_t pid = number_or(event, member, KSL_NO_PID);

	return pid >= 0 && pid <= INT32_MAX ? (int32_t)pid : KSL_NO_PID;
}

static void write_number(const struct job *job, const struct step *step, const bt_field *field)
{
	struct ksl_buffer *record = &job->writer->record;
	int64_t number = integer_value(field, step->is_signed);

	if (step->conversion == RWBS) {
		struct ksl_label letters = translate_rwbs(job->plan->dialect, (uint64_t)number);

		ksl_record_set_text(record, step->slot, ksl_text_of(letters.text));
		return;
	}
	if (step->conversion == PRIORITY)
		number = translate_priority(number);
	else if (step->conversion == TASK_STATE)
		number = (int64_t)translate_state(job->plan->dialect, (uint64_t)number, job->time);
	ksl_record_set_number(record, step->slot, number);
}

static void write_printed(struct event_writer *writer, uint32_t slot, const bt_field *field,
			  void (*print)(const bt_field *, struct ksl_buffer *))
{
	writer->text.count = 0;
	print(field, &writer->text);
	need_memory(!writer->text.failed);
	ksl_record_set_text(&writer->record, slot,
			    (struct ksl_text){writer->text.items, writer->text.count});
}

static void write_field(const struct job *job, const struct step *step, const bt_field *field)
{
	struct ksl_buffer *record = &job->writer->record;

	switch (step->action) {
	case NOTHING:
		break;
	case NUMBER:
		write_number(job, step, field);
		break;
	case ENUMERATION:
		write_number(job, step, field);
		write_printed(job->writer, step->slot + 1, field, print_labels);
		break;
	case STRING:
		ksl_record_set_text(record, step->slot, string_value(field));
		break;
	case NUMBERS:
		for (uint64_t i = 0, length = bt_field_array_get_length(field); i < length; i++)
			ksl_record_add_element(
				record, step->slot,
				integer_value(bt_field_array_borrow_element_field_by_index_const(
						      field, i),
					      step->is_signed));
		break;
	case PRINTED:
		write_printed(job->writer, step->slot, field, print_value);
		break;
	case STRUCTURE:
		for (size_t i = 0; i < step->parts.count; i++)
			write_field(
				job, &step->parts.items[i],
				bt_field_structure_borrow_member_field_by_index_const(field, i));
		break;
	case VARIANT:
		ksl_record_set_text(record, step->slot, ksl_text_of(selected_name(field)));
		write_field(job,
			    &step->parts.items[bt_field_variant_get_selected_option_index(field)],
			    bt_field_variant_borrow_selected_option_field_const(field));
		break;
	}
}

static void write_record(const struct job *job)
{
	need_memory(ksl_record_begin(&job->writer->record, &job->plan->layout));
	for (enum scope scope = 0; scope < SCOPES; scope++) {
		if (job->plan->scopes[scope].parts.count)
			write_field(job, &job->plan->scopes[scope], scope_of(job->event, scope));
	}
	need_memory(!job->writer->record.failed);
}

static void write_task_name(const struct plan *plan, const bt_event *event,
			    struct ksl_buffer *frame)
{
	struct ksl_text name = string_value(member_of(event, &plan->task_name));
	struct ksl_ctf_item item;

	begin_item(&item, KSL_CTF_TASK);
	item.task = pid_in(event, &plan->named_task);
	if (item.task > 0 && name.length)
		add_item(frame, &item, name.bytes, strnlen(name.bytes, name.length));
}

void write_event(struct event_writer *writer, const bt_event *event, int64_t time, int16_t cpu,
		 struct ksl_buffer *frame)
{
	const bt_event_class *class = bt_event_borrow_class_const(event);
	const struct plan *plan = ksl_map_get(&writer->plans.by_class, &class, sizeof(class));
	struct ksl_ctf_item item;

	if (plan->task_name.exists)
		write_task_name(plan, event, frame);
	writer->record.count = 0;
	if (plan->type >= writer->skipped.count || !writer->skipped.items[plan->type])
		write_record(&(struct job){writer, plan, event, time});
	begin_item(&item, KSL_CTF_EVENT);
	item.cpu = cpu_of(number_or(event, &plan->cpu, cpu));
	item.event.time = time;
	item.event.type = plan->type;
	item.event.pid = pid_in(event, &plan->pid);
	if (plan->flags.exists)
		item.event.flags = ksl_flags_decode(
			&plan->dialect->flags, (uint8_t)number_or(event, &plan->flags, 0),
			(uint8_t)number_or(event, &plan->preempt_count, 0));
	add_item(frame, &item, writer->record.items, writer->record.count);
}
