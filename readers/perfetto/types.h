/* SPDX-License-Identifier: LGPL-2.1-only */

/* A file's event types, which are all made as it is opened, and the records of their events. */
#ifndef KSL_PF_TYPES_H
#define KSL_PF_TYPES_H

#include "libcore/event/source.h"
#include "readers/perfetto/addresses.h"
#include "readers/perfetto/bundle.h"
#include "readers/perfetto/table.h"

#define KSL_PF_MAX_FIELDS 256
#define KSL_PF_SMALL_IDS 1024

struct ksl_pf_slot {
	uint8_t form; /* enum ksl_pf_form; 0 if the field is not read */
	uint32_t offset;
};

struct ksl_pf_type {
	struct ksl_event_type *type;
	const struct ksl_pf_known_event *known; /* or NULL */
	bool is_described;
	uint64_t learned_in; /* the count of bundles, when it last learned from an event */
	/* By a field's number. In the old generic form, by its entry in `field_names` instead. */
	KSL_ARRAY(struct ksl_pf_slot) slots;
	struct ksl_map field_names;
};

struct ksl_pf_types {
	struct ksl_trace *trace;
	KSL_ARRAY(struct ksl_pf_type *) all;
	struct ksl_pf_type *by_small_id[KSL_PF_SMALL_IDS];
	struct ksl_map by_id, by_name; /* of pointers; the second is for the old generic form */
	uint64_t bundles;
	bool has_functions;
};

/* Adds the types and fields that the bundle shows. False past a limit, or without memory. */
bool ksl_pf_types_learn(struct ksl_pf_types *types, const struct ksl_pf_bundle *bundle);
void ksl_pf_types_release(struct ksl_pf_types *types);

/* NULL if it has not been learned. */
const struct ksl_pf_type *ksl_pf_type_of(const struct ksl_pf_types *types,
					 const struct ksl_pf_plain_event *event);
/* False if the event is malformed, or memory runs out. */
bool ksl_pf_write_record(const struct ksl_pf_type *type, const struct ksl_pf_plain_event *event,
			 const struct ksl_pf_addresses *addresses, struct ksl_buffer *record);

#endif
