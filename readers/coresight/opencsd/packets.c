// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/coresight/opencsd/packets.h"

#include <opencsd/c_api/ocsd_c_api_types.h>

/* ETMv3 and PTM do not tell the privilege. Linux's default split of the addresses does. */
#define ARM32_KERNEL_START 0xbf000000
#define ARM32_ASID_BITS 8

static void set_pid(struct ksl_etm_place *place, uint32_t pid)
{
	/* 0 may be the idle task, or a kernel that does not put pids there. */
	if (pid && pid <= INT32_MAX)
		place->pid = (int32_t)pid;
	else if (place->context_id || place->vmid)
		place->pid = KSL_NO_PID;
}

static void lose_sync(struct ksl_packet_sink *sink, bool damaged)
{
	sink->in_sync = false;
	sink->unit->timeline.damaged |= damaged;
	ksl_timeline_lose(&sink->unit->timeline, KSL_ETM_LOST);
}

/* ---- ETMv4 and ETE ---- */

static struct ksl_etm_place etm4_place(const struct ksl_packet_sink *sink,
				       const ocsd_etmv4_i_pkt *packet)
{
	struct ksl_etm_place place = sink->unit->timeline.place;
	const etmv4_context_t *context = &packet->context;

	place.address = packet->v_addr.val;
	if (!context->updated)
		return place;
	place.level = (int16_t)context->EL;
	place.secure = !context->NS;
	if (sink->pid_in_vmid ? context->updated_v : context->updated_c)
		set_pid(&place, sink->pid_in_vmid ? context->VMID : context->ctxtID);
	if (context->updated_c)
		place.context_id = context->ctxtID;
	if (context->updated_v)
		place.vmid = context->VMID;
	return place;
}

static bool is_etm4_address(ocsd_etmv4_i_pkt_type type)
{
	return type >= ETM4_PKT_I_ADDR_CTXT_L_32IS0 && type <= ETM4_PKT_I_ADDR_L_64IS1 &&
	       type != ETE_PKT_I_TS_MARKER;
}

static void take_etm4(struct ksl_packet_sink *sink, const ocsd_etmv4_i_pkt *packet)
{
	struct ksl_timeline *timeline = &sink->unit->timeline;
	ocsd_etmv4_i_pkt_type type = packet->type;

	sink->in_sync |= type == ETM4_PKT_I_ASYNC;
	if (!sink->in_sync)
		return;
	if (type >= ETM4_PKT_I_Q && type < ETM4_PKT_I_ASYNC)
		ksl_timeline_execute(timeline);
	else if (is_etm4_address(type))
		ksl_timeline_go_to(timeline, etm4_place(sink, packet));
	else if (type == ETM4_PKT_I_TIMESTAMP)
		ksl_timeline_stamp(timeline, packet->ts.timestamp);
	else if (type == ETM4_PKT_I_CTXT)
		ksl_timeline_switch_context(timeline, etm4_place(sink, packet));
	else if (type == ETM4_PKT_I_EXCEPT)
		ksl_timeline_add(timeline, KSL_ETM_EXCEPTION, packet->exception_info.exceptionType);
	else if (type == ETM4_PKT_I_EXCEPT_RTN)
		ksl_timeline_add(timeline, KSL_ETM_RETURN, 0);
	else if (type == ETM4_PKT_I_TRACE_ON)
		ksl_timeline_trace_on(timeline);
	else if (type == ETM4_PKT_I_OVERFLOW)
		ksl_timeline_lose(timeline, KSL_ETM_OVERFLOW);
	else if (type == ETM4_PKT_I_NOTSYNC ||
		 (type >= ETM4_PKT_I_BAD_SEQUENCE && type <= ETM4_PKT_I_RESERVED_CFG))
		lose_sync(sink, type != ETM4_PKT_I_NOTSYNC);
}

/* ---- ETMv3 and PTM, which say the same things in types of their own ---- */

enum arm32_kind { OTHER, SYNC, UNSYNCED, BAD, ATOMS, BRANCH, I_SYNC, CONTEXT, RETURN, TIMESTAMP };

struct arm32_packet {
	enum arm32_kind kind;
	ocsd_iSync_reason reason;
	uint64_t address, timestamp;
	uint32_t context_id, vmid;
	uint16_t exception; /* 0 for none */
	bool secure;
};

#define ARM32_PACKET(packet, kinds, sync_reason)                                                   \
	((struct arm32_packet){                                                                    \
		.kind = (size_t)(packet)->type < KSL_LENGTH(kinds) ? (kinds)[(packet)->type]       \
								   : OTHER,                        \
		.reason = (sync_reason),                                                           \
		.address = (packet)->addr.val,                                                     \
		.timestamp = (packet)->timestamp,                                                  \
		.context_id = (packet)->context.ctxtID,                                            \
		.vmid = (packet)->context.VMID,                                                    \
		.exception = (packet)->exception.bits.present ? (packet)->exception.number : 0,    \
		.secure = !(packet)->context.curr_NS,                                              \
	})

static struct arm32_packet from_etm3(const ocsd_etmv3_pkt *packet)
{
	static const enum arm32_kind kinds[] = {
		[ETM3_PKT_NOTSYNC] = UNSYNCED,	    [ETM3_PKT_BRANCH_ADDRESS] = BRANCH,
		[ETM3_PKT_A_SYNC] = SYNC,	    [ETM3_PKT_I_SYNC] = I_SYNC,
		[ETM3_PKT_I_SYNC_CYCLE] = I_SYNC,   [ETM3_PKT_P_HDR] = ATOMS,
		[ETM3_PKT_CONTEXT_ID] = CONTEXT,    [ETM3_PKT_VMID] = CONTEXT,
		[ETM3_PKT_EXCEPTION_EXIT] = RETURN, [ETM3_PKT_TIMESTAMP] = TIMESTAMP,
		[ETM3_PKT_BAD_SEQUENCE] = BAD,	    [ETM3_PKT_BAD_TRACEMODE] = BAD,
		[ETM3_PKT_RESERVED] = BAD,
	};

	return ARM32_PACKET(packet, kinds, packet->isync_info.reason);
}

static struct arm32_packet from_ptm(const ocsd_ptm_pkt *packet)
{
	static const enum arm32_kind kinds[] = {
		[PTM_PKT_NOTSYNC] = UNSYNCED,	 [PTM_PKT_BRANCH_ADDRESS] = BRANCH,
		[PTM_PKT_A_SYNC] = SYNC,	 [PTM_PKT_I_SYNC] = I_SYNC,
		[PTM_PKT_ATOM] = ATOMS,		 [PTM_PKT_CONTEXT_ID] = CONTEXT,
		[PTM_PKT_VMID] = CONTEXT,	 [PTM_PKT_EXCEPTION_RET] = RETURN,
		[PTM_PKT_TIMESTAMP] = TIMESTAMP, [PTM_PKT_BAD_SEQUENCE] = BAD,
		[PTM_PKT_RESERVED] = BAD,
	};

	return ARM32_PACKET(packet, kinds, packet->i_sync_reason);
}

static struct ksl_etm_place arm32_place(const struct ksl_timeline *timeline,
					const struct arm32_packet *packet)
{
	struct ksl_etm_place place = timeline->place;

	set_pid(&place, packet->context_id >> ARM32_ASID_BITS);
	place.address = packet->address;
	place.level = (int16_t)(packet->address >= ARM32_KERNEL_START);
	place.context_id = packet->context_id;
	place.vmid = packet->vmid;
	place.secure = packet->secure;
	return place;
}

static void take_arm32_branch(struct ksl_timeline *timeline, const struct arm32_packet *packet)
{
	if (packet->exception) {
		ksl_timeline_add(timeline, KSL_ETM_EXCEPTION, packet->exception);
		/* The address is the handler's. Only the program's image has the interrupted one.
		 */
		timeline->unplaced = timeline->events.count;
	}
	ksl_timeline_execute(timeline);
	ksl_timeline_go_to(timeline, arm32_place(timeline, packet));
}

static void take_arm32_sync(struct ksl_timeline *timeline, const struct arm32_packet *packet)
{
	if (packet->reason == iSync_TraceRestartAfterOverflow)
		ksl_timeline_lose(timeline, KSL_ETM_OVERFLOW);
	if (packet->reason != iSync_Periodic)
		ksl_timeline_trace_on(timeline);
	ksl_timeline_go_to(timeline, arm32_place(timeline, packet));
}

static void take_arm32(struct ksl_packet_sink *sink, struct arm32_packet packet)
{
	struct ksl_timeline *timeline = &sink->unit->timeline;

	sink->in_sync |= packet.kind == SYNC;
	switch (sink->in_sync ? packet.kind : OTHER) {
	case UNSYNCED:
	case BAD:
		lose_sync(sink, packet.kind == BAD);
		break;
	case ATOMS:
		ksl_timeline_execute(timeline);
		break;
	case BRANCH:
		take_arm32_branch(timeline, &packet);
		break;
	case I_SYNC:
		take_arm32_sync(timeline, &packet);
		break;
	case CONTEXT:
		ksl_timeline_switch_context(timeline, arm32_place(timeline, &packet));
		break;
	case RETURN:
		ksl_timeline_add(timeline, KSL_ETM_RETURN, 0);
		break;
	case TIMESTAMP:
		ksl_timeline_stamp(timeline, packet.timestamp);
		break;
	case SYNC:
	case OTHER:
		break;
	}
}

void ksl_take_packet(struct ksl_packet_sink *sink, const void *packet)
{
	if (sink->unit->protocol == KSL_ETMV3)
		take_arm32(sink, from_etm3(packet));
	else if (sink->unit->protocol == KSL_PTM)
		take_arm32(sink, from_ptm(packet));
	else
		take_etm4(sink, packet);
}
