/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Arm CoreSight trace inside a perf.data. The container hands over what it meets while it opens
 * the file, in the file's order. Every call but the first does nothing for a NULL `etm`.
 */
#ifndef KSL_CORESIGHT_H
#define KSL_CORESIGHT_H

#include "libcore/event/source.h"

#define KSL_AUXTRACE_CS_ETM 3 /* the type of AUXTRACE_INFO that is CoreSight's */

struct ksl_etm;
struct ksl_etm_walk;

/*
 * `info` is what follows the type and the reserved word of AUXTRACE_INFO. Sets trace->coresight.
 * NULL, after a KSL_DAMAGE warning, if it cannot be read.
 */
struct ksl_etm *ksl_etm_new(struct ksl_trace *trace, struct ksl_text info, bool swap);
void ksl_etm_free(struct ksl_etm *etm);

/* A stretch of an AUX buffer. Its `cpu` is KSL_NO_CPU where the recording is per thread. */
struct ksl_aux_span {
	uint64_t offset, size; /* as the record has them */
	int cpu, tid;
};

/* AUXTRACE: the span's bytes lie at `position` in the file. */
void ksl_etm_add_block(struct ksl_etm *etm, struct ksl_aux_span span, uint64_t position);
/* AUX, with the CPU and thread of its sample ID, or -1. */
void ksl_etm_add_aux(struct ksl_etm *etm, struct ksl_aux_span span, uint64_t flags);
/* AUX_OUTPUT_HW_ID, with the CPU of its sample ID. */
void ksl_etm_add_hw_id(struct ksl_etm *etm, int cpu, uint64_t hw_id);

/* What follows the header of TIME_CONV, which may come before AUXTRACE_INFO: keep it until then. */
void ksl_etm_set_time_conv(struct ksl_etm *etm, struct ksl_text body, bool swap);

/* What else is on the file's timeline. */
enum ksl_etm_company {
	KSL_ETM_ALONE,
	KSL_ETM_WITH_PERF_CLOCK,  /* tracepoints, on perf's default clock */
	KSL_ETM_WITH_OTHER_CLOCK, /* tracepoints with use_clockid */
};

/*
 * Call it last, once the trace has its clock. Adds event types and, for KSL_ETM_ALONE, sets the
 * clock and unit. `fd` must stay open as long as `etm`. False when memory runs out.
 */
bool ksl_etm_finish(struct ksl_etm *etm, int fd, enum ksl_etm_company company);

/* For the source's begin(): adds a lane for each traced CPU. `*walk` may stay NULL. */
bool ksl_etm_begin(const struct ksl_etm *etm, struct ksl_cursor *cursor, struct ksl_etm_walk **walk,
		   struct ksl_error *error);
/* 0 to 1 */
double ksl_etm_progress(const struct ksl_etm_walk *walk);
void ksl_etm_end(struct ksl_etm_walk *walk);

#endif
