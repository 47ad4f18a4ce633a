// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/has-events.h"

#include "libcore/event/cursor.h"

static bool wants_no_fields(const struct ksl_event_type *type, void *context)
{
	(void)type;
	(void)context;
	return false;
}

bool ksl_trace_has_events(struct ksl_trace *trace, bool whole, bool *damaged,
			  struct ksl_error *error)
{
	struct ksl_cursor *cursor = ksl_cursor_open_for(trace, wants_no_fields, NULL, error);

	if (!cursor)
		return false;

	/* The panel can still show how a CoreSight capture was set up. */
	bool shows = ksl_cursor_next(cursor) || ksl_trace_coresight(trace);

	while (shows && whole && ksl_cursor_next(cursor))
		continue;

	const char *damage = ksl_cursor_damage(cursor);

	if (damaged)
		*damaged = damage != NULL;
	if (!shows)
		ksl_error_set(error, "%s holds no events%s%s", trace->path, damage ? ": " : "",
			      damage ? damage : "");
	ksl_cursor_close(cursor);
	return shows;
}

bool ksl_trace_read_types(struct ksl_trace *trace, struct ksl_error *error)
{
	return ksl_trace_has_events(trace, true, NULL, error);
}
