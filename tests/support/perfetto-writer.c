// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/perfetto-writer.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

enum { ZLIB_PACKETS = 50, ZSTD_PACKETS = 133 };

// clang-format off
const char perfetto_of_all_forms[] =
	PF_KERNEL("6.1.0")
	"1{2{1{1=9 3'/bin/server'} 2{1=8 2'worker'}}}"
	PF_BUNDLE(0, "10=0 4{5'app' 5'swapper/0' 1[1000 3000] 2[0 2] 3[7 0] 4[120 120] 6[0 1]"
		     " 7[2000] 8[8] 9[1] 10[98] 11[0] 12[9]}"
		     PF_EVENT(1500, 7, "3{2'B|7|draw\n'}")
		     PF_EVENT(3000, 7, "45{1=65024 2=64 3=8 5'R' 6'app'}"))
	"1{1{1=1 10=0"
		PF_EVENT(5000, 8, "58{1=1 2=2}")
		PF_EVENT(5100, 8, "327{1'jbd2_start_commit' 2{1'dev' 5=65024} 2{1'sync' 4=-1}}")
		PF_EVENT(5200, 9, "65536{1=3 2'x'}")
		PF_EVENT(5300, 9, "561{1'ep0' 2=5}")
		PF_EVENT(5400, 9, "329{1=202 2=16 2=1}")
		"11{1=65536 3'lock' 2{1'contention_begin' 2{1'lock_addr' 3=1 5=4} 2{1'name' 3=2 5=9}}}"
	"} 3=9 10=2 12{26{1=2 2'vmstat_update'}} 13=1}"
	"1{34{1=2 2{1=0 3=0}} 10=2} 1{35{1{3=0}}}";
// clang-format on

static void add_varint(struct ksl_buffer *out, uint64_t number)
{
	do {
		uint8_t byte = (uint8_t)((number & 0x7f) | (number > 0x7f ? 0x80 : 0));

		ksl_buffer_add(out, &byte, 1);
	} while (number >>= 7);
}

static uint64_t take_number(const char **text)
{
	char *end;
	uint64_t number = strtoull(*text, &end, 0);

	if (end == *text)
		abort();
	*text = end + strspn(end, " ");
	return number;
}

static void compress_in_place(struct ksl_buffer *bytes, bool is_zstd)
{
	struct ksl_buffer packed = {0};
	uLongf size = bytes->count + 1024;

	if (!KSL_RESERVE(packed, size))
		abort();
	if (is_zstd)
		size = ZSTD_compress(packed.items, size, bytes->items, bytes->count, 1);
	else
		compress((Bytef *)packed.items, &size, (const Bytef *)bytes->items, bytes->count);
	packed.count = size;
	ksl_buffer_release(bytes);
	*bytes = packed;
}

static void add_fields(struct ksl_buffer *out, const char **text)
{
	while (*(*text += strspn(*text, " ")) && **text != '}') {
		uint64_t id = take_number(text);
		char form = *(*text)++;
		struct ksl_buffer value = {0};

		add_varint(out, id << 3 | (form == '=' ? 0 : 2));
		if (form == '=') {
			add_varint(out, take_number(text));
			continue;
		}
		if (form == '{')
			add_fields(&value, text);
		while (form == '[' && **text != ']')
			add_varint(&value, take_number(text));
		while (form == '\'' && **text != '\'')
			ksl_buffer_add(&value, (*text)++, 1);
		++*text;
		if (form == '{' && (id == ZLIB_PACKETS || id == ZSTD_PACKETS) && value.count &&
		    value.items[0] == '\n')
			compress_in_place(&value, id == ZSTD_PACKETS);
		add_varint(out, value.count);
		ksl_buffer_add(out, value.items, value.count);
		ksl_buffer_release(&value);
	}
}

struct ksl_buffer protobuf_of(const char *text)
{
	struct ksl_buffer bytes = {0};

	add_fields(&bytes, &text);
	return bytes;
}
