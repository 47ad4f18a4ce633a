/* SPDX-License-Identifier: LGPL-2.1-only */

/*
 * Writes trace.dat files as trace-cmd does. Any failure fails the test.
 *
 *	struct dat_writer *writer = dat_new((struct dat_machine){.cpus = 2});
 *	int tick = dat_add_format(writer, "test", "tick",
 *				  "field:int n;\toffset:8;\tsize:4;\tsigned:1;\n", "\"%d\",
 *REC->n"); dat_add_event(writer, (struct dat_event){.id = tick, .time = 10}, DAT_VALUES({7}));
 *	struct dat_file file = dat_finish(writer);
 */
#ifndef KSL_DAT_WRITER_H
#define KSL_DAT_WRITER_H

#include "libcore/base/text.h"

/* Zero is the default of every member. */
struct dat_machine {
	int version;		 /* 7 */
	const char *compression; /* "none"; or "zstd" or "zlib" for version 7 */
	bool big_endian;
	uint32_t long_size; /* 8 */
	uint32_t page_size; /* 4096 */
	int cpus;	    /* 1 */
	const char *clock;  /* "local" */
	const char *uname;  /* "Linux test 6.1.0 x86_64" */
	/* The texts of /proc/kallsyms, and of tracefs's printk_formats and saved_cmdlines. */
	const char *symbols, *strings, *task_names;
	const char *report; /* a latency tracer's text, which takes the place of all events */
};

struct dat_event {
	int id;
	uint64_t time; /* one that goes back, or an absolute one, is written as a time stamp */
	int cpu, pid, buffer;
	uint8_t flags, preempt_count;
	int64_t lost; /* as in struct ksl_event */
	bool absolute_time;
	bool discarded; /* written as the padding that a filter leaves */
};

/* For a number field; or `text`, or `length` bytes of it, for any other. */
struct dat_value {
	int64_t number;
	const char *text;
	size_t length;
};

#define DAT_VALUES(...) ((const struct dat_value[]){__VA_ARGS__})

/* It lives in memory, under a path that this process and its children can open. */
struct dat_file {
	int fd;
	char path[32];
};

struct dat_writer;

struct dat_writer *dat_new(struct dat_machine machine);
/* `fields` are a format's lines after the common fields, which take 8 bytes. Returns the id. */
int dat_add_format(struct dat_writer *writer, const char *system, const char *name,
		   const char *fields, const char *print_format);
/* Returns the instance's number. NULL and 0 take the machine's clock and page size. */
int dat_add_buffer(struct dat_writer *writer, const char *name, const char *clock,
		   uint32_t page_size);
/* `values` has one for each field, in order. */
void dat_add_event(struct dat_writer *writer, struct dat_event event,
		   const struct dat_value *values);
void dat_add_option(struct dat_writer *writer, uint16_t id, const void *data, size_t size);
void dat_add_text_option(struct dat_writer *writer, uint16_t id, const char *text);
/* Appends an integer of `size` bytes in the machine's byte order. */
void dat_put(const struct dat_writer *writer, struct ksl_buffer *bytes, uint64_t number,
	     size_t size);

/* Both free the writer. */
struct ksl_buffer dat_finish_bytes(struct dat_writer *writer);
struct dat_file dat_finish(struct dat_writer *writer);

struct dat_file dat_file_of(const void *bytes, size_t size);
void dat_file_close(struct dat_file file);

#endif
