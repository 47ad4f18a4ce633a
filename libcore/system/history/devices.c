// SPDX-License-Identifier: LGPL-2.1-only

/* A block device's moments belong to the oldest request that it has in flight. */
#include "libcore/system/history/history.h"

#include <stdlib.h>

/* A row is a device, a blank and an operation. */
static bool number_devices(struct ksl_history *history)
{
	const struct ksl_names *rows = &history->requests->rows;
	struct ksl_map devices = {0};
	bool numbered = true;

	for (size_t row = 0; numbered && row < rows->texts.count; row++) {
		const char *name = rows->texts.items[row];
		uint32_t device = ksl_map_add(&devices, name, strcspn(name, " "));

		numbered = device != KSL_MAP_NONE && KSL_PUSH(history->device_of_row, device) &&
			   KSL_COVER(history->devices, device);
	}
	ksl_map_release(&devices);
	return numbered;
}

/*
 * Requests come by their ends. One that began before the latest moments' requests did was in flight
 * all through them, so it takes their place.
 */
static bool add_request(struct ksl_history *history, uint32_t id)
{
	const struct ksl_stored_sample *request = ksl_history_request(history, id);
	ksl_moment_list *moments = &history->devices.items[ksl_history_device(history, request)];
	int64_t start = request->end - request->duration;
	struct ksl_moment moment = {start, {.id = id, .kind = KSL_ACTOR_REQUEST}};

	for (; moments->count; moments->count--) {
		const struct ksl_stored_sample *other =
			ksl_history_request(history, moments->items[moments->count - 1].who.id);

		if (other->end - other->duration <= start) {
			moment.time = KSL_MAX(start, other->end);
			break;
		}
	}
	return KSL_PUSH(*moments, moment);
}

bool ksl_history_add_devices(struct ksl_analysis *analysis)
{
	struct ksl_history *history = analysis->history;
	const struct ksl_series *requests = ksl_analysis_find_series(analysis, "block", NULL);

	history->requests = requests;
	if (!requests)
		return true;
	if (!number_devices(history))
		return false;
	for (uint32_t id = 0; id < requests->samples.count + requests->open_waits.count; id++) {
		if (!add_request(history, id))
			return false;
	}
	return true;
}

uint32_t ksl_history_device_of(const struct ksl_history *history, const struct ksl_sample *sample)
{
	size_t row = 0;

	if (sample->index != KSL_NO_SAMPLE)
		return ksl_history_device(history,
					  &history->requests->samples.items[sample->index]);
	while (strcmp(history->requests->rows.texts.items[row], sample->row) != 0)
		row++;
	return history->device_of_row.items[row];
}
