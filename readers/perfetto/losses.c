// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perfetto/losses.h"

#include "readers/facts.h"

enum { STATS_PHASE = 1, STATS_CPU = 2, PHASE_START = 1, PHASE_END = 2 };
enum { CPU_NUMBER = 1, CPU_OVERRUN = 3, CPU_COMMIT_OVERRUN = 4, CPU_DROPPED = 8 };
enum { TRACE_BUFFER = 1, BUFFER_OVERWRITTEN = 3, BUFFER_DISCARDED = 18 };

struct sequence {
	uint64_t drops; /* how often packets went missing after its first bundle */
	uint64_t damages_at_close;
	bool has_bundles;
	bool is_closed; /* the recorder's final statistics follow its last bundle */
};

struct stream_key {
	uint32_t sequence, cpu;
};

struct stream {
	size_t first_entry, last_entry; /* each plus one; 0 before it has events */
	int64_t end, end_before;	/* of its last two bundles */
	uint64_t breaks;		/* its sequence's drops and all damage, so far */
	bool tells_start;		/* its bundles say what came before them */
	bool awaits_gap;
};

/* The kernel's counts, which other sessions have raised before. */
struct cpu {
	uint64_t overruns_at_start, drops_at_start;
	bool has_start, was_overrun, has_gap;
};

static struct sequence *sequence_of(struct ksl_pf_losses *losses, uint32_t id)
{
	losses->sequences.value_size = sizeof(struct sequence);
	return ksl_map_put(&losses->sequences, &id, sizeof(id));
}

static struct cpu *cpu_of(struct ksl_pf_losses *losses, uint32_t number)
{
	losses->cpus.value_size = sizeof(struct cpu);
	return ksl_map_put(&losses->cpus, &number, sizeof(number));
}

/* The first packet of a healthy sequence says so too. */
void ksl_pf_note_dropped_packets(struct ksl_pf_losses *losses, uint32_t sequence)
{
	struct sequence *known = ksl_map_get(&losses->sequences, &sequence, sizeof(sequence));

	if (known)
		known->drops += known->has_bundles;
}

void ksl_pf_note_damage(struct ksl_pf_losses *losses, const char *problem)
{
	losses->damages++;
	ksl_trace_warn(losses->file->trace, KSL_DAMAGE, "the file is cut short or damaged: %s",
		       problem);
}

static bool note_cpu_stats(struct ksl_pf_losses *losses, uint64_t phase, struct ksl_text stats)
{
	struct ksl_trace *trace = losses->file->trace;
	uint64_t number = ksl_find_field(stats, CPU_NUMBER).number;
	uint64_t overruns = ksl_find_field(stats, CPU_OVERRUN).number;
	uint64_t drops = ksl_find_field(stats, CPU_DROPPED).number +
			 ksl_find_field(stats, CPU_COMMIT_OVERRUN).number;

	if (number >= KSL_MAX_CPUS)
		return true;

	struct cpu *cpu = cpu_of(losses, (uint32_t)number);

	if (!cpu)
		return false;
	if (phase == PHASE_START) {
		cpu->overruns_at_start = overruns;
		cpu->drops_at_start = drops;
		cpu->has_start = true;
	} else if (cpu->has_start) {
		cpu->was_overrun |= overruns > cpu->overruns_at_start;
		if (drops > cpu->drops_at_start)
			ksl_trace_warn(
				trace, KSL_MISSING,
				"the kernel dropped events on CPU %d, and the file does not say when",
				(int)number);
	}
	return true;
}

bool ksl_pf_note_ftrace_stats(struct ksl_pf_losses *losses, uint32_t sequence,
			      struct ksl_text stats)
{
	uint64_t phase = ksl_find_field(stats, STATS_PHASE).number;
	struct sequence *own = sequence_of(losses, sequence);

	if (!own)
		return false;
	own->is_closed = phase == PHASE_END;
	own->damages_at_close = losses->damages;
	for (struct ksl_wire_field field; ksl_take_field(&stats, &field);) {
		if (field.id == STATS_CPU && !note_cpu_stats(losses, phase, field.bytes))
			return false;
	}
	return true;
}

void ksl_pf_note_trace_stats(struct ksl_pf_losses *losses, struct ksl_text stats)
{
	for (struct ksl_wire_field field; ksl_take_field(&stats, &field);) {
		if (field.id != TRACE_BUFFER)
			continue;
		losses->was_overwritten |=
			ksl_find_field(field.bytes, BUFFER_OVERWRITTEN).number != 0;
		losses->was_discarded |= ksl_find_field(field.bytes, BUFFER_DISCARDED).number != 0;
	}
}

static void set_gap(struct ksl_pf_entry *entry, int64_t start, int64_t end)
{
	entry->follows_gap = true;
	entry->gap = (struct ksl_range){KSL_MIN(start, end), end};
}

/* The recorder's bundles ascend, so a damaged time shows beside those of its neighbours. */
static void check_last_bundle(struct ksl_pf_losses *losses, struct stream *stream, int64_t next)
{
	struct ksl_pf_entry *last = &losses->file->entries.items[stream->last_entry - 1];
	uint64_t before = stream->end_before == INT64_MIN ? 0 : (uint64_t)stream->end_before;

	if (!ksl_is_out_of_line(before, (uint64_t)last->span.from, (uint64_t)next) &&
	    !ksl_is_out_of_line(before, (uint64_t)last->span.to, (uint64_t)next))
		return;
	ksl_trace_warn(losses->file->trace, KSL_DAMAGE,
		       "the file is cut short or damaged: some events have impossible times");
	last->is_left_out = stream->awaits_gap = true;
	stream->end = stream->end_before;
}

static void find_gap(struct stream *stream, const struct ksl_pf_bundle *bundle, bool had_break,
		     struct ksl_pf_entry *entry)
{
	bool is_first = !stream->first_entry;
	bool lacks_bundle = bundle->previous_end_is_exact && !is_first
				    ? bundle->previous_end != stream->end
				    : had_break && (!bundle->has_previous_end || !is_first ||
						    bundle->previous_end);

	/* A gap from INT64_MIN is a late start, which a loss on the way is not. */
	if (stream->awaits_gap || lacks_bundle)
		set_gap(entry, is_first ? 0 : stream->end, entry->span.from);
	else if (is_first && bundle->previous_end)
		set_gap(entry, INT64_MIN, KSL_MIN(bundle->previous_end, entry->span.from));
	stream->awaits_gap = false;
}

bool ksl_pf_note_bundle(struct ksl_pf_losses *losses, uint32_t sequence, bool is_from_recorder,
			const struct ksl_pf_bundle *bundle, struct ksl_pf_entry *entry)
{
	struct stream_key key = {sequence, (uint32_t)bundle->cpu};

	losses->streams.value_size = sizeof(struct stream);

	struct sequence *own = sequence_of(losses, sequence);
	struct stream *stream = ksl_map_put(&losses->streams, &key, sizeof(key));
	struct cpu *cpu = cpu_of(losses, key.cpu);

	if (!own || !stream || !cpu)
		return false;
	own->has_bundles = true;
	own->is_closed = false;
	stream->awaits_gap |= bundle->follows_overrun;
	stream->tells_start |= bundle->has_previous_end;
	cpu->has_gap |= bundle->follows_overrun;
	if (bundle->has_parse_errors)
		ksl_trace_warn(
			losses->file->trace, KSL_MISSING,
			"Perfetto could not parse some of the kernel's pages, and left their events out");
	if (!entry)
		return true;
	if (!stream->first_entry)
		stream->end = INT64_MIN;
	else if (is_from_recorder)
		check_last_bundle(losses, stream, entry->span.from);
	find_gap(stream, bundle, stream->breaks != own->drops + losses->damages, entry);
	cpu->has_gap |= entry->follows_gap;
	stream->breaks = own->drops + losses->damages;
	stream->end_before = stream->end;
	stream->end = entry->span.to;
	stream->last_entry = losses->file->entries.count;
	stream->first_entry = stream->first_entry ? stream->first_entry : stream->last_entry;
	return true;
}

static bool finish_stream(struct ksl_pf_losses *losses, const struct stream *stream)
{
	struct ksl_pf_file *file = losses->file;
	struct stream_key key;

	memcpy(&key, ksl_map_key_of(stream).bytes, sizeof(key));

	const struct sequence *own = sequence_of(losses, key.sequence);
	struct cpu *cpu = cpu_of(losses, key.cpu);

	if (!own || !cpu || !stream->first_entry)
		return own && cpu;

	struct ksl_pf_entry *first = &file->entries.items[stream->first_entry - 1];

	if (losses->was_overwritten && !stream->tells_start && !first->follows_gap) {
		set_gap(first, INT64_MIN, first->span.from);
		cpu->has_gap = true;
	}

	bool had_break = stream->breaks !=
			 own->drops + (own->is_closed ? own->damages_at_close : losses->damages);

	if (!stream->awaits_gap && !had_break && (own->is_closed || !losses->was_discarded))
		return true;
	cpu->has_gap = true;
	return KSL_PUSH(file->last_gaps,
			(struct ksl_gap){(int)key.cpu, stream->end, INT64_MAX, KSL_LOST_UNCOUNTED});
}

bool ksl_pf_losses_finish(struct ksl_pf_losses *losses)
{
	for (uint32_t i = 0; i < losses->streams.count; i++) {
		if (!finish_stream(losses, ksl_map_value(&losses->streams, i)))
			return false;
	}
	for (uint32_t i = 0; i < losses->cpus.count; i++) {
		const struct cpu *cpu = ksl_map_value(&losses->cpus, i);

		if (cpu->was_overrun && !cpu->has_gap)
			ksl_trace_warn(
				losses->file->trace, KSL_MISSING,
				"the kernel overwrote events, and the file does not say when; raise buffer_size_kb");
	}
	return true;
}

void ksl_pf_losses_release(struct ksl_pf_losses *losses)
{
	ksl_map_release(&losses->sequences);
	ksl_map_release(&losses->streams);
	ksl_map_release(&losses->cpus);
}
