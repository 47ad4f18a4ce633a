// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/report/explanation-json.h"

#include "libcore/analysis/analysis.h"

static void add_sample(struct ksl_values *values, const struct ksl_sample *sample)
{
	enum ksl_unit unit = sample->series->analysis->summary.unit;

	ksl_values_text(values, "metric", ksl_series_metric(sample->series)->name);
	ksl_values_text(values, "name", sample->row);
	ksl_values_text(values, "task", sample->task);
	ksl_values_optional(values, "pid", sample->pid, KSL_NO_PID);
	ksl_values_optional(values, "prio", sample->prio, KSL_NO_PRIO);
	ksl_values_number(values, "cpu", sample->cpu);
	ksl_values_time(values, "start", sample->start, unit);
	ksl_values_time(values, "end", sample->end, unit);
	ksl_values_number(values, "duration", sample->duration);
}

struct part_keys {
	const char *kind, *name, *pid, *prio, *duration, *share, *actor, *label;
};

static const struct part_keys own_keys = {"kind",     "name",  "pid",	"prio",
					  "duration", "share", "actor", "label"};
static const struct part_keys keys_beside_sample = {"part_kind",  "part_name",	   "part_pid",
						    "part_prio",  "part_duration", "part_share",
						    "part_actor", "part_label"};

static void add_actor(struct ksl_values *values, const struct part_keys *keys,
		      struct ksl_actor actor)
{
	ksl_values_text(values, keys->name, actor.name);
	ksl_values_optional(values, keys->pid, actor.pid, KSL_NO_PID);
	ksl_values_optional(values, keys->prio, actor.prio, KSL_NO_PRIO);
}

static void add_part(struct ksl_values *values, const struct part_keys *keys,
		     const struct ksl_part *part)
{
	ksl_values_text(values, keys->kind, ksl_part_kind_name(part));
	add_actor(values, keys, part->actor);
	ksl_values_number(values, keys->duration, part->duration);
	ksl_values_share(values, keys->share, part->share);
	ksl_values_text(values, keys->actor, ksl_actor_kind_name(part->actor.kind));
	ksl_values_text(values, keys->label, part->label);
}

void ksl_json_write_part(struct ksl_json *json, const char *key, const struct ksl_part *part,
			 unsigned int with)
{
	struct ksl_values values = {0};

	add_part(&values, &own_keys, part);
	if (with & KSL_WITH_TASKS)
		ksl_values_number(&values, "tasks", part->tasks);
	if (with & KSL_WITH_SAMPLES)
		ksl_values_number(&values, "samples", (int64_t)part->samples);
	ksl_json_write_object(json, key, &values);
}

void ksl_json_write_parts(struct ksl_json *json, const char *key, const struct ksl_part *parts,
			  size_t count, unsigned int with)
{
	ksl_json_open_array(json, key);
	for (size_t i = 0; i < count; i++)
		ksl_json_write_part(json, NULL, &parts[i], with);
	ksl_json_close_array(json);
}

struct ksl_values ksl_values_of_sample_part(const struct ksl_sample *sample,
					    const struct ksl_part *part)
{
	struct ksl_values values = {0};

	add_sample(&values, sample);
	add_part(&values, &keys_beside_sample, part);
	return values;
}

static void write_path(struct ksl_json *json, const struct ksl_explanation *explanation,
		       enum ksl_unit unit)
{
	ksl_json_open_array(json, "path");
	for (size_t i = 0; i < explanation->step_count; i++) {
		const struct ksl_path_step *step = &explanation->path[i];
		struct ksl_values values = {0};

		ksl_values_time(&values, "start", step->start, unit);
		ksl_values_time(&values, "end", step->end, unit);
		ksl_values_number(&values, "duration", step->end - step->start);
		ksl_values_text(&values, "kind", ksl_step_kind_name(step));
		add_actor(&values, &own_keys, step->actor);
		ksl_values_optional(&values, "cpu", step->cpu, KSL_NO_CPU);
		ksl_values_text(&values, "on", step->on.kind ? step->on.name : NULL);
		ksl_values_optional(&values, "on_pid", step->on.pid, KSL_NO_PID);
		ksl_values_number(&values, "depth", step->depth);
		ksl_values_text(&values, "inside", step->inside);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static struct ksl_values waker_values(const struct ksl_waker *waker, enum ksl_unit unit)
{
	struct ksl_values values = {0};

	ksl_values_text(&values, "kind", ksl_actor_kind_name(waker->actor.kind));
	add_actor(&values, &own_keys, waker->actor);
	ksl_values_number(&values, "cpu", waker->cpu);
	ksl_values_time(&values, "time", waker->time, unit);
	return values;
}

static void write_wakers(struct ksl_json *json, const struct ksl_explanation *explanation,
			 enum ksl_unit unit)
{
	struct ksl_values values = {0};

	if (explanation->waker_count) {
		values = waker_values(explanation->wakers, unit);
		ksl_json_write_object(json, "waker", &values);
	} else {
		ksl_values_text(&values, "waker", NULL);
		ksl_json_write_members(json, &values);
	}
	ksl_json_open_array(json, "waker_chain");
	for (size_t i = 0; i < explanation->waker_count; i++) {
		values = waker_values(&explanation->wakers[i], unit);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static void write_migrations(struct ksl_json *json, const struct ksl_explanation *explanation,
			     enum ksl_unit unit)
{
	ksl_json_open_array(json, "migrations");
	for (size_t i = 0; i < explanation->migration_count; i++) {
		struct ksl_values values = {0};

		ksl_values_time(&values, "time", explanation->migrations[i].time, unit);
		ksl_values_number(&values, "from", explanation->migrations[i].from);
		ksl_values_number(&values, "to", explanation->migrations[i].to);
		ksl_json_write_object(json, NULL, &values);
	}
	ksl_json_close_array(json);
}

static void write_stacks(struct ksl_json *json, const struct ksl_explanation *explanation,
			 enum ksl_unit unit)
{
	ksl_json_open_array(json, "stacks");
	for (size_t i = 0; i < explanation->stack_count; i++) {
		const struct ksl_stack *stack = &explanation->stacks[i];
		json_object *frames = json_object_new_array();
		struct ksl_values values = {0};

		for (const char *frame = stack->frames; *frame;) {
			int length = (int)strcspn(frame, "\n");

			ksl_json_add(json, frames, NULL, json_object_new_string_len(frame, length));
			frame += length + (frame[length] != '\0');
		}
		ksl_values_text(&values, "title", stack->title);
		ksl_values_number(&values, "cpu", stack->cpu);
		ksl_values_time(&values, "time", stack->time, unit);
		ksl_json_open_line(json, NULL);
		ksl_json_write_members(json, &values);
		ksl_json_write(json, "frames", frames);
		ksl_json_close_object(json);
	}
	ksl_json_close_array(json);
}

void ksl_json_write_explanation(struct ksl_json *json, const char *key,
				const struct ksl_explanation *explanation)
{
	enum ksl_unit unit = explanation->sample.series->analysis->summary.unit;
	bool has_flags = explanation->flags.bits & KSL_FLAGS_KNOWN;
	struct ksl_label letters = ksl_format_flags(KSL_NO_CPU, explanation->flags);
	struct ksl_phrase words = ksl_describe_flags(explanation->flags);
	struct ksl_values values = {0};

	ksl_json_open_object(json, key);
	add_sample(&values, &explanation->sample);
	ksl_values_text(&values, "sentence", explanation->sentence);
	ksl_values_text(&values, "flags", has_flags ? letters.text : NULL);
	ksl_values_text(&values, "flags_in_words", has_flags ? words.text : NULL);
	ksl_json_write_members(json, &values);
	ksl_json_write_parts(json, "causes", explanation->causes, explanation->cause_count,
			     KSL_WITH_TASKS);
	write_path(json, explanation, unit);
	ksl_json_write_parts(json, "parts", explanation->parts, explanation->part_count, 0);
	write_wakers(json, explanation, unit);
	write_migrations(json, explanation, unit);
	ksl_json_write(json, "findings",
		       ksl_json_strings(json, explanation->findings, explanation->finding_count));
	ksl_json_write(json, "missing",
		       ksl_json_strings(json, explanation->missing, explanation->missing_count));
	write_stacks(json, explanation, unit);
	ksl_json_close_object(json);
}
