// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/metrics/expiring-keys.h"

#define LEAST_KEYS_BETWEEN_REMOVALS 1024

struct removal {
	struct ksl_listener *listener;
	ksl_expired_start_handler *handle;
	bool is_last;
};

void ksl_drop_expired_start(struct ksl_listener *listener, const struct ksl_start *start)
{
	ksl_series_drop(listener->series, start->mark,
			ksl_mark_without_event(start->key_expiry, start->mark.cpu), start->subject,
			KSL_DROP_KEY_EXPIRED);
}

static bool stays(struct ksl_start *start, struct ksl_text key, void *context)
{
	const struct removal *removal = context;

	(void)key;
	if (!start->key_expires ||
	    (!removal->is_last && start->key_expiry >= removal->listener->system->now))
		return true;
	removal->handle(removal->listener, start);
	return false;
}

void ksl_remove_expired_starts(struct ksl_listener *listener, struct ksl_starts *starts,
			       ksl_expired_start_handler *handle, bool is_last)
{
	struct removal removal = {listener, handle, is_last};

	if (starts->keys_expire)
		ksl_have_memory(listener->system, ksl_starts_filter(starts, stays, &removal));
	starts->keys_before_removal = 2 * starts->open.keys.count + LEAST_KEYS_BETWEEN_REMOVALS;
}
