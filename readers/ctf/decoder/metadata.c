// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/metadata.h"

#include "readers/ctf/decoder/output.h"
#include "readers/words.h"

#include <errno.h>

#define METADATA_MAGIC 0x75d11d57

enum { CONTENT_BITS_AT = 24, PACKET_BITS_AT = 28, MAJOR_VERSION_AT = 35 };
enum { HEADER_SIZE = 37, CTF2_HEADER_SIZE = 44 };

static bool begins_with_packet(struct ksl_text bytes)
{
	return bytes.length >= HEADER_SIZE && (ksl_load32(bytes.bytes, false) == METADATA_MAGIC ||
					       ksl_load32(bytes.bytes, true) == METADATA_MAGIC);
}

static bool join_packets(struct ksl_text bytes, struct ksl_buffer *text)
{
	while (begins_with_packet(bytes)) {
		bool swap = ksl_load32(bytes.bytes, true) == METADATA_MAGIC;
		uint32_t content = ksl_load32(bytes.bytes + CONTENT_BITS_AT, swap) / 8;
		size_t header = bytes.bytes[MAJOR_VERSION_AT] == 2 ? CTF2_HEADER_SIZE : HEADER_SIZE;
		struct ksl_text packet =
			ksl_take(&bytes, ksl_load32(bytes.bytes + PACKET_BITS_AT, swap) / 8);

		if (content < header || content > packet.length)
			return false;
		ksl_buffer_add(text, packet.bytes + header, content - header);
	}
	return bytes.length == 0;
}

struct ksl_buffer read_metadata(int folder, const char *name)
{
	int file = openat(folder, "metadata", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct ksl_buffer stored = {0}, text = {0};
	char block[BUFSIZ];
	ssize_t got = -1;

	while (file >= 0 && !stored.failed && (got = read(file, block, sizeof(block))) > 0)
		ksl_buffer_add(&stored, block, (size_t)got);
	if (got < 0)
		fail_in(name, "cannot read the metadata: %s", strerror(errno));
	close(file);
	need_memory(!stored.failed);

	struct ksl_text bytes = {ksl_buffer_string(&stored), stored.count};

	if (bytes.length >= HEADER_SIZE && !begins_with_packet(bytes))
		return stored;
	if (!join_packets(bytes, &text) || !text.count)
		fail_in(name, "the metadata is cut or damaged");
	need_memory(!text.failed);
	ksl_buffer_release(&stored);
	return text;
}
