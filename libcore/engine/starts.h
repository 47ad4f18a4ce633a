/* SPDX-License-Identifier: LGPL-2.1-only */

/* The delta engine as metrics use it: each interval has a subject, and ends in a series. */
#ifndef KSL_STARTS_H
#define KSL_STARTS_H

#include "libcore/engine/series.h"

struct ksl_start {
	struct ksl_mark mark;
	struct ksl_subject subject;
	int64_t value;	  /* the listener's own */
	bool called_off;  /* an event has shown that it may never end */
	bool key_expires; /* see expiring-keys.h */
	int64_t called_off_at, key_expiry;
};

/* A zeroed set is empty. */
struct ksl_starts {
	struct ksl_packed_key key; /* build it before each start or end */
	struct ksl_intervals open;
	struct ksl_map lone_ends; /* the keys that have had an end without a start */
	bool keys_expire;	  /* then a lone end is not dropped, since its start is */
	size_t keys_before_removal;
};

/* The usual keys. For others, use ksl_key_begin() and its kin on `key`. */
static inline void ksl_starts_key(struct ksl_starts *starts, int64_t first, int64_t second)
{
	ksl_key_begin(&starts->key);
	ksl_key_add_number(&starts->key, first);
	ksl_key_add_number(&starts->key, second);
}

/* An address, which text traces have as text. */
void ksl_starts_key_field(struct ksl_starts *starts, const struct ksl_event *event,
			  const struct ksl_field *field);

void ksl_starts_open(struct ksl_starts *starts, struct ksl_series *series, enum ksl_repeat repeat,
		     struct ksl_start start);
/* The start that ends next, until the set changes; or NULL. */
struct ksl_start *ksl_starts_find(struct ksl_starts *starts);
/* Removes that start. False if there is none. */
bool ksl_starts_take(struct ksl_starts *starts, struct ksl_start *start);
/* The same, under any key. */
bool ksl_starts_take_any(struct ksl_starts *starts, struct ksl_start *start);
/* Drops an end that has no start. The first under each key may have begun before the trace. */
void ksl_starts_drop_end(struct ksl_starts *starts, struct ksl_series *series,
			 const struct ksl_event *end, struct ksl_subject subject);

/* Counts a start as dropped at `time`, or as it was called off. */
void ksl_drop_start(struct ksl_series *series, const struct ksl_start *start, int64_t time,
		    enum ksl_drop_reason reason);

/* Empties the set. */
void ksl_starts_drop_all(struct ksl_starts *starts, struct ksl_series *series, int64_t time,
			 enum ksl_drop_reason reason);

typedef bool ksl_start_filter(struct ksl_start *start, struct ksl_text key, void *context);

/* Asks of each start whether it stays, and `stays` may change it. False when memory runs out. */
bool ksl_starts_filter(struct ksl_starts *starts, ksl_start_filter *stays, void *context);
void ksl_own_starts(struct ksl_contents *contents, struct ksl_starts *starts);

#endif
