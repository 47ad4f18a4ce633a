// SPDX-License-Identifier: LGPL-2.1-only

#include "libcore/metrics/devices.h"

#include <stdlib.h>

/*
 * Requests come by their ends. One that began before the latest moments' requests did was in flight
 * all through them, so it takes their place.
 */
static bool add_request(struct ksl_devices *devices, uint32_t id)
{
	const struct ksl_stored_sample *request = ksl_request_at(devices->requests, id);
	ksl_moment_list *moments =
		&devices->moments.items[ksl_device_of(devices->requests, request)];
	int64_t start = request->end - request->duration;
	struct ksl_moment moment = {start, {.id = id, .kind = KSL_ACTOR_REQUEST}};

	for (; moments->count; moments->count--) {
		const struct ksl_stored_sample *other = ksl_request_at(
			devices->requests, moments->items[moments->count - 1].who.id);

		if (other->end - other->duration <= start) {
			moment.time = KSL_MAX(start, other->end);
			break;
		}
	}
	return ksl_moments_add(devices->requests->storage, moments, moment);
}

bool ksl_devices_init(struct ksl_devices *devices, const struct ksl_series *requests)
{
	devices->requests = requests;
	if (!KSL_COVER(devices->moments, requests->devices.texts.count))
		return false;
	for (uint32_t id = 0; id < requests->samples.count + requests->open_waits.count; id++) {
		ksl_storage_keep_level_at(requests->storage, id);
		if (!add_request(devices, id))
			return false;
	}
	return true;
}

void ksl_devices_release(struct ksl_devices *devices)
{
	for (size_t i = 0; i < devices->moments.count; i++)
		ksl_own_moments(&(struct ksl_contents){.storage = devices->requests->storage},
				&devices->moments.items[i]);
	free(devices->moments.items);
}

/* A sample's row is the very text that the series holds. */
uint32_t ksl_device_of_sample(const struct ksl_sample *sample)
{
	const struct ksl_series *requests = sample->series;
	size_t row = 0;

	if (sample->index != KSL_NO_SAMPLE)
		return ksl_device_of(requests, &requests->samples.items[sample->index]);
	while (requests->rows.texts.items[row] != sample->row)
		row++;
	return requests->device_of_row.items[row];
}
