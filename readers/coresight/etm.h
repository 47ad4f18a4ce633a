/* SPDX-License-Identifier: LGPL-2.1-only */

/* What the parts of the CoreSight reader share. */
#ifndef KSL_ETM_H
#define KSL_ETM_H

#include "readers/coresight/coresight.h"
#include "readers/coresight/timeline.h"

enum ksl_etm_protocol { KSL_ETMV3, KSL_PTM, KSL_ETMV4, KSL_ETE };

/* One CPU's trace unit. */
struct ksl_etm_unit {
	struct ksl_coresight_cpu *setup; /* in trace->coresight */
	enum ksl_etm_protocol protocol;
	uint32_t sink; /* within which its trace ID is unique; 0 if the kernel does not say */
	struct ksl_timeline timeline;
};

/* An AUXTRACE or an AUX record. */
struct ksl_aux_record {
	struct ksl_aux_span span;
	int queue;	   /* the CPU or the thread whose buffer it is */
	uint64_t position; /* of AUXTRACE */
	uint64_t flags;	   /* of AUX */
};

typedef KSL_ARRAY(struct ksl_aux_record) ksl_aux_records;

struct ksl_etm {
	struct ksl_trace *trace;
	struct ksl_etm_unit *units;
	size_t unit_count;
	bool has_hw_ids;
	ksl_aux_records blocks, fills;
	struct ksl_etm_clock clock;
	const struct ksl_event_type *types[KSL_ETM_KINDS];
	bool decoded;
	bool out_of_memory;
};

/* Bytes that decode on their own: what one run of the trace units put in a buffer. */
struct ksl_etm_piece {
	uint64_t position, size;
	struct ksl_etm_unit *unit; /* of the buffer's CPU, or NULL */
	int tid;		   /* where one thread was traced; else KSL_NO_PID */
	bool raw;		   /* one unit's bytes, not frames with trace IDs */
	bool cut;		   /* trace was lost after it */
};

/* Fills in the units and trace->coresight. Returns NULL, or what is wrong. */
const char *ksl_etm_read_metadata(struct ksl_etm *etm, struct ksl_text info, bool swap);
/* 0 if the unit has none of that name. */
uint32_t ksl_etm_register(const struct ksl_etm_unit *unit, const char *name);
/* KSL_NO_TRACE_ID for a value that no source may have. */
int ksl_etm_trace_id(uint64_t value);

/* Fills the units' timelines. Only a build with libopencsd has it. */
void ksl_etm_decode(struct ksl_etm *etm, int fd, const struct ksl_etm_piece *pieces, size_t count);

bool ksl_etm_add_types(struct ksl_etm *etm);

#endif
