// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/engine/starts.h"

static const struct ksl_interval_sizes sizes = {.start = sizeof(struct ksl_start)};

void ksl_starts_key_field(struct ksl_starts *starts, const struct ksl_event *event,
			  const struct ksl_field *field)
{
	ksl_key_begin(&starts->key);
	if (field->kind == KSL_FIELD_TEXT)
		ksl_key_add_text(&starts->key, ksl_event_text(event, field));
	else
		ksl_key_add_number(&starts->key, ksl_number(event, field));
}

void ksl_drop_start(struct ksl_series *series, const struct ksl_start *start, int64_t time,
		    enum ksl_drop_reason reason)
{
	ksl_series_drop(series, start->mark,
			ksl_mark_without_event(start->called_off ? start->called_off_at : time,
					       start->mark.cpu),
			start->subject, reason);
}

void ksl_starts_open(struct ksl_starts *starts, struct ksl_series *series, enum ksl_repeat repeat,
		     struct ksl_start start)
{
	struct ksl_open_key *key = ksl_intervals_key(&starts->open, sizes, &starts->key);

	if (key && key->is_open && repeat == KSL_REPLACE) {
		const struct ksl_start *old = ksl_next_start(key);

		ksl_drop_start(series, old, start.mark.time,
			       old->called_off ? KSL_DROP_NEVER_ENDS : KSL_DROP_NO_END);
	}
	series->out_of_memory |=
		!key || !ksl_intervals_open(&starts->open, sizes, key, repeat, &start);
}

struct ksl_start *ksl_starts_find(struct ksl_starts *starts)
{
	struct ksl_open_key *key =
		ksl_map_value(&starts->open.keys, ksl_intervals_find(&starts->open, &starts->key));

	return key ? ksl_next_start(key) : NULL;
}

bool ksl_starts_take(struct ksl_starts *starts, struct ksl_start *start)
{
	return ksl_intervals_close(&starts->open, sizes,
				   ksl_intervals_find(&starts->open, &starts->key), start);
}

bool ksl_starts_take_any(struct ksl_starts *starts, struct ksl_start *start)
{
	size_t keys = starts->open.keys.count;

	return keys && ksl_intervals_close(&starts->open, sizes, (uint32_t)keys - 1, start);
}

void ksl_starts_drop_end(struct ksl_starts *starts, struct ksl_series *series,
			 const struct ksl_event *end, struct ksl_subject subject)
{
	const struct ksl_buffer *key = &starts->key.bytes;
	size_t known = starts->lone_ends.count;

	if (starts->keys_expire)
		return;
	series->out_of_memory |=
		!ksl_key_finish(&starts->key) ||
		ksl_map_add(&starts->lone_ends, key->items, key->count) == KSL_MAP_NONE;
	ksl_series_drop(series, (struct ksl_mark){0}, ksl_mark_at(end), subject,
			starts->lone_ends.count > known ? KSL_DROP_START_OUTSIDE
							: KSL_DROP_NO_START);
}

void ksl_starts_drop_all(struct ksl_starts *starts, struct ksl_series *series, int64_t time,
			 enum ksl_drop_reason reason)
{
	for (struct ksl_start start; ksl_starts_take_any(starts, &start);)
		ksl_drop_start(series, &start, time, reason);
}

static bool copy_if_set(struct ksl_start *start, struct ksl_text key, void *context)
{
	struct ksl_intervals *kept = context;

	if (!start->mark.set)
		return true;

	struct ksl_open_key *open = ksl_map_put(&kept->keys, key.bytes, key.length);

	return open && ksl_intervals_open(kept, sizes, open, KSL_QUEUE, start);
}

/* Unsets the mark of each start that fails. Returns whether all passed. */
static bool test_all(struct ksl_intervals *open, ksl_start_filter *test, void *context)
{
	bool all_passed = true;

	for (uint32_t entry = 0; entry < open->keys.count; entry++) {
		struct ksl_open_key *key = ksl_map_value(&open->keys, entry);

		for (struct ksl_start *start = ksl_next_start(key); start;
		     start = ksl_start_after(open, key, start)) {
			if (!test(start, ksl_map_key_of(key), context))
				all_passed = start->mark.set = false;
		}
	}
	return all_passed;
}

bool ksl_starts_filter(struct ksl_starts *starts, ksl_start_filter *stays, void *context)
{
	if (test_all(&starts->open, stays, context))
		return true;

	struct ksl_intervals kept = {.keys.value_size = starts->open.keys.value_size};
	bool copied = test_all(&starts->open, copy_if_set, &kept);

	ksl_own_intervals(&(struct ksl_contents){0}, &starts->open);
	starts->open = kept;
	return copied;
}

void ksl_own_starts(struct ksl_contents *contents, struct ksl_starts *starts)
{
	KSL_OWN_ARRAY(contents, starts->key.bytes);
	ksl_own_intervals(contents, &starts->open);
	ksl_own_map(contents, &starts->lone_ends);
}
