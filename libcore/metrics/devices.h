/* SPDX-License-Identifier: LGPL-2.1-only */

/* A block device's moments belong to the oldest request that it has in flight. */
#ifndef KSL_DEVICES_H
#define KSL_DEVICES_H

#include "libcore/system/history/history.h"

/* A zeroed one is empty. */
struct ksl_devices {
	const struct ksl_series *requests;
	KSL_ARRAY(ksl_moment_list) moments; /* by device */
};

/* From a finished series. */
bool ksl_devices_init(struct ksl_devices *devices, const struct ksl_series *requests);
void ksl_devices_release(struct ksl_devices *devices);

/* Requests are numbered through the samples, and on through those that never completed. */
static inline const struct ksl_stored_sample *ksl_request_at(const struct ksl_series *requests,
							     uint32_t id)
{
	return id < requests->samples.count
		       ? &requests->samples.items[id]
		       : &requests->open_waits.items[id - requests->samples.count];
}

static inline uint32_t ksl_device_of(const struct ksl_series *requests,
				     const struct ksl_stored_sample *request)
{
	return requests->device_of_row.items[ksl_subject_of(requests, request)->row];
}

/* The same, for a sample or an open interval as users get it. */
uint32_t ksl_device_of_sample(const struct ksl_sample *sample);

#endif
