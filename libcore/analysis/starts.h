/* SPDX-License-Identifier: LGPL-2.1-only */

/* Intervals that have started and not yet ended, by key. A zeroed set is empty. */
#ifndef KSL_STARTS_H
#define KSL_STARTS_H

#include "libcore/analysis/series.h"
#include "libcore/delta/key.h"

struct ksl_start {
	struct ksl_mark mark;
	struct ksl_subject subject;
	int64_t value; /* the analyser's own */
};

/* What a start does while one with its key is open. */
enum ksl_repeat {
	KSL_REPLACE, /* the other one counts as dropped */
	KSL_RENEW,   /* the other one was called off, and does not count */
	KSL_KEEP_FIRST,
	KSL_NEST,  /* the newest ends first */
	KSL_QUEUE, /* the oldest ends first */
};

struct ksl_start_node;

struct ksl_starts {
	struct ksl_packed_key key; /* build it before each start or end */
	struct ksl_map chains;
	KSL_ARRAY(struct ksl_start_node) nodes;
	uint32_t free_node;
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
/* Removes the start that ends next. False if there is none. */
bool ksl_starts_take(struct ksl_starts *starts, struct ksl_start *start);
/* Makes a sample of that start, or counts a dropped end. */
void ksl_starts_close(struct ksl_starts *starts, struct ksl_series *series,
		      const struct ksl_event *end);

/* These two empty the set. A NULL reason counts nothing. */
void ksl_starts_drop_all(struct ksl_starts *starts, struct ksl_series *series, const char *reason);
void ksl_starts_list_as_open(struct ksl_starts *starts, struct ksl_series *series);
void ksl_starts_release(struct ksl_starts *starts);

#endif
