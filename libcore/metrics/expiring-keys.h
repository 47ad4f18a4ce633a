/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * In some formats an address has its number only for a while. A start that outlives such a key
 * cannot meet its end, so it is dropped, and is never open.
 */
#ifndef KSL_EXPIRING_KEYS_H
#define KSL_EXPIRING_KEYS_H

#include "libcore/engine/starts.h"
#include "libcore/system/system.h"

typedef void ksl_expired_start_handler(struct ksl_listener *listener,
				       const struct ksl_start *start);

/* The usual handler. */
void ksl_drop_expired_start(struct ksl_listener *listener, const struct ksl_start *start);

/* Removes the starts whose keys have expired, or with `is_last` all whose keys will. */
void ksl_remove_expired_starts(struct ksl_listener *listener, struct ksl_starts *starts,
			       ksl_expired_start_handler *handle, bool is_last);

/* Before a start is opened, for each field of its key. */
static inline void ksl_note_key_field(struct ksl_listener *listener, struct ksl_starts *starts,
				      struct ksl_start *start, const struct ksl_event *event,
				      const struct ksl_field *field,
				      ksl_expired_start_handler *handle)
{
	struct ksl_trace *trace = listener->system->trace;

	if (!field->expires ||
	    !trace->source->address_expiry(trace, (uint64_t)ksl_number(event, field),
					   &start->key_expiry))
		return;
	start->key_expires = starts->keys_expire = true;
	if (starts->open.keys.count >= starts->keys_before_removal)
		ksl_remove_expired_starts(listener, starts, handle, false);
}

#endif
