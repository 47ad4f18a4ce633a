// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/fuzz/scene.h"

#include "readers/perf/record.h"
#include "tests/readers/samples.h"

#include <linux/perf_event.h>

#define ROUNDS 2
#define FUNCTION 0x1000

enum { SWITCH = 1, WAKING, IRQ_ENTRY, IRQ_EXIT, ISSUE, COMPLETE, ENTER, EXIT, PRINT, BPRINT };

#define REQUEST_FIELDS                                                                             \
	FIELD("dev_t dev", 8, 4, 0)                                                                \
	FIELD("u32 sector", 12, 4, 0)                                                              \
	FIELD("u32 nr_sector", 16, 4, 0) FIELD("char rwbs[8]", 20, 8, 0)

/* In the order of their ids. */
static const struct {
	const char *system, *name, *fields, *print_format;
} formats[] = {
	{"sched", "sched_switch",
	 FIELD("char prev_comm[8]", 8, 8, 0) FIELD("pid_t prev_pid", 16, 4, 1)
		 FIELD("int prev_prio", 20, 4, 1) FIELD("int prev_state", 24, 4, 1)
			 FIELD("char next_comm[8]", 28, 8, 0) FIELD("pid_t next_pid", 36, 4, 1)
				 FIELD("int next_prio", 40, 4, 1),
	 "\"%s%s\", REC->prev_state & ((0x80 << 1) - 1) ? __print_flags(REC->prev_state & 255, "
	 "\"|\", { 0x01, \"S\" }, { 0x02, \"D\" }) : \"R\", REC->prev_state & 256 ? \"+\" : \"\""},
	{"sched", "sched_waking",
	 FIELD("char comm[8]", 8, 8, 0) FIELD("pid_t pid", 16, 4, 1) FIELD("int prio", 20, 4, 1)
		 FIELD("int target_cpu", 24, 4, 1),
	 "\"pid=%d\", REC->pid"},
	{"irq", "irq_handler_entry",
	 FIELD("int irq", 8, 4, 1) FIELD("__data_loc char[] name", 12, 4, 0),
	 "\"%s\", __get_str(name)"},
	{"irq", "irq_handler_exit", FIELD("int irq", 8, 4, 1),
	 "\"%s\", __print_symbolic(REC->irq, { 5, \"five\" })"},
	{"block", "block_rq_issue", REQUEST_FIELDS, "\"%s\", REC->rwbs"},
	{"block", "block_rq_complete", REQUEST_FIELDS, "\"%s\", REC->rwbs"},
	{"raw_syscalls", "sys_enter", FIELD("int id", 8, 4, 1) FIELD("u32 args[2]", 12, 8, 0),
	 "\"%d\", REC->id"},
	{"raw_syscalls", "sys_exit", FIELD("int id", 8, 4, 1) FIELD("s64 ret", 12, 8, 1),
	 "\"%d\", REC->id"},
	{"ftrace", "print", FIELD("u64 ip", 8, 8, 0) FIELD("char buf[]", 16, 0, 0),
	 "\"%ps: %s\", (void *)REC->ip, REC->buf"},
	{"ftrace", "bprint",
	 FIELD("u64 ip", 8, 8, 0) FIELD("const char * fmt", 16, 8, 0) FIELD("u32 buf[]", 24, 0, 0),
	 "\"%ps: %s\", (void *)REC->ip, REC->fmt"},
};

static const struct step {
	struct dat_event event;
	struct dat_value values[7];
} steps[] = {
	{{.id = IRQ_ENTRY, .flags = 9}, {{.number = 5}, {.text = "disk"}}},
	{{.id = WAKING, .flags = 9}, {{.text = "app"}, {.number = 7}, {.number = 19}, {0}}},
	{{.id = IRQ_EXIT, .flags = 9}, {{.number = 5}}},
	{{.id = SWITCH},
	 {{.text = "idle"},
	  {0},
	  {.number = 120},
	  {0},
	  {.text = "app"},
	  {.number = 7},
	  {.number = 19}}},
	{{.id = PRINT, .pid = 7}, {{.number = FUNCTION}, {.text = "B|7|frame\n"}}},
	{{.id = ENTER, .pid = 7}, {{.number = 74}, {.text = "12345678", .length = 8}}},
	{{.id = ISSUE, .pid = 7},
	 {{.number = 8 << 20}, {.number = 64}, {.number = 8}, {.text = "W"}}},
	{{.id = COMPLETE, .cpu = 1},
	 {{.number = 8 << 20}, {.number = 64}, {.number = 8}, {.text = "W"}}},
	{{.id = BPRINT, .cpu = 1},
	 {{.number = FUNCTION}, {.number = 0x2000}, {.text = "1234abc\00012345678", .length = 16}}},
	{{.id = EXIT, .pid = 7}, {{.number = 74}, {.number = -5}}},
	{{.id = PRINT, .pid = 7}, {{.number = FUNCTION}, {.text = "E|7\n"}}},
	{{.id = SWITCH, .pid = 7},
	 {{.text = "app"},
	  {.number = 7},
	  {.number = 19},
	  {.number = 2},
	  {.text = "idle"},
	  {0},
	  {.number = 120}}},
};

#define EVENTS (ROUNDS * KSL_LENGTH(steps))

static struct dat_writer *new_formats(struct dat_machine machine)
{
	machine.cpus = 2;
	machine.symbols = "0000000000001000 T work\n0000000000001800 t rest\t[module]\n";
	machine.strings = "0x2000 : \"%*d %s %pS\\n\"\n";
	machine.task_names = "7 app\n";

	struct dat_writer *writer = dat_new(machine);

	for (size_t i = 0; i < KSL_LENGTH(formats); i++)
		dat_add_format(writer, formats[i].system, formats[i].name, formats[i].fields,
			       formats[i].print_format);
	return writer;
}

static struct step step_at(size_t index)
{
	struct step step = steps[index % KSL_LENGTH(steps)];

	step.event.time = 1000 * (index + 1);
	return step;
}

struct ksl_buffer scene_as_dat(struct dat_machine machine)
{
	struct dat_writer *writer = new_formats(machine);
	int instance = dat_add_buffer(writer, "second", NULL, 0);
	struct step late = step_at(EVENTS);

	dat_add_text_option(writer, KSL_DAT_CPU_STATS, "CPU: 1\nentries: 0\noverrun: 0\n");
	dat_add_text_option(writer, KSL_DAT_OFFSET, "100");
	for (size_t i = 0; i < EVENTS; i++) {
		struct step step = step_at(i);

		dat_add_event(writer, step.event, step.values);
	}
	late.event.buffer = instance;
	late.event.absolute_time = true;
	dat_add_event(writer, late.event, late.values);
	return dat_finish_bytes(writer);
}

struct ksl_buffer scene_as_perf(struct dat_machine machine, struct perf_style style)
{
	static const uint64_t chain[] = {PERF_CONTEXT_KERNEL, FUNCTION, 0};
	struct perf_writer writer = perf_new(new_formats(machine), style);
	struct dat_event last = {.id = SWITCH, .cpu = 1, .pid = 7, .time = 90000, .lost = 3};

	perf_add_name(&writer, (struct dat_event){.id = SWITCH, .pid = 7}, "app");
	for (size_t i = 0; i < KSL_LENGTH(steps); i++) {
		struct step step = step_at(i);

		perf_add_sample(&writer, step.event, step.values, chain);
	}
	perf_add_record(&writer, KSL_PERF_FINISHED_ROUND, ksl_text_of(""));
	perf_add_fork(&writer, last, 8);
	perf_add_lost(&writer, last);
	perf_add_lost_total(&writer, last);
	return perf_finish(&writer);
}

struct ksl_buffer scene_of_print_format(struct dat_machine machine, const char *print_format)
{
	static const char fields[] =
		FIELD("int n", 8, 4, 1) FIELD("u8 tiny", 12, 1, 0) FIELD("s64 big", 16, 8, 1)
			FIELD("u16 list[4]", 24, 8, 0) FIELD("__data_loc char[] name", 32, 4, 1)
				FIELD("__data_loc u8[] raw", 36, 4, 0);
	static const char socket_address[28] = "\x0a\0\0\x50\0\0\0\0\xfe\x80";
	static const int64_t numbers[] = {0, 1, -1, 16, INT32_MIN, INT64_MIN};

	machine.symbols = "c0001000 T first\n";
	machine.strings = "0x10 : \"constant\"\n";

	struct dat_writer *writer = dat_new(machine);
	int id = dat_add_format(writer, "test", "event", fields, print_format);

	for (size_t i = 0; i < KSL_LENGTH(numbers); i++)
		dat_add_event(writer, (struct dat_event){.id = id, .time = 1 + i},
			      DAT_VALUES({.number = numbers[i]}, {.number = (int64_t)i},
					 {.number = numbers[i]}, {.text = "12345678"},
					 {.text = "a\tb"},
					 {.text = socket_address, .length = 1 + 5 * i}));
	return dat_finish_bytes(writer);
}
