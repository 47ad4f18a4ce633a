/* SPDX-License-Identifier: LGPL-2.1-only */

/* How the events of one CTF class become records. It is worked out once, from the metadata. */
#ifndef KSL_CTF_PLAN_H
#define KSL_CTF_PLAN_H

#include "readers/ctf/decoder/dialect.h"
#include "readers/ctf/decoder/values.h"

enum scope { PAYLOAD, STREAM_CONTEXT, EVENT_CONTEXT, SCOPES };

struct step {
	enum { NOTHING, NUMBER, ENUMERATION, STRING, NUMBERS, PRINTED, STRUCTURE, VARIANT } action;
	enum conversion conversion;
	bool is_signed;
	uint32_t slot;		      /* the field of the record that it fills */
	KSL_ARRAY(struct step) parts; /* a structure's members, or a variant's options */
};

/* A member of a scope, which is read even where the record is not wanted. */
struct member {
	bool exists, is_signed;
	enum scope scope;
	uint64_t index;
};

struct plan {
	const struct dialect *dialect;
	struct ksl_event_type layout; /* only its fields */
	uint32_t type;
	struct step scopes[SCOPES];
	struct member pid, cpu, flags, preempt_count;
	struct member named_task, task_name;
};

struct plans {
	struct ksl_map by_class; /* of struct plan */
	struct ksl_map types;	 /* by description, as classes that look alike share a type */
};

/* Adds the class's type to `description`, if it is new. */
void add_plan(struct plans *plans, const bt_event_class *class, const struct dialect *dialect,
	      struct ksl_buffer *description);

#endif
