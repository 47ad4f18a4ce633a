// SPDX-License-Identifier: LGPL-2.1-only

/* Reads every packet once, to list the bundles and to learn all else that the file says. */
#include "libcore/base/error.h"
#include "readers/perfetto/losses.h"
#include "readers/perfetto/packets.h"

#include <errno.h>

#define STATE_CLEARED 1
#define MAX_STREAMS 65536

/* The fields of a packet that matter here. */
struct packet {
	struct ksl_text bundle, processes, interned, ftrace_stats, trace_stats, system;
	uint32_t sequence;
	uint64_t machine;
	bool is_from_recorder, clears_state, follows_drop;
};

/* The pass over the CPUs that a sequence's last bundle was part of. */
struct pass {
	bool is_open;
	uint32_t number, symbol_table;
	uint64_t last_cpu, damages;
};

struct indexer {
	struct ksl_pf_file *file;
	struct ksl_error *error;
	struct ksl_pf_losses losses;
	struct ksl_pf_bundle bundle;
	struct ksl_map passes; /* by sequence */
	uint32_t symbol_tables;
	uint64_t unpacked_size, state_bits;
	uint64_t machine, clock; /* of the first bundle */
	bool has_bundles;
};

static struct packet parse_packet(struct ksl_text bytes)
{
	struct packet packet = {0};

	for (struct ksl_wire_field field; ksl_take_field(&bytes, &field);) {
		switch (field.id) {
		case KSL_PF_PACKET_BUNDLE:
			packet.bundle = field.bytes;
			break;
		case KSL_PF_PACKET_PROCESSES:
			packet.processes = field.bytes;
			break;
		case KSL_PF_PACKET_UID:
			packet.is_from_recorder = true;
			break;
		case KSL_PF_PACKET_SEQUENCE:
			packet.sequence = (uint32_t)field.number;
			break;
		case KSL_PF_PACKET_INTERNED:
			packet.interned = field.bytes;
			break;
		case KSL_PF_PACKET_FLAGS:
			packet.clears_state = field.number & STATE_CLEARED;
			break;
		case KSL_PF_PACKET_FTRACE_STATS:
			packet.ftrace_stats = field.bytes;
			break;
		case KSL_PF_PACKET_TRACE_STATS:
			packet.trace_stats = field.bytes;
			break;
		case KSL_PF_PACKET_DROPPED:
			packet.follows_drop = field.number != 0;
			break;
		case KSL_PF_PACKET_SYSTEM:
			packet.system = field.bytes;
			break;
		case KSL_PF_PACKET_MACHINE:
			packet.machine = field.number;
			break;
		default:
			break;
		}
	}
	return packet;
}

static void note_damage(void *context, const char *problem)
{
	ksl_pf_note_damage(&((struct indexer *)context)->losses, problem);
}

static bool have_room(struct indexer *indexer, bool has_room)
{
	return has_room || ksl_no_room(indexer->file->storage, indexer->error);
}

/*
 * Passes are not marked reliably, so in doubt a new one begins. A pass reads the CPUs in rising
 * order, so an event that is older than one already read from a lower CPU was there to be read in
 * the same pass. Symbols that add to a table belong to that table's pass too.
 */
static bool place_in_pass(struct indexer *indexer, const struct packet *packet,
			  struct ksl_pf_entry *entry)
{
	struct ksl_pf_file *file = indexer->file;
	struct pass *pass = ksl_map_put(&indexer->passes, &packet->sequence, sizeof(uint32_t));

	if (!pass)
		return false;
	if (packet->clears_state || pass->damages != indexer->losses.damages)
		pass->is_open = false;
	if (!pass->is_open)
		pass->symbol_table = indexer->symbol_tables++;

	long symbols = ksl_pf_symbols_add(&file->symbols, file->storage, pass->symbol_table,
					  packet->interned);
	bool goes_on = pass->is_open &&
		       (symbols || (indexer->bundle.cpu > pass->last_cpu &&
				    entry->span.from <= file->pass_ends.items[pass->number]));

	if (symbols < 0 || (!goes_on && !KSL_STORE(file->storage, file->pass_ends, INT64_MIN)))
		return false;
	*pass = (struct pass){true, goes_on ? pass->number : (uint32_t)file->pass_ends.count - 1,
			      pass->symbol_table, indexer->bundle.cpu, indexer->losses.damages};
	file->pass_ends.items[pass->number] =
		KSL_MAX(file->pass_ends.items[pass->number], entry->span.to);
	entry->pass = pass->number;
	entry->symbol_table = pass->symbol_table;
	return true;
}

static bool cannot_unpack(struct indexer *indexer)
{
	return KSL_FAIL(indexer->error, "cannot unpack it to a temporary file (see TMPDIR): %s",
			strerror(errno));
}

static bool keep_unpacked(struct indexer *indexer, struct ksl_text bytes,
			  struct ksl_pf_entry *entry)
{
	struct ksl_pf_file *file = indexer->file;

	if ((!file->unpacked && !(file->unpacked = ksl_open_temporary())) ||
	    fwrite(bytes.bytes, 1, bytes.length, file->unpacked) != bytes.length)
		return cannot_unpack(indexer);
	entry->is_unpacked = true;
	entry->offset = indexer->unpacked_size;
	indexer->unpacked_size += bytes.length;
	return true;
}

/* Returns NULL, or why the bundle is left out. */
static const char *check_bundle(struct indexer *indexer, const struct packet *packet,
				struct ksl_range *span)
{
	struct ksl_pf_bundle *bundle = &indexer->bundle;

	if (packet->bundle.length > KSL_PF_MAX_BUNDLE)
		return "a bundle of events is above the limit of 16 MiB";
	if (!ksl_pf_bundle_parse(bundle, packet->bundle) || !ksl_pf_bundle_span(bundle, span))
		return "a bundle of events is malformed";
	if (bundle->steps_far_back && packet->is_from_recorder)
		return "some events have impossible times";
	if (bundle->cpu >= KSL_MAX_CPUS)
		return "a CPU's number is above the limit of 8,191";
	if (indexer->losses.streams.count > MAX_STREAMS)
		return "its writers' CPUs add up to over 65,536, which is the limit";
	if (indexer->has_bundles && bundle->clock != indexer->clock && span->from <= span->to)
		return "some events are on another clock than the first";
	if (!ksl_pf_types_learn(&indexer->file->types, bundle))
		return "it has over 65,535 types of events, which is the limit";
	return NULL;
}

static bool add_bundle(struct indexer *indexer, const struct packet *packet, uint64_t offset)
{
	struct ksl_pf_file *file = indexer->file;
	const struct ksl_pf_bundle *bundle = &indexer->bundle;
	struct ksl_pf_entry entry = {.offset = offset,
				     .size = (uint32_t)packet->bundle.length,
				     .sequence = packet->sequence};
	const char *problem = check_bundle(indexer, packet, &entry.span);

	if (problem) {
		note_damage(indexer, problem);
		return true;
	}

	bool has_events = entry.span.from <= entry.span.to;

	entry.cpu = (int16_t)bundle->cpu;
	file->trace->cpus = KSL_MAX(file->trace->cpus, entry.cpu + 1);
	if (has_events && !indexer->has_bundles) {
		indexer->has_bundles = true;
		indexer->machine = packet->machine;
		indexer->clock = bundle->clock;
	}
	if (!packet->is_from_recorder || !file->trace->kernel[0])
		indexer->state_bits |= ksl_pf_state_bits(bundle);
	if (has_events && offset == KSL_PF_UNPACKED &&
	    !keep_unpacked(indexer, packet->bundle, &entry))
		return false;
	file->bundle_bytes += has_events ? entry.size : 0;
	return have_room(
		indexer,
		place_in_pass(indexer, packet, &entry) &&
			(!has_events || KSL_STORE(file->storage, file->entries, entry)) &&
			ksl_pf_note_bundle(
				&indexer->losses, packet->sequence, packet->is_from_recorder,
				bundle,
				has_events ? &file->entries.items[file->entries.count - 1] : NULL));
}

static bool add_packet(void *context, struct ksl_text bytes, uint64_t offset)
{
	struct indexer *indexer = context;
	struct ksl_trace *trace = indexer->file->trace;
	struct packet packet = parse_packet(bytes);

	ksl_pf_note_trace_stats(&indexer->losses, packet.trace_stats);
	if (packet.machine != indexer->machine && (indexer->has_bundles || !packet.bundle.length)) {
		if (packet.bundle.length)
			ksl_trace_warn(
				trace, KSL_NOTICE,
				"the file holds events of several machines; only the first one's are read");
		return true;
	}
	if (packet.follows_drop) {
		struct pass *pass =
			ksl_map_get(&indexer->passes, &packet.sequence, sizeof(uint32_t));

		if (pass)
			pass->is_open = false;
		ksl_pf_note_dropped_packets(&indexer->losses, packet.sequence);
	}
	ksl_pf_read_system(trace, packet.system);
	if (!ksl_pf_read_names(trace, packet.processes) ||
	    (packet.ftrace_stats.length &&
	     !ksl_pf_note_ftrace_stats(&indexer->losses, packet.sequence, packet.ftrace_stats)))
		return ksl_no_memory(indexer->error);
	if (!packet.bundle.length)
		return true;
	if (offset != KSL_PF_UNPACKED)
		offset += (uint64_t)(packet.bundle.bytes - bytes.bytes);
	return add_bundle(indexer, &packet, offset);
}

static int order_entries(const void *a, const void *b, void *context)
{
	const struct ksl_pf_entry *left = a, *right = b;

	(void)context;
	return left->cpu != right->cpu ? KSL_COMPARE(left->cpu, right->cpu)
				       : KSL_COMPARE(left->span.from, right->span.from);
}

static bool finish(struct indexer *indexer)
{
	static const char *const clocks[] = {"boot", "unknown", "global", "local", "mono_raw"};
	struct ksl_pf_file *file = indexer->file;
	struct ksl_trace *trace = file->trace;

	if (!indexer->has_bundles && trace->warnings.damage)
		return KSL_FAIL(indexer->error, "no events can be read: %s",
				trace->warnings.damage);
	if (!indexer->has_bundles)
		return KSL_FAIL(
			indexer->error,
			"this Perfetto trace holds no kernel events; record with the data source "
			"linux.ftrace, as in: perfetto -o trace.pftrace -t 10s sched/sched_switch sched/sched_waking");
	if (file->unpacked && fflush(file->unpacked) != 0)
		return cannot_unpack(indexer);
	ksl_trace_set_clock(
		trace,
		ksl_text_of(clocks[indexer->clock < KSL_LENGTH(clocks) ? indexer->clock : 1]));
	ksl_pf_set_states(trace, indexer->state_bits);
	if (file->types.has_functions && !file->symbols.all.count)
		ksl_trace_warn(trace, KSL_NOTICE,
			       "kernel functions have no names; record with symbolize_ksyms: true");
	return have_room(indexer,
			 ksl_pf_losses_finish(&indexer->losses) &&
				 ksl_pf_symbols_sort(&file->symbols, file->storage) &&
				 ksl_storage_sort(file->storage, file->entries.items,
						  file->entries.count, sizeof(*file->entries.items),
						  order_entries, NULL));
}

bool ksl_pf_read_index(struct ksl_pf_file *file, const struct ksl_input *input,
		       struct ksl_error *error)
{
	struct indexer indexer = {
		.file = file, .error = error, .losses.file = file, .passes = KSL_MAP(struct pass)};
	struct ksl_pf_packet_visitor visitor = {add_packet, note_damage, &indexer};
	bool is_read = ksl_pf_visit_packets(input, visitor) && finish(&indexer);

	ksl_pf_losses_release(&indexer.losses);
	ksl_pf_bundle_release(&indexer.bundle);
	ksl_map_release(&indexer.passes);
	return is_read;
}
