// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/support/etm-writer.h"

#include "readers/coresight/coresight.h"
#include "readers/perf/record.h"
#include "tests/support/testing.h"

#include <linux/perf_event.h>
#include <stdlib.h>

#define ATOM 0xf7
#define BYTES_IN_FRAME 14
#define SAMPLE_ID_ALL (1 << 18)

static void put(struct ksl_buffer *buffer, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++)
		ksl_buffer_add(buffer, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

static void put_address(struct ksl_buffer *packets, uint64_t header, uint64_t address)
{
	put(packets, header | (address >> 2 & 0x7f) << 8 | (address >> 9 & 0x7f) << 16, 3);
	put(packets, address >> 16, 6);
}

static void put_packet(struct ksl_buffer *packets, struct ksl_text word, const uint64_t *values)
{
	if (ksl_text_equals(word, "sync")) {
		ksl_buffer_add(packets, "\0\0\0\0\0\0\0\0\0\0\0\x80\x01\0", 14);
	} else if (ksl_text_equals(word, "on")) {
		put(packets, 0x04, 1);
	} else if (ksl_text_equals(word, "atom")) {
		put(packets, ATOM, 1);
	} else if (ksl_text_equals(word, "eret")) {
		put(packets, 0x07, 1);
	} else if (ksl_text_equals(word, "overflow")) {
		put(packets, 0x0500, 2);
	} else if (ksl_text_equals(word, "exception")) {
		put(packets, 0x0106 | values[0] << 9, 2);
	} else if (ksl_text_equals(word, "to")) {
		put_address(packets, 0x9d, values[0]);
	} else if (ksl_text_equals(word, "in")) {
		put_address(packets, 0x85, values[0]);
		put(packets, 0xb0 | values[1] | values[2] << 8, 5);
	} else {
		assert_true(ksl_text_equals(word, "ts"));
		put(packets, 0x02, 1);
		for (int shift = 0; shift < 56; shift += 7)
			put(packets, values[0] >> shift | 0x80, 1);
		put(packets, values[0] >> 56, 1);
	}
}

struct ksl_buffer etm4_packets(const char *script)
{
	struct ksl_buffer packets = {0};

	for (; *script; script += strspn(script, " ")) {
		struct ksl_text word = {script, strcspn(script, "= ")};
		uint64_t values[3] = {0};

		script += word.length;
		for (size_t i = 0; i < KSL_LENGTH(values) && (*script == '=' || *script == ',');
		     i++) {
			char *end;

			values[i] = strtoull(script + 1, &end, 0);
			script = end;
		}
		put_packet(&packets, word, values);
	}
	return packets;
}

struct ksl_buffer etm4_frames(struct ksl_buffer packets, int trace_id)
{
	struct ksl_buffer frames = {0};

	for (size_t at = 0; at < packets.count; at += BYTES_IN_FRAME) {
		uint64_t low_bits = 0;

		put(&frames, (uint64_t)trace_id << 1 | 1, 1);
		for (size_t i = 1; i <= BYTES_IN_FRAME; i++) {
			uint64_t byte =
				at + i <= packets.count ? (uint8_t)packets.items[at + i - 1] : ATOM;

			/* In an even place the low bit marks an ID, so the data's goes to the end.
			 */
			low_bits |= i % 2 ? 0 : (byte & 1) << i / 2;
			put(&frames, i % 2 ? byte : byte & 0xfe, 1);
		}
		put(&frames, low_bits, 1);
	}
	ksl_buffer_release(&packets);
	return frames;
}

static void put_words(struct ksl_buffer *file, const uint64_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		put(file, words[i], 8);
}

static void put_header(struct ksl_buffer *file, uint32_t type, size_t words)
{
	put(file, type | (uint64_t)(words + 1) * 8 << 48, 8);
}

void etm_file_add_record(struct ksl_buffer *file, uint32_t type, const uint64_t *words,
			 size_t count)
{
	put_header(file, type, count);
	put_words(file, words, count);
}

struct ksl_buffer etm_file_new(uint64_t version, size_t cpus, const uint64_t *units, size_t words)
{
	const uint64_t attr_and_id[] = {ETM_PMU_TYPE | UINT64_C(64) << 32,
					0,
					1,
					PERF_SAMPLE_TID | PERF_SAMPLE_CPU,
					0,
					SAMPLE_ID_ALL,
					0,
					0,
					1};
	const uint64_t info[] = {KSL_AUXTRACE_CS_ETM, version, (uint64_t)ETM_PMU_TYPE << 32 | cpus,
				 0};
	struct ksl_buffer file = {0};

	ksl_buffer_add_string(&file, "PERFILE2");
	put(&file, 16, 8);
	etm_file_add_record(&file, KSL_PERF_ATTR, attr_and_id, KSL_LENGTH(attr_and_id));
	put_header(&file, KSL_PERF_AUXTRACE_INFO, KSL_LENGTH(info) + words);
	put_words(&file, info, KSL_LENGTH(info));
	put_words(&file, units, words);
	return file;
}

void etm_file_add_hw_id(struct ksl_buffer *file, int cpu, uint64_t hw_id)
{
	etm_file_add_record(file, KSL_PERF_AUX_HW_ID, (uint64_t[]){hw_id, 0, (uint64_t)cpu}, 3);
}

void etm_file_add_trace(struct ksl_buffer *file, int cpu, uint64_t flags, struct ksl_buffer trace)
{
	uint64_t offset = file->count, padding = -trace.count % 8;

	etm_file_add_record(file, KSL_PERF_AUX,
			    (uint64_t[]){offset, trace.count, flags, 0, (uint64_t)cpu}, 5);
	etm_file_add_record(
		file, KSL_PERF_AUXTRACE,
		(uint64_t[]){trace.count + padding, offset, 0, (uint64_t)cpu, (uint64_t)cpu}, 5);
	ksl_buffer_add(file, trace.items, trace.count);
	put(file, 0, (size_t)padding);
	ksl_buffer_release(&trace);
}
