// SPDX-License-Identifier: LGPL-2.1-only

/* Feeds the pieces to libopencsd's packet processors, which need no program images. */
#include "readers/coresight/opencsd/packets.h"
#include "readers/scan.h"

#include <opencsd/c_api/opencsd_c_api.h>
#include <pthread.h>
#include <stdlib.h>

#define FRAME_SIZE 16
#define READ_SIZE 65536
#define ANY_TRACE_ID 0x10
#define TRCCONFIGR_VMIDOPT (1U << 15)

/* libopencsd keeps its trees and its last errors in globals that it does not guard. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

struct channel {
	struct ksl_packet_sink sink;
	struct decoder *decoder;
	bool usable;
};

struct decoder {
	struct ksl_etm *etm;
	struct channel *channels; /* by unit */
	const struct ksl_etm_piece *piece;
	dcd_tree_handle_t tree;
	bool failed;
};

static void end_piece(struct channel *channel, bool cut)
{
	struct ksl_timeline *timeline = &channel->sink.unit->timeline;

	if (cut)
		ksl_timeline_lose(timeline, KSL_ETM_LOST);
	ksl_timeline_end_piece(timeline);
	channel->sink.seen = false;
}

static ocsd_datapath_resp_t on_packet(const void *context, const ocsd_datapath_op_t operation,
				      const ocsd_trc_index_t index, const void *packet)
{
	struct channel *channel;

	(void)index;
	/* The library hands back as const what it was given. */
	memcpy(&channel, &context, sizeof(context));
	if (operation == OCSD_OP_RESET && channel->sink.seen) {
		/* The kernel puts a barrier where the buffer has wrapped. */
		end_piece(channel, true);
	} else if (operation == OCSD_OP_DATA) {
		if (!channel->sink.seen) {
			ksl_timeline_begin_piece(&channel->sink.unit->timeline,
						 channel->decoder->piece->tid);
			channel->sink.seen = channel->sink.in_sync = true;
		}
		ksl_take_packet(&channel->sink, packet);
	}
	return OCSD_RESP_CONT;
}

/*
 * TRCIDR1 with the unit's version, which ETE keeps in TRCDEVARCH. libopencsd 1.3 gives no packets
 * of its ETE decoder to C, but its ETMv4 decoder reads ETE as version 5.
 */
static uint32_t version_register(const struct ksl_etm_unit *unit)
{
	uint32_t value = ksl_etm_register(unit, "TRCIDR1"),
		 arch = ksl_etm_register(unit, "TRCDEVARCH");

	if (unit->protocol != KSL_ETE)
		return value;
	return (value & ~0xff0U) | (arch >> 12 & 0xf) << 8 | (arch >> 16 & 0xf) << 4;
}

/* The library takes the sizes of packets from these fields. */
static bool has_sound_registers(const struct ksl_etm_unit *unit)
{
	uint32_t sizes = ksl_etm_register(unit, "TRCIDR2");
	uint32_t context_size = sizes >> 5 & 0x1f, vmid_size = sizes >> 10 & 0x1f;

	if (unit->protocol == KSL_ETMV3)
		return (ksl_etm_register(unit, "ETMIDR") >> 8 & 0xf) == 2;
	return unit->protocol == KSL_PTM ||
	       ((version_register(unit) >> 8 & 0xf) >= 4 &&
		(context_size == 0 || context_size == 4) && vmid_size <= 4 && vmid_size != 3);
}

#define ARM32_CONFIG(unit, id)                                                                     \
	.reg_idr = ksl_etm_register(unit, "ETMIDR"), .reg_ctrl = ksl_etm_register(unit, "ETMCR"),  \
	.reg_ccer = ksl_etm_register(unit, "ETMCCER"), .reg_trc_id = (id), .arch_ver = ARCH_V7,    \
	.core_prof = profile_CortexA

static bool add_channel(struct decoder *decoder, struct channel *channel, uint32_t id)
{
	const struct ksl_etm_unit *unit = channel->sink.unit;
	const ocsd_etmv4_cfg etm4 = {
		.reg_idr0 = ksl_etm_register(unit, "TRCIDR0"),
		.reg_idr1 = version_register(unit),
		.reg_idr2 = ksl_etm_register(unit, "TRCIDR2"),
		.reg_idr8 = ksl_etm_register(unit, "TRCIDR8"),
		.reg_configr = ksl_etm_register(unit, "TRCCONFIGR"),
		.reg_traceidr = id,
		.arch_ver = ARCH_AA64,
		.core_prof = profile_CortexA,
	};
	const struct {
		const char *name;
		const void *config;
	} protocols[] = {
		[KSL_ETMV3] = {OCSD_BUILTIN_DCD_ETMV3, &(ocsd_etmv3_cfg){ARM32_CONFIG(unit, id)}},
		[KSL_PTM] = {OCSD_BUILTIN_DCD_PTM, &(ocsd_ptm_cfg){ARM32_CONFIG(unit, id)}},
		[KSL_ETMV4] = {OCSD_BUILTIN_DCD_ETMV4I, &etm4},
		[KSL_ETE] = {OCSD_BUILTIN_DCD_ETMV4I, &etm4},
	};
	union {
		FnDefPktDataIn function;
		void *pointer;
	} callback = {on_packet};
	unsigned char handle;

	return ocsd_dt_create_decoder(decoder->tree, protocols[unit->protocol].name,
				      OCSD_CREATE_FLG_PACKET_PROC, protocols[unit->protocol].config,
				      &handle) == OCSD_OK &&
	       ocsd_dt_attach_packet_callback(decoder->tree, handle, OCSD_C_API_CB_PKT_SINK,
					      callback.pointer, channel) == OCSD_OK;
}

/*
 * A buffer holds the trace of the CPUs that share its sink. Where the sinks are not known, the
 * buffer's CPU has the first claim to its ID.
 */
static bool build_tree(struct decoder *decoder, const struct ksl_etm_piece *piece)
{
	size_t count = decoder->etm->unit_count;
	size_t first = piece->unit ? (size_t)(piece->unit - decoder->etm->units) : 0;
	bool taken[UINT8_MAX + 1] = {false}, any = false;

	ocsd_destroy_dcd_tree(decoder->tree);
	decoder->tree = ocsd_create_dcd_tree(
		piece->raw ? OCSD_TRC_SRC_SINGLE : OCSD_TRC_SRC_FRAME_FORMATTED,
		OCSD_DFRMTR_FRAME_MEM_ALIGN | OCSD_DFRMTR_RESET_ON_4X_FSYNC);
	for (size_t i = 0; decoder->tree && i < (piece->raw ? 1 : count); i++) {
		struct channel *channel = &decoder->channels[(first + i) % count];
		int id = piece->raw ? ANY_TRACE_ID : channel->sink.unit->setup->trace_id;

		if (piece->unit && channel->sink.unit->sink != piece->unit->sink)
			continue;
		if (id != KSL_NO_TRACE_ID && channel->usable && !taken[id]) {
			taken[id] = add_channel(decoder, channel, (uint32_t)id);
			any |= taken[id];
		}
	}
	return any;
}

static void signal_tree(struct decoder *decoder, ocsd_datapath_op_t operation)
{
	ocsd_dt_process_data(decoder->tree, operation, 0, 0, NULL, NULL);
}

/* After an error it goes on, and the library looks for the next synchronisation. */
static void feed(struct decoder *decoder, struct ksl_text bytes, uint64_t index)
{
	size_t step = decoder->piece->raw ? 1 : FRAME_SIZE;

	for (size_t at = 0; at + step <= bytes.length;) {
		uint32_t taken = 0, length = (uint32_t)((bytes.length - at) / step * step);
		ocsd_datapath_resp_t response = ocsd_dt_process_data(
			decoder->tree, OCSD_OP_DATA, (ocsd_trc_index_t)(index + at), length,
			(const uint8_t *)bytes.bytes + at, &taken);

		if (!OCSD_DATA_RESP_IS_CONT(response) || !taken) {
			decoder->failed = true;
			signal_tree(decoder, OCSD_OP_RESET);
		}
		at += KSL_MAX((taken + step - 1) / step, 1) * step;
	}
}

static void decode_piece(struct decoder *decoder, int fd)
{
	const struct ksl_etm_piece *piece = decoder->piece;
	struct ksl_scan scan =
		ksl_scan_file(fd, piece->position, piece->position + piece->size, false);

	while (ksl_scan_left(&scan) && !scan.problem &&
	       decoder->etm->clock.events <= KSL_MAX_ETM_EVENTS) {
		uint64_t index = scan.position - piece->position;

		feed(decoder, ksl_scan_bytes(&scan, KSL_MIN(ksl_scan_left(&scan), READ_SIZE)),
		     index);
	}
	decoder->failed |= scan.problem != NULL;
	signal_tree(decoder, OCSD_OP_EOT);
	for (size_t i = 0; i < decoder->etm->unit_count; i++) {
		struct channel *channel = &decoder->channels[i];

		if (channel->sink.seen || channel->sink.unit == piece->unit)
			end_piece(channel, piece->cut || scan.problem);
	}
	signal_tree(decoder, OCSD_OP_RESET);
	ksl_scan_release(&scan);
}

static void open_channels(struct decoder *decoder)
{
	for (size_t i = 0; i < decoder->etm->unit_count; i++) {
		struct ksl_etm_unit *unit = &decoder->etm->units[i];
		bool pid_in_vmid = ksl_etm_register(unit, "TRCCONFIGR") & TRCCONFIGR_VMIDOPT;

		decoder->channels[i] = (struct channel){{.unit = unit, .pid_in_vmid = pid_in_vmid},
							decoder,
							has_sound_registers(unit)};
		if (!decoder->channels[i].usable)
			ksl_trace_warn(
				decoder->etm->trace, KSL_DAMAGE,
				"the CoreSight trace of CPU %d is left out: its registers are not those of any %s",
				unit->setup->cpu, unit->setup->protocol);
	}
}

void ksl_etm_decode(struct ksl_etm *etm, int fd, const struct ksl_etm_piece *pieces, size_t count)
{
	struct decoder decoder = {etm, ksl_array_new(etm->unit_count, sizeof(struct channel)), NULL,
				  NULL, false};
	bool ready = false;

	if (!decoder.channels) {
		etm->out_of_memory = true;
		return;
	}
	open_channels(&decoder);
	pthread_mutex_lock(&library_lock);
	for (const struct ksl_etm_piece *piece = pieces; piece < pieces + count; piece++) {
		if (piece == pieces || piece->unit != piece[-1].unit || piece->raw != piece[-1].raw)
			ready = build_tree(&decoder, piece);
		decoder.piece = piece;
		decoder.failed |= !ready;
		if (ready)
			decode_piece(&decoder, fd);
	}
	ocsd_destroy_dcd_tree(decoder.tree);
	pthread_mutex_unlock(&library_lock);
	if (decoder.failed)
		ksl_trace_warn(etm->trace, KSL_DAMAGE,
			       "a part of the CoreSight trace cannot be decoded");
	free(decoder.channels);
}
