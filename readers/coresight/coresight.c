// SPDX-License-Identifier: LGPL-2.1-only

/* Collects perf's records on CoreSight, and cuts the trace into the pieces that decode alone. */
#include "readers/coresight/etm.h"
#include "readers/scan.h"

#include <stdlib.h>

#define AUX_TRUNCATED 0x1
#define AUX_PARTIAL 0x4
#define AUX_COLLISION 0x8 /* TRBE stopped while its buffer wrapped */
#define AUX_LOSS (AUX_TRUNCATED | AUX_PARTIAL | AUX_COLLISION)
#define AUX_FORMAT_MASK 0xff00
#define AUX_FORMAT_RAW 0x100
#define HW_ID_SINK_SHIFT 8
#define HW_ID_MAJOR_VERSION_SHIFT 60
#define TS_SOURCE_VIRTUAL 1 /* the CPU's own counter, from which perf's clock is made too */

struct ksl_etm *ksl_etm_new(struct ksl_trace *trace, struct ksl_text info, bool swap)
{
	struct ksl_etm *etm = calloc(1, sizeof(*etm));
	const char *problem = trace->coresight ? "the file describes it twice" : "out of memory";

	if (etm && !trace->coresight) {
		etm->trace = trace;
		problem = ksl_etm_read_metadata(etm, info, swap);
	}
	if (!problem)
		return etm;
	ksl_trace_warn(trace, KSL_DAMAGE, "the CoreSight trace cannot be read: %s", problem);
	ksl_etm_free(etm);
	return NULL;
}

void ksl_etm_free(struct ksl_etm *etm)
{
	if (!etm)
		return;
	for (size_t i = 0; i < etm->unit_count; i++)
		free(etm->units[i].timeline.events.items);
	free(etm->units);
	free(etm->blocks.items);
	free(etm->fills.items);
	free(etm);
}

void ksl_etm_add_block(struct ksl_etm *etm, struct ksl_aux_span span, uint64_t position)
{
	struct ksl_aux_record block = {.span = span, .position = position};

	if (etm && span.size && span.size <= UINT64_MAX - KSL_MAX(position, span.offset))
		etm->out_of_memory |= !KSL_PUSH(etm->blocks, block);
}

void ksl_etm_add_aux(struct ksl_etm *etm, struct ksl_aux_span span, uint64_t flags)
{
	struct ksl_aux_record fill = {.span = span, .flags = flags};

	if (etm && (span.size || flags & AUX_LOSS))
		etm->out_of_memory |= !KSL_PUSH(etm->fills, fill);
}

static struct ksl_etm_unit *unit_of(const struct ksl_etm *etm, int cpu)
{
	for (size_t i = 0; i < etm->unit_count; i++) {
		if (etm->units[i].setup->cpu == cpu)
			return &etm->units[i];
	}
	return NULL;
}

void ksl_etm_add_hw_id(struct ksl_etm *etm, int cpu, uint64_t hw_id)
{
	struct ksl_etm_unit *unit = etm ? unit_of(etm, cpu) : NULL;

	if (!unit)
		return;
	if (hw_id >> HW_ID_MAJOR_VERSION_SHIFT) {
		ksl_trace_warn(etm->trace, KSL_DAMAGE,
			       "a CoreSight trace ID is in an unknown form");
		return;
	}
	/* Where the kernel hands out the IDs, those in the header were only perf's guesses. */
	for (size_t i = 0; !etm->has_hw_ids && i < etm->unit_count; i++)
		etm->units[i].setup->trace_id = KSL_NO_TRACE_ID;
	etm->has_hw_ids = true;
	unit->setup->trace_id = ksl_etm_trace_id(hw_id);
	unit->sink = (uint32_t)(hw_id >> HW_ID_SINK_SHIFT);
}

void ksl_etm_set_time_conv(struct ksl_etm *etm, struct ksl_text body, bool swap)
{
	if (!etm)
		return;

	struct ksl_scan scan = ksl_scan_memory(body, swap);
	struct ksl_etm_clock *clock = &etm->clock;

	clock->shift = ksl_scan_number(&scan, 8);
	clock->mult = ksl_scan_number(&scan, 8);
	clock->zero = ksl_scan_number(&scan, 8);
	clock->cycles = ksl_scan_number(&scan, 8);
	clock->mask = ksl_scan_number(&scan, 8);
	clock->converts = ksl_scan_number(&scan, 1) && clock->mult && clock->shift < 64;
	if (!ksl_scan_number(&scan, 1)) /* whether the counter is shorter than 64 bits */
		clock->mask = UINT64_MAX;
	for (size_t i = 0; i < etm->unit_count; i++)
		clock->converts &=
			ksl_etm_register(&etm->units[i], "TS_SOURCE") == TS_SOURCE_VIRTUAL;
}

#if KSL_CORESIGHT

typedef KSL_ARRAY(struct ksl_etm_piece) piece_list;

static int order_by_place(const void *left, const void *right)
{
	const struct ksl_aux_record *a = left, *b = right;

	if (a->queue != b->queue)
		return KSL_COMPARE(a->queue, b->queue);
	if (a->span.offset != b->span.offset)
		return KSL_COMPARE(a->span.offset, b->span.offset);
	return a->position != b->position ? KSL_COMPARE(a->position, b->position)
					  : KSL_COMPARE(a->span.size, b->span.size);
}

static void sort_records(ksl_aux_records *records, bool per_thread)
{
	for (size_t i = 0; i < records->count; i++) {
		struct ksl_aux_record *record = &records->items[i];

		record->queue = per_thread ? record->span.tid : record->span.cpu;
	}
	ksl_sort(records->items, records->count, sizeof(*records->items), order_by_place);
}

/* A snapshot may begin with the end of the one before. */
static void skip_repeats(ksl_aux_records *blocks)
{
	for (size_t i = 1; i < blocks->count; i++) {
		struct ksl_aux_record *block = &blocks->items[i];
		uint64_t known = block[-1].span.offset + block[-1].span.size;

		if (block[-1].queue == block->queue && known > block->span.offset) {
			uint64_t repeated = KSL_MIN(known - block->span.offset, block->span.size);

			block->span.offset = known;
			block->span.size -= repeated;
			block->position += repeated;
		}
	}
}

static bool is_raw(const struct ksl_aux_record *fill)
{
	return (fill->flags & AUX_FORMAT_MASK) == AUX_FORMAT_RAW;
}

/* Each AUX record starts a piece. `next` is the first that no block has used. */
static bool cut_block(const struct ksl_etm *etm, const struct ksl_aux_record *block, size_t *next,
		      piece_list *pieces)
{
	const struct ksl_aux_record *fills = etm->fills.items;
	uint64_t start = block->span.offset, end = start + block->span.size;
	struct ksl_etm_piece piece = {
		.position = block->position,
		.unit = unit_of(etm, block->span.cpu),
		.tid = block->span.cpu == KSL_NO_CPU ? block->span.tid : KSL_NO_PID,
		.raw = etm->fills.count && is_raw(&fills[KSL_MIN(*next, etm->fills.count - 1)]),
	};

	for (; !etm->trace->coresight->snapshot && *next < etm->fills.count; ++*next) {
		const struct ksl_aux_record *fill = &fills[*next];

		if (fill->queue < block->queue ||
		    (fill->queue == block->queue && fill->span.offset < start))
			continue;
		if (fill->queue > block->queue || fill->span.offset > end ||
		    (fill->span.offset == end && fill->span.size))
			break;
		if (fill->span.size) {
			piece.size = fill->span.offset - start;
			if (piece.size && !KSL_PUSH(*pieces, piece))
				return false;
			start += piece.size;
			piece.position += piece.size;
			piece.unit = unit_of(etm, fill->span.cpu);
			piece.raw = is_raw(fill);
			piece.cut = false;
		}
		piece.cut |= (fill->flags & AUX_LOSS) != 0;
	}
	piece.size = end - start;
	return KSL_PUSH(*pieces, piece);
}

static void decode_blocks(struct ksl_etm *etm, int fd)
{
	bool per_thread = etm->blocks.items[0].span.cpu == KSL_NO_CPU;
	piece_list pieces = {0};

	sort_records(&etm->blocks, per_thread);
	sort_records(&etm->fills, per_thread);
	if (etm->trace->coresight->snapshot)
		skip_repeats(&etm->blocks);
	for (size_t i = 0, next = 0; i < etm->blocks.count; i++)
		etm->out_of_memory |= !cut_block(etm, &etm->blocks.items[i], &next, &pieces);
	ksl_etm_decode(etm, fd, pieces.items, pieces.count);
	free(pieces.items);
	etm->decoded = true;
}

#else

static void decode_blocks(struct ksl_etm *etm, int fd)
{
	(void)fd;
	ksl_trace_warn(
		etm->trace, KSL_NOTICE,
		"the CoreSight trace is not decoded: this kslatency was built without libopencsd");
}

#endif

static void leave_out_all(struct ksl_etm *etm)
{
	for (size_t i = 0; i < etm->unit_count; i++) {
		free(etm->units[i].timeline.events.items);
		etm->units[i].timeline = (struct ksl_timeline){0};
	}
	etm->decoded = false;
	ksl_trace_warn(
		etm->trace, KSL_DAMAGE,
		"the CoreSight trace is left out: it has more than 16 million events, which is the limit; record a shorter one");
}

static void decode(struct ksl_etm *etm, int fd)
{
	for (size_t i = 0; i < etm->unit_count; i++) {
		etm->units[i].timeline.clock = &etm->clock;
		etm->units[i].timeline.infers_returns = etm->units[i].protocol == KSL_ETE;
		ksl_timeline_begin_piece(&etm->units[i].timeline, KSL_NO_PID);
	}
	decode_blocks(etm, fd);
	if (etm->clock.events > KSL_MAX_ETM_EVENTS) {
		leave_out_all(etm);
		return;
	}
	for (size_t i = 0; i < etm->unit_count; i++) {
		struct ksl_etm_unit *unit = &etm->units[i];

		ksl_timeline_finish(&unit->timeline);
		etm->out_of_memory |= unit->timeline.out_of_memory;
		if (unit->timeline.damaged)
			ksl_trace_warn(etm->trace, KSL_DAMAGE,
				       "the CoreSight trace of CPU %d has damaged packets",
				       unit->setup->cpu);
	}
	if (etm->decoded && !etm->clock.stamps)
		ksl_trace_warn(
			etm->trace, KSL_NOTICE,
			"the CoreSight trace has no timestamps, so its events can be counted "
			"but not timed; record with 'perf record -e cs_etm/timestamp/'");
}

bool ksl_etm_finish(struct ksl_etm *etm, int fd, enum ksl_etm_company company)
{
	if (!etm)
		return true;

	struct ksl_trace *trace = etm->trace;

	for (size_t i = 0; i < etm->unit_count; i++)
		trace->cpus = KSL_MAX(trace->cpus, etm->units[i].setup->cpu + 1);
	if (company == KSL_ETM_ALONE) {
		ksl_trace_set_clock(trace, ksl_text_of(etm->clock.converts ? "perf" : "coresight"));
		trace->takes_tick_rate = !etm->clock.converts;
	}
	if (!etm->blocks.count)
		ksl_trace_warn(
			trace, KSL_NOTICE,
			"the file describes CoreSight trace units but holds none of their trace");
	else if (company == KSL_ETM_ALONE ||
		 (company == KSL_ETM_WITH_PERF_CLOCK && etm->clock.converts))
		decode(etm, fd);
	else
		ksl_trace_warn(
			trace, KSL_NOTICE,
			"the CoreSight trace is left out: its timestamps are not on the clock of "
			"the tracepoints; record it without them");
	/* Events without times have no place among those with. */
	etm->decoded &= company == KSL_ETM_ALONE || etm->clock.stamps;
	trace->untimed = etm->decoded && !etm->clock.stamps;
	return !etm->out_of_memory && (!etm->decoded || ksl_etm_add_types(etm));
}
