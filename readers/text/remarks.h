/* SPDX-License-Identifier: LGPL-2.1-only */

/* The lines among the events that are no events. */
#ifndef KSL_TEXT_REMARKS_H
#define KSL_TEXT_REMARKS_H

#include "libcore/base/text.h"

/* Blank lines, comments and rules. */
bool ksl_is_decoration(struct ksl_text line);
/* What trace-cmd report -w ends with. */
bool ksl_is_wakeup_summary(struct ksl_text line);
/* Markdown's ``` or ~~~ */
bool ksl_is_fence(struct ksl_text line);
/* The kernel's last line of a dump to its log. */
bool ksl_ends_dump(struct ksl_text line);
/* A person's "[...]" */
bool ksl_marks_omission(struct ksl_text line);
/* What the console and journald say when they fall behind the kernel. */
bool ksl_tells_of_dropped_messages(struct ksl_text line);

/* Whether a line that cannot be read seems to be part of an event. */
bool ksl_resembles_event(struct ksl_text line);
/* The same for a line of a log or of prose, where times and pids are usual. */
bool ksl_has_event_columns(struct ksl_text line);

#endif
