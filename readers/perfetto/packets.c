// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/perfetto/packets.h"

#include "libcore/base/parallel.h"
#include "readers/perfetto/inflate.h"
#include "readers/perfetto/wire.h"
#include "readers/scan.h"

#include <stdlib.h>

#define PACKET_TAG '\n'
#define LONGEST_HEADER (1 + KSL_LONGEST_VARINT)
#define READ_SIZE (256 << 10)
/* After damage, only a packet within these is looked for. They bound the search's time. */
#define LARGEST_RESTART (1 << 20)
#define MOST_RESTART_FIELDS 32
#define JOBS_FOR_A_CORE 4
#define MOST_JOBS 32

/* A compressed packet. */
struct job {
	struct ksl_buffer packed, packets;
	bool is_zstd;
	const char *problem;
};

struct visit {
	const struct ksl_input *input;
	struct ksl_pf_packet_visitor visitor;
	struct ksl_buffer window;
	uint64_t window_at;
	const char *read_problem;
	struct job jobs[MOST_JOBS];
	size_t job_count, wanted_jobs;
};

/* What a packet's fields show, as far as they are well-formed. */
struct outline {
	bool is_sound, has_sequence;
	struct ksl_wire_field compressed;
};

static struct outline outline_of(struct ksl_text packet, size_t most_fields)
{
	struct outline outline = {0};

	for (struct ksl_wire_field field; most_fields-- && ksl_take_field(&packet, &field);) {
		outline.has_sequence |= field.id == KSL_PF_PACKET_SEQUENCE && field.number;
		if (field.is_bytes &&
		    (field.id == KSL_PF_PACKET_ZLIB || field.id == KSL_PF_PACKET_ZSTD))
			outline.compressed = field;
	}
	outline.is_sound = !packet.length;
	return outline;
}

static bool take_header(struct ksl_text *text, uint64_t *length)
{
	return ksl_peek(ksl_take(text, 1)) == PACKET_TAG && ksl_take_varint(text, length);
}

static bool has_control_bytes(struct ksl_text text)
{
	for (size_t i = 0; i < text.length; i++) {
		if ((uint8_t)text.bytes[i] < '\033' && !ksl_is_blank(text.bytes[i]))
			return true;
	}
	return false;
}

/* The packet may be cut by the end of the head. So may its last field, if that fits the packet. */
static bool begins_soundly(struct ksl_text start, uint64_t length)
{
	uint64_t missing = length - start.length, tag, size;

	for (struct ksl_wire_field field; ksl_take_field(&start, &field);)
		continue;
	return ksl_take_varint(&start, &tag) && (tag & 7) == KSL_WIRE_BYTES &&
	       ksl_take_varint(&start, &size) && size <= start.length + missing;
}

/* There is no magic number, and a text may begin with a line feed too. */
bool ksl_pf_has_packets(struct ksl_text head)
{
	struct ksl_text rest = head;
	uint64_t length;

	if (!take_header(&rest, &length) || !has_control_bytes(ksl_take(&head, 1024)))
		return false;
	if (length > rest.length)
		return length <= KSL_MAX_BLOCK && begins_soundly(rest, length);

	struct outline first = outline_of(ksl_take(&rest, (size_t)length), SIZE_MAX);

	return first.is_sound &&
	       (first.has_sequence || !rest.length || ksl_peek(rest) == PACKET_TAG);
}

/* At least `wanted` bytes from `offset`, unless the file ends or cannot be read. */
static struct ksl_text bytes_at(struct visit *visit, uint64_t offset, size_t wanted)
{
	struct ksl_buffer *window = &visit->window;
	uint64_t left = visit->input->size - offset;

	if (offset < visit->window_at ||
	    offset + KSL_MIN(wanted, left) > visit->window_at + window->count) {
		size_t size = (size_t)KSL_MIN(wanted + READ_SIZE, left);

		visit->window_at = offset;
		visit->read_problem =
			KSL_RESERVE(*window, size + 1)
				? ksl_read_at(visit->input->fd, window->items, size, offset)
				: "out of memory";
		window->count = visit->read_problem ? 0 : size;
	}

	size_t skipped = (size_t)(offset - visit->window_at);

	return window->count ? (struct ksl_text){window->items + skipped, window->count - skipped}
			     : ksl_text_of("");
}

/* ---- Compressed packets ---- */

static void unpack_job(size_t index, void *context)
{
	struct job *job = &((struct visit *)context)->jobs[index];
	struct ksl_text packed = {job->packed.count ? job->packed.items : "", job->packed.count};

	job->problem = job->packed.failed ? "out of memory"
					  : ksl_pf_inflate(packed, job->is_zstd, &job->packets);
}

static bool visit_unpacked(struct visit *visit, const struct job *job)
{
	struct ksl_pf_packet_visitor *visitor = &visit->visitor;
	struct ksl_text rest = {job->packets.items, job->packets.count};
	const char *problem = job->problem;

	while (!problem && rest.length) {
		uint64_t length = 0;
		bool is_framed = take_header(&rest, &length) && length <= rest.length;
		struct ksl_text packet = ksl_take(&rest, (size_t)length);
		struct outline outline = outline_of(packet, SIZE_MAX);

		if (!is_framed || !outline.is_sound || outline.compressed.id)
			problem = "a compressed packet is damaged";
		else if (!visitor->packet(visitor->context, packet, KSL_PF_UNPACKED))
			return false;
	}
	if (problem)
		visitor->damage(visitor->context, problem);
	return true;
}

static bool finish_jobs(struct visit *visit)
{
	size_t count = visit->job_count;
	bool goes_on = true;

	visit->job_count = 0;
	if (count)
		ksl_in_parallel(count, unpack_job, visit);
	for (size_t i = 0; i < count; i++) {
		goes_on = goes_on && visit_unpacked(visit, &visit->jobs[i]);
		ksl_buffer_release(&visit->jobs[i].packed);
		ksl_buffer_release(&visit->jobs[i].packets);
		visit->jobs[i] = (struct job){0};
	}
	return goes_on;
}

static bool add_job(struct visit *visit, const struct ksl_wire_field *compressed)
{
	struct job *job = &visit->jobs[visit->job_count++];

	ksl_buffer_add(&job->packed, compressed->bytes.bytes, compressed->bytes.length);
	job->is_zstd = compressed->id == KSL_PF_PACKET_ZSTD;
	/* Perfetto's own are 512 KiB at most. Larger ones go alone, to save memory. */
	return (visit->job_count < visit->wanted_jobs && job->packed.count <= LARGEST_RESTART) ||
	       finish_jobs(visit);
}

/* ---- The file ---- */

/* Moves `offset` to the packet's content. Returns NULL, or why no packet is there. */
static const char *read_packet(struct visit *visit, uint64_t *offset, struct ksl_text *packet)
{
	struct ksl_text text = bytes_at(visit, *offset, LONGEST_HEADER), rest = text;
	uint64_t length;

	if (!take_header(&rest, &length))
		return text.length < LONGEST_HEADER ? "its last packet is not whole"
						    : "some bytes are no packet";
	*offset += text.length - rest.length;
	if (length > visit->input->size - *offset)
		return "a packet reaches past the end of the file";
	if (length > KSL_MAX_BLOCK)
		return "a packet is above the limit of 256 MiB";
	text = bytes_at(visit, *offset, (size_t)length);
	*packet = ksl_take(&text, (size_t)length);
	return visit->read_problem;
}

/* The next place at which a packet of Perfetto's own seems to begin, or the file's end. */
static uint64_t find_restart(struct visit *visit, uint64_t offset)
{
	for (; offset < visit->input->size && !visit->read_problem; offset++) {
		struct ksl_text rest =
			bytes_at(visit, offset, LONGEST_HEADER + LARGEST_RESTART + 1);
		uint64_t length;

		if (!take_header(&rest, &length) || length > KSL_MIN(rest.length, LARGEST_RESTART))
			continue;

		struct outline outline =
			outline_of(ksl_take(&rest, (size_t)length), MOST_RESTART_FIELDS);

		if (outline.is_sound && (outline.has_sequence || outline.compressed.id) &&
		    (!rest.length || ksl_peek(rest) == PACKET_TAG))
			return offset;
	}
	return visit->input->size;
}

static bool visit_next(struct visit *visit, uint64_t *offset)
{
	struct ksl_pf_packet_visitor *visitor = &visit->visitor;
	struct ksl_text packet = {"", 0};
	uint64_t content = *offset;
	const char *problem = read_packet(visit, &content, &packet);
	struct outline outline = outline_of(packet, SIZE_MAX);

	if (problem || !outline.is_sound) {
		if (!finish_jobs(visit))
			return false;
		problem = visit->read_problem ? visit->read_problem : problem;
		visitor->damage(visitor->context, problem ? problem : "a packet is malformed");
		*offset = find_restart(visit, *offset + 1);
		return true;
	}
	*offset = content + packet.length;
	if (outline.compressed.id)
		return add_job(visit, &outline.compressed);
	return finish_jobs(visit) && visitor->packet(visitor->context, packet, content);
}

bool ksl_pf_visit_packets(const struct ksl_input *input, struct ksl_pf_packet_visitor visitor)
{
	size_t jobs = JOBS_FOR_A_CORE * ksl_usable_cores();
	struct visit visit = {
		.input = input, .visitor = visitor, .wanted_jobs = KSL_MIN(jobs, MOST_JOBS)};
	bool goes_on = true;

	for (uint64_t offset = 0; goes_on && offset < input->size;)
		goes_on = visit_next(&visit, &offset);
	goes_on = goes_on && finish_jobs(&visit);
	ksl_buffer_release(&visit.window);
	return goes_on;
}
