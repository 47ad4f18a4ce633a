/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * What the reader and its decoder say to each other. libbabeltrace2 aborts on some damaged traces
 * and cannot be shared between threads, so it runs in a program of its own, with a socket as its
 * standard input. The arguments are the folder that the user named and the traces' folders in it.
 *
 * The decoder sends frames: a 32-bit length, then items. The first frame describes the trace, and
 * each later one answers a KSL_CTF_READ.
 */
#ifndef KSL_CTF_PROTOCOL_H
#define KSL_CTF_PROTOCOL_H

#include "libcore/base/bytes.h"
#include "libcore/event/source.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define KSL_CTF_MAX_FRAME (256U << 20)
#define KSL_CTF_PACKET_MAGIC 0xc1fc1fc1

/* Whether the file begins with a packet's magic number, which nearly every tracer writes. */
static inline bool ksl_ctf_is_stream(int folder, const char *path)
{
	int file = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char magic[4];

	if (file < 0)
		return false;

	bool whole = read(file, magic, sizeof(magic)) == sizeof(magic);

	close(file);
	return whole && (ksl_load32(magic, false) == KSL_CTF_PACKET_MAGIC ||
			 ksl_load32(magic, true) == KSL_CTF_PACKET_MAGIC);
}

/* Tracers end a stream's name with its CPU, as in channel0_3. -1 for any other name. */
static inline int ksl_ctf_cpu_in_name(const char *name)
{
	const char *digits = strrchr(name, '_');
	char *end;

	if (!digits || digits[1] < '0' || digits[1] > '9')
		return -1;

	long cpu = strtol(digits + 1, &end, 10);

	return *end || cpu >= KSL_MAX_CPUS ? -1 : (int)cpu;
}

struct ksl_ctf_request {
	enum {
		KSL_CTF_READ,	 /* the next items of a stream */
		KSL_CTF_DISCARD, /* the same, with no answer */
		KSL_CTF_SKIP,	 /* nobody reads the fields of a type */
	} verb;
	uint32_t index;
};

enum ksl_ctf_kind {
	/* The description. Several texts in one item are each ended by a zero. */
	KSL_CTF_MACHINE,     /* clock, kernel, architecture */
	KSL_CTF_BUFFER,	     /* name */
	KSL_CTF_TYPE,	     /* system, name, alias */
	KSL_CTF_FIELD,	     /* name, alias; it belongs to the last type */
	KSL_CTF_STREAM,	     /* name */
	KSL_CTF_LEFT_OUT,    /* message */
	KSL_CTF_LOST_STREAM, /* message; nothing can be read of a stream of this CPU */
	/* A stream. */
	KSL_CTF_EVENT, /* record */
	KSL_CTF_TASK,  /* name */
	KSL_CTF_EDGE,  /* of a packet */
	KSL_CTF_LOSS,
	KSL_CTF_END,
	/* The last item of either. */
	KSL_CTF_FAILURE, /* message */
};

struct ksl_ctf_item {
	uint32_t size; /* of the bytes that follow */
	uint16_t kind;
	int16_t cpu;
	union {
		uint64_t preempted_state;
		int32_t task;
		int64_t edge;
		uint16_t buffer; /* of a stream */
		struct {
			uint8_t kind, display;
			bool is_signed;
		} field;
		struct {
			int64_t time;
			uint32_t type;
			int32_t pid;
			struct ksl_flags flags;
		} event;
		struct {
			int64_t start, end, count;
		} loss;
	};
};

#endif
