// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/cuts.h"

#include "readers/ctf/protocol.h"

#include <endian.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#define INDEX_MAGIC 0xc1f1dcc1
#define READ_ONLY (O_RDONLY | O_NONBLOCK | O_CLOEXEC)

/* 0 if it is missing. */
static uint64_t size_of(int folder, const char *name)
{
	struct stat status;

	return fstatat(folder, name, &status, 0) == 0 ? (uint64_t)status.st_size : 0;
}

static bool read_at(int file, void *bytes, size_t size, uint64_t offset)
{
	return pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* Where the last packet that one of LTTng's index files lists begins, plus 1; or 0. */
static uint64_t least_stream_size(int folder, const char *stream)
{
	char name[PATH_MAX];

	snprintf(name, sizeof(name), "index/%s.idx", stream);

	struct {
		uint32_t magic, major, minor, entry_size;
	} header;
	uint64_t size = size_of(folder, name), offset = 0;
	int file = openat(folder, name, READ_ONLY);

	if (file < 0)
		return 0;

	bool known = size > sizeof(header) && read_at(file, &header, sizeof(header), 0) &&
		     be32toh(header.magic) == INDEX_MAGIC && header.entry_size;
	uint64_t entries = known ? (size - sizeof(header)) / be32toh(header.entry_size) : 0;

	known = entries && read_at(file, &offset, sizeof(offset),
				   sizeof(header) + (entries - 1) * be32toh(header.entry_size));
	close(file);
	return known ? be64toh(offset) + 1 : 0;
}

static unsigned int shift_of(const struct layout *layout, struct place place, uint32_t byte)
{
	return 8 * (layout->big_endian ? place.size - 1 - byte : byte);
}

static uint64_t get(const uint8_t *head, const struct layout *layout, enum head_field field,
		    uint64_t otherwise)
{
	struct place place = layout->fields[field];
	uint64_t value = 0;

	for (uint32_t i = 0; i < place.size; i++)
		value |= (uint64_t)head[place.offset + i] << shift_of(layout, place, i);
	return place.size ? value : otherwise;
}

static void lower_to(uint8_t *head, const struct layout *layout, enum head_field field,
		     uint64_t limit)
{
	struct place place = layout->fields[field];
	uint64_t value = KSL_MIN(get(head, layout, field, 0), limit);

	for (uint32_t i = 0; i < place.size; i++)
		head[place.offset + i] = (uint8_t)(value >> shift_of(layout, place, i));
}

/* In bytes. 0 if the header is damaged. */
static uint64_t packet_size(const uint8_t *head, const struct layout *layout)
{
	uint64_t bits = get(head, layout, PACKET_BITS, 0);
	uint64_t content = get(head, layout, CONTENT_BITS, bits);
	bool is_sound = get(head, layout, MAGIC, KSL_CTF_PACKET_MAGIC) == KSL_CTF_PACKET_MAGIC &&
			bits % 8 == 0 && content <= bits && content / 8 >= layout->size;

	return is_sound ? bits / 8 : 0;
}

static void follow_packets(int file, const struct layout *layout, struct extent *extent)
{
	uint8_t head[MAX_PACKET_HEAD];

	for (uint64_t at = 0, size = 0; at < extent->size && !extent->problem; at += size) {
		bool has_head = read_at(file, head, layout->size, at);

		size = has_head ? packet_size(head, layout) : 0;
		if (size && get(head, layout, CPU_ID, KSL_MAX_CPUS) < KSL_MAX_CPUS)
			extent->cpu = (int)get(head, layout, CPU_ID, 0);
		if (size && size <= extent->size - at)
			continue;
		extent->problem =
			has_head && !size ? "a packet's header is damaged" : "it is cut short";
		extent->whole_size = at;
		if (!size)
			extent->size = at;
	}
}

struct extent measure_stream(int folder, const char *name, const struct layout *layout)
{
	uint64_t size = size_of(folder, name);
	struct extent extent = {NULL, size, size, KSL_MAX(ksl_ctf_cpu_in_name(name), 0)};
	int file = layout ? openat(folder, name, READ_ONLY) : -1;

	if (file >= 0) {
		follow_packets(file, layout, &extent);
		close(file);
	}
	if (!extent.problem && size < least_stream_size(folder, name))
		extent.problem = "it is cut short or missing, since its index lists more packets";
	return extent;
}

bool shorten_last_packet(int file, const struct extent *extent, const struct layout *layout)
{
	uint64_t bits = 8 * (extent->size - extent->whole_size);
	uint8_t head[MAX_PACKET_HEAD];

	if (!read_at(file, head, layout->size, extent->whole_size))
		return false;
	lower_to(head, layout, CONTENT_BITS, bits);
	lower_to(head, layout, PACKET_BITS, bits);
	return pwrite(file, head, layout->size, (off_t)extent->whole_size) == (ssize_t)layout->size;
}
