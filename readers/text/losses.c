// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/text/losses.h"

#include "readers/text/place.h"
#include "readers/text/tokens.h"

#include <inttypes.h>
#include <stdlib.h>

#define SHOWN_BYTES 120

/* The kernel's "CPU:1 [LOST 9 EVENTS]" and trace-cmd's "CPU:1 [9 EVENTS DROPPED]". */
static bool read_lost(struct ksl_text line, int64_t *cpu, int64_t *count)
{
	if (!ksl_take_through(&line, "CPU:") || !ksl_take_count(&line, KSL_MAX_CPUS - 1, cpu) ||
	    !ksl_skip_blanks(&line) || !ksl_take_char(&line, '['))
		return false;
	ksl_take_prefix(&line, "LOST ");
	ksl_take_count(&line, INT64_MAX, count);
	return ksl_starts_with(ksl_trim(line), "EVENTS");
}

static bool read_started(struct ksl_text line, int64_t *cpu)
{
	return ksl_take_through(&line, "## CPU ") && ksl_take_count(&line, KSL_MAX_CPUS - 1, cpu) &&
	       ksl_starts_with(line, " buffer started");
}

void ksl_losses_add(struct ksl_losses *losses, int cpu, int64_t count)
{
	losses->cpu_count = KSL_MAX(losses->cpu_count, (size_t)cpu + 1);
	ksl_add_loss(&losses->cpus[cpu].lost, count ? count : KSL_LOST_UNCOUNTED);
}

bool ksl_losses_read_line(struct ksl_losses *losses, struct ksl_text line)
{
	int64_t cpu, count = KSL_LOST_UNCOUNTED;

	/* The kernel never prints this line above the first event. */
	if (read_started(line, &cpu))
		losses->start_trimmed |= !losses->any_event;
	else if (!read_lost(line, &cpu, &count))
		return false;
	ksl_losses_add(losses, (int)cpu, count);
	return true;
}

void ksl_losses_skip_line(struct ksl_losses *losses, const struct ksl_lines *lines, bool broken)
{
	ksl_losses_skip_text(losses, lines->number, lines->latest, broken);
}

void ksl_losses_skip_text(struct ksl_losses *losses, uint64_t number, struct ksl_text line,
			  bool broken)
{
	bool among_events = broken && losses->any_event;
	struct ksl_unread *unread = among_events ? &losses->broken : &losses->stray;

	line = ksl_trim(line);
	losses->after_broken_line |= among_events;
	if (unread->count++)
		return;
	unread->first_number = number;
	unread->first = ksl_printable(ksl_take(&line, SHOWN_BYTES));
}

static void end_lost_events(struct ksl_losses *losses, int cpu, int64_t time_plus_one, int64_t end)
{
	int64_t start = time_plus_one ? KSL_MIN(time_plus_one - 1, end) : INT64_MIN;

	ksl_cursor_add_gap(losses->cursor,
			   (struct ksl_gap){cpu, start, end, losses->cpus[cpu].lost});
	losses->cpus[cpu].lost = 0;
}

/* Lines are in the order of time, so the event lay between its neighbours. Its CPU is unknown. */
static void end_broken_lines(struct ksl_losses *losses, int cpu, int64_t end)
{
	ksl_cursor_add_gap(losses->cursor, (struct ksl_gap){cpu, KSL_MIN(losses->latest_time, end),
							    end, KSL_LOST_UNCOUNTED});
	losses->after_broken_line = false;
}

static int64_t *latest_time_of(struct ksl_losses *losses, const struct ksl_event *event)
{
	int64_t *time = NULL;

	if (event->buffer) {
		int key[] = {event->buffer, event->cpu};

		losses->instance_times.value_size = sizeof(*time);
		time = ksl_map_put(&losses->instance_times, key, sizeof(key));
	}
	return time ? time : &losses->cpus[event->cpu].time_plus_one;
}

void ksl_losses_note_event(struct ksl_losses *losses, struct ksl_event *event)
{
	int64_t *time_plus_one = latest_time_of(losses, event);

	/* As if the kernel had printed "buffer started", which some tracers and options omit. */
	if (!*time_plus_one && losses->overwritten && losses->any_event && !losses->start_trimmed &&
	    !losses->cpus[event->cpu].lost)
		losses->cpus[event->cpu].lost = KSL_LOST_UNCOUNTED;
	event->lost = losses->cpus[event->cpu].lost;
	if (event->lost)
		end_lost_events(losses, event->cpu, *time_plus_one, event->time);
	if (losses->after_broken_line) {
		end_broken_lines(losses, event->cpu, event->time);
		event->lost = KSL_LOST_UNCOUNTED;
	}
	*time_plus_one = event->time + 1;
	losses->cpu_count = KSL_MAX(losses->cpu_count, (size_t)event->cpu + 1);
	losses->any_event = true;
	losses->latest_time = event->time;
	losses->latest_cpu = event->cpu;
}

static void report(struct ksl_losses *losses, const struct ksl_unread *unread,
		   enum ksl_severity severity, const char *kind)
{
	const char *first = unread->first ? unread->first : "";

	if (unread->count == 1)
		ksl_cursor_warn(losses->cursor, severity,
				"1 %s could not be read, line %" PRIu64 ": %s", kind,
				unread->first_number, first);
	else if (unread->count)
		ksl_cursor_warn(losses->cursor, severity,
				"%" PRIu64 " %ss could not be read; the first is line %" PRIu64
				": %s",
				unread->count, kind, unread->first_number, first);
}

void ksl_losses_finish(struct ksl_losses *losses)
{
	for (int cpu = 0; cpu < KSL_MAX_CPUS; cpu++) {
		if (losses->cpus[cpu].lost)
			end_lost_events(losses, cpu, losses->cpus[cpu].time_plus_one, INT64_MAX);
	}
	if (losses->after_broken_line)
		end_broken_lines(losses, losses->latest_cpu, INT64_MAX);
	report(losses, &losses->broken, KSL_DAMAGE, "event line");
	report(losses, &losses->stray, losses->any_event ? KSL_NOTICE : KSL_DAMAGE, "line");
}

void ksl_losses_tell(const struct ksl_losses *losses, struct ksl_buffer *place)
{
	KSL_PLACE_ADD(place, losses->overwritten);
	KSL_PLACE_ADD(place, losses->start_trimmed);
	KSL_PLACE_ADD(place, losses->broken.count);
	KSL_PLACE_ADD(place, losses->cpu_count);
	ksl_buffer_add(place, losses->cpus, losses->cpu_count * sizeof(*losses->cpus));
	ksl_place_add_map(place, &losses->instance_times);
}

bool ksl_losses_resume(struct ksl_losses *losses, struct ksl_text *place)
{
	losses->any_event = true;
	KSL_PLACE_TAKE(place, losses->overwritten);
	KSL_PLACE_TAKE(place, losses->start_trimmed);
	KSL_PLACE_TAKE(place, losses->broken.count);
	KSL_PLACE_TAKE(place, losses->cpu_count);
	ksl_place_take(place, losses->cpus, losses->cpu_count * sizeof(*losses->cpus));
	return ksl_place_take_map(place, &losses->instance_times);
}

void ksl_losses_release(struct ksl_losses *losses)
{
	ksl_map_release(&losses->instance_times);
	free(losses->broken.first);
	free(losses->stray.first);
}
