// SPDX-License-Identifier: LGPL-2.1-only

/* The listener that measures one pair. */
#include "libcore/metrics/pair/measure.h"

#include "libcore/engine/starts.h"
#include "libcore/metrics/expiring-keys.h"
#include "libcore/metrics/pair/bind.h"
#include "libcore/metrics/sweep-starts.h"

/* What events of one type are to the pair. */
struct role {
	bool named[KSL_SIDES];
	struct ksl_bound_side sides[KSL_SIDES];
};

struct state {
	KSL_ARRAY(struct role) roles; /* by the memo of their binding */
	struct ksl_starts starts;
	struct ksl_buffer scratch;
	bool is_period;
	bool gave_samples;	  /* to a take */
	bool of_threads, of_cpus; /* a key is the running thread, or the CPU */
};

/* ---- Binding ---- */

static bool same_field(const struct ksl_field_name *a, const struct ksl_field_name *b)
{
	const char *left = a->pattern.text, *right = b->pattern.text;

	return strcasecmp(a->word.text, b->word.text) == 0 && a->element == b->element &&
	       (left && right ? strcmp(left, right) == 0 : left == right);
}

static bool same_term(const struct ksl_term *a, const struct ksl_term *b)
{
	return a->op == b->op && a->left == b->left &&
	       (a->op >= KSL_AND ||
		(same_field(&a->field, &b->field) && strcmp(a->value.text, b->value.text) == 0));
}

static bool same_keys_and_filter(const struct ksl_side *start, const struct ksl_side *end)
{
	bool same = start->filter.count == end->filter.count &&
		    start->pattern_count == end->pattern_count;

	for (size_t i = 0; same && i < start->pattern_count; i++)
		same = same_field(&start->patterns[i], &end->patterns[i]);
	for (size_t i = 0; same && i < start->key_count; i++)
		same = same_field(&start->keys[i], &end->keys[i]);
	for (size_t i = 0; same && i < start->filter.count; i++)
		same = same_term(&start->filter.items[i], &end->filter.items[i]);
	return same;
}

static bool is_thread(const struct ksl_operand *key)
{
	return key->origin == KSL_FROM_PID;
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

static bool takes_type(struct ksl_binding *binding, const struct ksl_event_type *type)
{
	struct state *state = binding->listener->state;
	const struct ksl_pair *pair = binding->listener->series->pair->pair;
	bool starts = ksl_side_names(&pair->sides[KSL_START], type);
	bool ends = ksl_side_names(&pair->sides[KSL_END], type);

	binding->memo = (uint32_t)state->roles.count;
	if ((!starts && !ends) ||
	    !ksl_have_memory(binding->listener->system,
			     KSL_PUSH(state->roles, (struct role){.named = {starts, ends}})))
		return false;

	struct role *role = &state->roles.items[binding->memo];

	for (size_t side = 0; side < KSL_SIDES; side++) {
		if (role->named[side])
			ksl_side_bind(&role->sides[side], pair, side, type, NULL);
	}
	state->is_period |= starts && ends &&
			    same_keys_and_filter(&pair->sides[KSL_START], &pair->sides[KSL_END]);
	state->of_threads = has_key(state, is_thread);
	state->of_cpus = has_key(state, is_cpu);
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

static bool matches_patterns(const struct ksl_bound_side *side, const struct ksl_pair_input *input)
{
	struct ksl_capture unused;

	for (size_t i = 0; i < side->pattern_count; i++) {
		if (!ksl_operand_capture(&side->patterns[i], input, &unused))
			return false;
	}
	return true;
}

/* The event is known to match. */
static void add_capture(struct ksl_packed_key *key, const struct ksl_operand *part,
			const struct ksl_pair_input *input)
{
	struct ksl_capture capture = {0};

	ksl_operand_capture(part, input, &capture);
	if (ksl_operand_kind(part) == KSL_FIELD_TEXT)
		ksl_key_add_text(key, capture.text);
	else
		ksl_key_add_number(key, capture.number);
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
		else if (part->pattern)
			add_capture(key, part, input);
		else if (part->field.kind == KSL_FIELD_TEXT)
			ksl_key_add_text(key, ksl_operand_text(part, input));
		else
			add_array(key, input->event, &part->field);
	}
	if (!side->key_count)
		ksl_key_add_number(key, 0);
	return true;
}

/* An end that fails its filter shows that the start under its key may be over. */
static void call_off(struct state *state, const struct ksl_bound_side *side,
		     const struct ksl_pair_input *input)
{
	struct ksl_start *start =
		build_key(&state->starts.key, side, input) ? ksl_starts_find(&state->starts) : NULL;

	if (start && !start->called_off) {
		start->called_off = true;
		start->called_off_at = input->event->time;
	}
}

static struct ksl_subject subject_of(struct ksl_listener *listener, const struct ksl_event *event)
{
	struct ksl_system *system = listener->system;
	uint32_t row = listener->series->pair->pair->by.word.text ? KSL_UNKNOWN_ROW : 0;
	bool is_task = event->pid > 0 && event->pid <= KSL_PID_LIMIT;
	uint32_t latest = is_task ? system->tasks.latest_by_pid[event->pid] : KSL_NO_TASK;
	const struct ksl_task *task = &system->tasks.all.items[latest];

	/* A task's last switch is its own, though the task has ended by the time we see it. */
	if (latest && task->ended && task->last_seen == event->time)
		return ksl_task_subject(&system->tasks, latest, row);
	return ksl_subject_at(system, event, row);
}

/* Counts the event. If it is a start or an end, as `side` asks, its key is then ready. */
static inline bool admit(struct ksl_listener *listener, const struct role *role, size_t side,
			 const struct ksl_pair_input *input)
{
	struct state *state = listener->state;
	const struct ksl_bound_side *bound = &role->sides[side];

	if (!role->named[side])
		return false;
	listener->series->pair->seen[side].events++;
	if (bound->pattern_count && !matches_patterns(bound, input))
		return false;
	listener->series->pair->seen[side].matched++;
	if (bound->condition.count && !ksl_condition_holds(&bound->condition, input)) {
		if (side == KSL_END && bound->key_count &&
		    !(role->named[KSL_START] && matches_patterns(&role->sides[KSL_START], input)))
			call_off(state, bound, input);
		return false;
	}
	if (!bound->type || !build_key(&state->starts.key, bound, input)) {
		ksl_series_drop(listener->series, ksl_mark_at(input->event), (struct ksl_mark){0},
				subject_of(listener, input->event), KSL_DROP_NO_FIELD);
		return false;
	}
	listener->series->pair->seen[side].passed++;
	return true;
}

static bool gives_row(const struct ksl_bound_side *side, const struct ksl_pair_input *input)
{
	struct ksl_capture unused;

	return side->has_row &&
	       (!side->row.pattern || ksl_operand_capture(&side->row, input, &unused));
}

static uint32_t row_of(struct ksl_series *series, const struct ksl_bound_side *side,
		       const struct ksl_pair_input *input)
{
	struct ksl_text name = {0};
	struct ksl_capture capture;

	if (side->has_row && side->row.pattern)
		name = ksl_operand_capture(&side->row, input, &capture) ? capture.text : name;
	else if (side->has_row && ksl_operand_is_present(&side->row, input->event))
		name = ksl_operand_text(&side->row, input);
	return ksl_series_row(series, name.length ? name : ksl_text_of("(none)"));
}

static void on_start(struct ksl_listener *listener, const struct ksl_bound_side *side,
		     const struct ksl_pair_input *input)
{
	static const enum ksl_repeat repeats[] = {[KSL_PAIR_REPLACE] = KSL_REPLACE,
						  [KSL_PAIR_FIRST] = KSL_KEEP_FIRST,
						  [KSL_PAIR_NESTED] = KSL_NEST};
	struct state *state = listener->state;
	const struct ksl_pair *pair = listener->series->pair->pair;
	struct ksl_start start = {.mark = ksl_mark_at(input->event),
				  .subject = subject_of(listener, input->event),
				  .value = gives_row(side, input)};

	if (pair->by.word.text)
		start.subject.row = row_of(listener->series, side, input);
	for (size_t i = 0; i < side->key_count; i++)
		ksl_note_key_field(listener, &state->starts, &start, input->event,
				   &side->keys[i].field, ksl_drop_expired_start);
	ksl_starts_open(&state->starts, listener->series, repeats[pair->parts.mode], start);
}

static void on_end(struct ksl_listener *listener, const struct ksl_bound_side *side,
		   const struct ksl_pair_input *input)
{
	struct state *state = listener->state;
	struct ksl_start start;

	if (!ksl_starts_take(&state->starts, &start)) {
		/* An end whose start failed the filter is no sign of missing events. */
		if (!state->is_period &&
		    listener->series->pair->pair->sides[KSL_START].filter.count)
			ksl_series_drop(listener->series, (struct ksl_mark){0},
					ksl_mark_at(input->event),
					subject_of(listener, input->event), KSL_DROP_START_OUTSIDE);
		else if (!state->is_period)
			ksl_starts_drop_end(&state->starts, listener->series, input->event,
					    subject_of(listener, input->event));
		return;
	}

	bool start_has_row = start.value;

	if (side->has_row && !start_has_row)
		start.subject.row = row_of(listener->series, side, input);
	/* Unseen, an end and the next start would join two intervals. */
	start.subject.needs_all_cpus = !state->of_cpus;
	if (state->of_threads)
		ksl_add_in_thread(listener->series, start.mark, ksl_mark_at(input->event),
				  start.subject);
	else
		ksl_series_add(listener->series, start.mark, ksl_mark_at(input->event),
			       start.subject);
}

/* An event that is both ends the old interval before it starts the next. */
static void on_event(struct ksl_binding *binding, const struct ksl_event *event)
{
	struct ksl_listener *listener = binding->listener;
	struct state *state = listener->state;
	const struct role *role = &state->roles.items[binding->memo];
	const struct ksl_pair_input input = {listener->system, event, &state->scratch};

	if (admit(listener, role, KSL_END, &input))
		on_end(listener, &role->sides[KSL_END], &input);
	if (admit(listener, role, KSL_START, &input))
		on_start(listener, &role->sides[KSL_START], &input);
}

static void prepare_take(struct ksl_listener *listener, bool is_last)
{
	(void)is_last;
	((struct state *)listener->state)->gave_samples |= listener->series->samples.count != 0;
}

static bool drop_if_over(struct ksl_listener *listener, const struct ksl_start *start, bool must_go)
{
	if (must_go && start->called_off) {
		ksl_drop_start(listener->series, start, start->called_off_at, KSL_DROP_NEVER_ENDS);
		return true;
	}
	return ((const struct state *)listener->state)->of_threads &&
	       ksl_drop_if_thread_died(listener, start, must_go);
}

static void sweep_pair(struct ksl_listener *listener, struct ksl_sweep *sweep)
{
	ksl_sweep_starts(listener, sweep, &((struct state *)listener->state)->starts,
			 (struct ksl_start_rules){.drop_if_over = drop_if_over});
}

static void finish(struct ksl_listener *listener)
{
	struct state *state = listener->state;
	struct ksl_series *series = listener->series;
	struct ksl_pair_metric *metric = series->pair;
	bool ends_are_recorded = state->is_period || state->gave_samples || series->samples.count;

	ksl_have_memory(listener->system,
			!state->scratch.failed && !state->starts.key.bytes.failed);
	if (state->of_cpus)
		metric->kind.gaps = KSL_GAP_ON_OWN_CPU;
	ksl_remove_expired_starts(listener, &state->starts, ksl_drop_expired_start, true);
	for (struct ksl_start start; ksl_starts_take_any(&state->starts, &start);) {
		if (start.called_off)
			ksl_drop_start(series, &start, start.called_off_at, KSL_DROP_NEVER_ENDS);
		else if (!ends_are_recorded)
			ksl_series_drop_maybe_open(series, start.mark, start.subject,
						   metric->kind.metric.record);
		else if (state->of_threads)
			ksl_add_open_in_thread(series, start.mark, start.subject);
		else
			ksl_series_add_open(series, start.mark, start.subject);
	}
}

static void list_state(void *data, struct ksl_contents *contents)
{
	struct state *state = data;

	/* A copy only finishes, and needs no roles for that. */
	if (contents->duplicates)
		state->roles.count = 0;
	for (size_t i = 0; i < state->roles.count; i++) {
		for (size_t side = 0; side < KSL_SIDES; side++)
			ksl_condition_release(&state->roles.items[i].sides[side].condition);
	}
	KSL_OWN_ARRAY(contents, state->roles);
	ksl_own_starts(contents, &state->starts);
	KSL_OWN_ARRAY(contents, state->scratch);
}

static const struct ksl_hook hooks[] = {{"*", on_event, {0}}, {0}};

const struct ksl_listener_kind ksl_pair_listener = {
	.state_size = sizeof(struct state),
	.hooks = hooks,
	.takes_type = takes_type,
	.prepare_take = prepare_take,
	.sweep = sweep_pair,
	.has_endless_rows = true,
	.finish = finish,
	.list_state = list_state,
};
