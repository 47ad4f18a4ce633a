// SPDX-License-Identifier: LGPL-2.1-only

/* The analyser that measures one pair. */
#include "libcore/pair/measure.h"

#include "libcore/analysis/starts.h"
#include "libcore/pair/bind.h"

#include <stdlib.h>

#define DROP_NO_FIELD "the event lacks a field"

/* What events of one type are to the pair. */
struct role {
	bool named[KSL_SIDES];
	struct ksl_bound_side sides[KSL_SIDES];
};

struct state {
	KSL_ARRAY(struct role) roles; /* by the memo of their taps */
	struct ksl_starts starts;
	struct ksl_buffer scratch;
	bool is_period;
};

/* ---- Binding ---- */

static bool same_field(const struct ksl_field_name *a, const struct ksl_field_name *b)
{
	return strcasecmp(a->word.text, b->word.text) == 0 && a->element == b->element;
}

static bool same_term(const struct ksl_term *a, const struct ksl_term *b)
{
	return a->op == b->op && a->left == b->left &&
	       (a->op >= KSL_AND ||
		(same_field(&a->field, &b->field) && strcmp(a->value.text, b->value.text) == 0));
}

static bool same_keys_and_filter(const struct ksl_side *start, const struct ksl_side *end)
{
	bool same = start->filter.count == end->filter.count;

	for (size_t i = 0; same && i < start->key_count; i++)
		same = same_field(&start->keys[i], &end->keys[i]);
	for (size_t i = 0; same && i < start->filter.count; i++)
		same = same_term(&start->filter.items[i], &end->filter.items[i]);
	return same;
}

static bool takes_type(struct ksl_tap *tap, const struct ksl_event_type *type)
{
	struct state *state = tap->meter.state;
	const struct ksl_pair *pair = tap->meter.series->pair->pair;
	bool starts = ksl_side_names(&pair->sides[KSL_START], type);
	bool ends = ksl_side_names(&pair->sides[KSL_END], type);

	tap->memo = (uint32_t)state->roles.count;
	if ((!starts && !ends) ||
	    !ksl_have_memory(tap->meter.analysis,
			     KSL_PUSH(state->roles, (struct role){.named = {starts, ends}})))
		return false;

	struct role *role = &state->roles.items[tap->memo];

	for (size_t side = 0; side < KSL_SIDES; side++) {
		if (role->named[side])
			ksl_side_bind(&role->sides[side], pair, side, type, NULL);
	}
	state->is_period |= starts && ends &&
			    same_keys_and_filter(&pair->sides[KSL_START], &pair->sides[KSL_END]);
	return true;
}

/* ---- Events ---- */

/* Its length comes first, so that no other split of the same numbers gives the same key. */
static void add_array(struct ksl_packed_key *key, const struct ksl_event *event,
		      const struct ksl_field *field)
{
	size_t length = ksl_event_array_length(event, field);

	ksl_key_add_number(key, (int64_t)length);
	for (size_t i = 0; i < length; i++) {
		int64_t element = ksl_event_array_at(event, field, i);

		ksl_buffer_add(&key->bytes, &element, sizeof(element));
	}
}

static inline bool build_key(struct ksl_packed_key *key, const struct ksl_bound_side *side,
			     const struct ksl_pair_input *input)
{
	ksl_key_begin(key);
	for (const struct ksl_operand *part = side->keys; part < side->keys + side->key_count;
	     part++) {
		if (!ksl_operand_is_present(part, input->event))
			return false;
		if (part->field.kind == KSL_FIELD_NUMBER)
			ksl_key_add_number(key, ksl_operand_number(part, input->event));
		else if (part->field.kind == KSL_FIELD_TEXT)
			ksl_key_add_text(key, ksl_operand_text(part, input));
		else
			add_array(key, input->event, &part->field);
	}
	if (!side->key_count)
		ksl_key_add_number(key, 0);
	return true;
}

/* Counts the event. If it is a start or an end, as `side` asks, its key is then ready. */
static inline bool admit(struct ksl_meter *meter, const struct role *role, size_t side,
			 const struct ksl_pair_input *input)
{
	struct state *state = meter->state;
	const struct ksl_bound_side *bound = &role->sides[side];

	if (!role->named[side])
		return false;
	meter->series->pair->seen[side].events++;
	if (bound->condition.count && !ksl_condition_holds(&bound->condition, input))
		return false;
	if (!bound->type || !build_key(&state->starts.key, bound, input)) {
		ksl_series_drop(meter->series, DROP_NO_FIELD);
		return false;
	}
	meter->series->pair->seen[side].passed++;
	return true;
}

static uint32_t row_of(struct ksl_series *series, const struct ksl_bound_side *side,
		       const struct ksl_pair_input *input)
{
	struct ksl_text name = {0};

	if (side->has_row && ksl_operand_is_present(&side->row, input->event))
		name = ksl_operand_text(&side->row, input);
	return ksl_series_row(series, name.length ? name : ksl_text_of("(none)"));
}

static struct ksl_subject subject_of(struct ksl_analysis *analysis, const struct ksl_event *event)
{
	bool is_task = event->pid > 0 && event->pid <= KSL_PID_LIMIT;
	uint32_t latest = is_task ? analysis->tasks.latest_by_pid[event->pid] : KSL_NO_TASK;
	const struct ksl_task *task = &analysis->tasks.all.items[latest];

	/* A task's last switch is its own, though the task has ended by the time we see it. */
	if (latest && task->ended && task->last_seen == event->time)
		return (struct ksl_subject){0, latest, task->prio};
	return ksl_subject_at(analysis, event, 0);
}

static void on_start(struct ksl_meter *meter, const struct ksl_bound_side *side,
		     const struct ksl_pair_input *input)
{
	static const enum ksl_repeat repeats[] = {[KSL_PAIR_REPLACE] = KSL_REPLACE,
						  [KSL_PAIR_FIRST] = KSL_KEEP_FIRST,
						  [KSL_PAIR_NESTED] = KSL_NEST};
	struct state *state = meter->state;
	const struct ksl_pair *pair = meter->series->pair->pair;
	struct ksl_start start = {ksl_mark_at(input->event),
				  subject_of(meter->analysis, input->event), side->has_row};

	if (pair->by.word.text)
		start.subject.row = row_of(meter->series, side, input);
	ksl_starts_open(&state->starts, meter->series, repeats[pair->parts.mode], start);
}

static void on_end(struct ksl_meter *meter, const struct ksl_bound_side *side,
		   const struct ksl_pair_input *input)
{
	struct state *state = meter->state;
	struct ksl_start start;

	if (!ksl_starts_take(&state->starts, &start)) {
		if (!state->is_period)
			ksl_series_drop(meter->series, KSL_DROP_NO_START);
		return;
	}

	bool start_has_row = start.value;

	if (side->has_row && !start_has_row)
		start.subject.row = row_of(meter->series, side, input);
	ksl_series_add(meter->series, start.mark, ksl_mark_at(input->event), start.subject);
}

/* An event that is both ends the old interval before it starts the next. */
static void on_event(struct ksl_tap *tap, const struct ksl_event *event)
{
	struct ksl_meter *meter = &tap->meter;
	struct state *state = meter->state;
	const struct role *role = &state->roles.items[tap->memo];
	const struct ksl_pair_input input = {meter->analysis, event, &state->scratch};

	if (admit(meter, role, KSL_END, &input))
		on_end(meter, &role->sides[KSL_END], &input);
	if (admit(meter, role, KSL_START, &input))
		on_start(meter, &role->sides[KSL_START], &input);
}

/* ---- The end of the trace ---- */

static bool is_thread(const struct ksl_operand *key)
{
	return key->origin == KSL_FROM_PID;
}

static bool is_device(const struct ksl_operand *key)
{
	return key->field.display == KSL_SHOW_DEVICE;
}

static bool is_cpu(const struct ksl_operand *key)
{
	return key->origin == KSL_FROM_CPU;
}

/* Whether one of the keys is such a thing in every event, start or end. */
static bool has_key(const struct state *state, bool (*is_such)(const struct ksl_operand *))
{
	for (size_t key = 0; key < KSL_MAX_KEY_PARTS; key++) {
		bool everywhere = true;

		for (size_t i = 0; i < state->roles.count; i++) {
			for (size_t side = 0; side < KSL_SIDES; side++) {
				const struct ksl_bound_side *bound =
					&state->roles.items[i].sides[side];

				everywhere &= !bound->type || is_such(&bound->keys[key]);
			}
		}
		if (everywhere)
			return true;
	}
	return false;
}

static void drop_waits_of_ended_threads(struct ksl_series *series)
{
	ksl_sample_list *waits = &series->open_waits;
	size_t kept = 0;

	for (size_t i = 0; i < waits->count && !series->out_of_memory; i++) {
		uint32_t task = series->owners.items[waits->items[i].owner].subject.task;

		if (series->analysis->tasks.all.items[task].ended)
			ksl_series_drop(series, KSL_DROP_NO_END);
		else
			waits->items[kept++] = waits->items[i];
	}
	waits->count = kept;
}

static void finish(struct ksl_meter *meter)
{
	struct state *state = meter->state;
	struct ksl_series *series = meter->series;
	struct ksl_pair_metric *metric = series->pair;
	bool of_threads = has_key(state, is_thread);
	/* Where the end's filter turns events away, a start without an end need not be waiting. */
	bool ends_are_sure = series->samples.count && !metric->pair->sides[KSL_END].filter.count;

	ksl_have_memory(meter->analysis, !state->scratch.failed && !state->starts.key.bytes.failed);
	if (has_key(state, is_cpu))
		metric->kind.gaps = KSL_GAP_ON_OWN_CPU;
	if (state->is_period)
		return;
	if (ends_are_sure && (of_threads || has_key(state, is_device))) {
		ksl_starts_list_as_open(&state->starts, series);
		if (of_threads)
			drop_waits_of_ended_threads(series);
	} else {
		ksl_starts_drop_all(&state->starts, series, KSL_DROP_NO_END);
	}
}

static void release(void *data)
{
	struct state *state = data;

	for (size_t i = 0; i < state->roles.count; i++) {
		for (size_t side = 0; side < KSL_SIDES; side++)
			ksl_condition_release(&state->roles.items[i].sides[side].condition);
	}
	free(state->roles.items);
	ksl_starts_release(&state->starts);
	ksl_buffer_release(&state->scratch);
}

static const struct ksl_hook hooks[] = {{"*", on_event, {0}}, {0}};

const struct ksl_analyser ksl_pair_analyser = {
	.state_size = sizeof(struct state),
	.hooks = hooks,
	.takes_type = takes_type,
	.finish = finish,
	.release = release,
};
