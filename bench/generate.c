// SPDX-License-Identifier: LGPL-2.1-only

/* Writes a trace.dat of a given shape: the same one each time. It is built in memory. */
#include "tests/support/dat-writer.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FIRST_PID = 1000, PRIO = 120, SYSCALLS = 300, DISK = 8 << 20, NAME_SIZE = 16 };

static const struct shape {
	const char *name;
	int cpus, tasks;
	int requests;	  /* in flight */
	int depth;	  /* of markers */
	int tick;	  /* of the clock, in ns */
	int gap_every;	  /* events */
	bool unique;	  /* no two markers have one name */
	bool never_ended; /* markers and requests */
} shapes[] = {
	{"plain", 8, 200, .requests = 4, .depth = 3},
	{"cpus", 256, 2000, .requests = 4, .depth = 3},
	{"tasks", 8, 100000, .requests = 4, .depth = 3},
	{"unended", 8, 200, .never_ended = true},
	{"strings", 8, 200, .requests = 4, .depth = 3, .unique = true},
	{"nested", 2, 4, .requests = 4, .depth = 10000},
	{"gaps", 8, 200, .requests = 4, .depth = 3, .gap_every = 200},
	{"ties", 8, 200, .requests = 4, .depth = 3, .tick = 1000000},
	{"disk", 8, 200, .requests = 4096, .depth = 3},
};

enum type { SWITCH, WAKING, ENTER, EXIT, IRQ_ENTRY, IRQ_EXIT, ISSUE, COMPLETE, PRINT, TYPES };

#define FIELD(declaration, offset, size)                                                           \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:1;\n"
#define REQUEST_FIELDS                                                                             \
	FIELD("dev_t dev", 8, 4)                                                                   \
	FIELD("int nr_sector", 12, 4) FIELD("sector_t sector", 16, 8) FIELD("char rwbs[8]", 24, 8)
#define REQUEST_PRINT "\"%d %s %llu + %u\", REC->dev, REC->rwbs, REC->sector, REC->nr_sector"

static const struct {
	const char *system, *name, *fields, *print;
} formats[TYPES] = {
	{"sched", "sched_switch",
	 FIELD("char prev_comm[16]", 8, 16) FIELD("pid_t prev_pid", 24, 4)
		 FIELD("int prev_prio", 28, 4) FIELD("long prev_state", 32, 8)
			 FIELD("char next_comm[16]", 40, 16) FIELD("pid_t next_pid", 56, 4)
				 FIELD("int next_prio", 60, 4),
	 "\"%d ==> %d\", REC->prev_pid, REC->next_pid"},
	{"sched", "sched_waking",
	 FIELD("char comm[16]", 8, 16) FIELD("pid_t pid", 24, 4) FIELD("int prio", 28, 4)
		 FIELD("int target_cpu", 32, 4),
	 "\"comm=%s pid=%d\", REC->comm, REC->pid"},
	{"raw_syscalls", "sys_enter", FIELD("long id", 8, 8), "\"NR %ld\", REC->id"},
	{"raw_syscalls", "sys_exit", FIELD("long id", 8, 8), "\"NR %ld\", REC->id"},
	{"irq", "irq_handler_entry", FIELD("int irq", 8, 4) FIELD("__data_loc char[] name", 12, 4),
	 "\"irq=%d name=%s\", REC->irq, __get_str(name)"},
	{"irq", "irq_handler_exit", FIELD("int irq", 8, 4), "\"irq=%d\", REC->irq"},
	{"block", "block_rq_issue", REQUEST_FIELDS, REQUEST_PRINT},
	{"block", "block_rq_complete", REQUEST_FIELDS, REQUEST_PRINT},
	{"ftrace", "print", FIELD("unsigned long ip", 8, 8) FIELD("char buf[]", 16, 0),
	 "\"%s\", REC->buf"},
};

struct task {
	char name[NAME_SIZE];
	int pid, depth;
	int64_t syscall; /* 0 outside one */
	bool awake, unwinding;
};

struct cpu {
	struct task *running, *woken;
};

struct machine {
	const struct shape *shape;
	struct dat_writer *writer;
	int ids[TYPES];
	unsigned short seed[3];
	uint64_t time, events;
	struct task idle, *tasks;
	struct cpu *cpus;
	int cpu;	  /* where the next event happens */
	int64_t *sectors; /* of the requests in flight, or 0 */
};

static int below(struct machine *machine, int limit)
{
	return (int)(nrand48(machine->seed) % limit);
}

static void emit(struct machine *machine, enum type type, const struct dat_value *values)
{
	const struct shape *shape = machine->shape;

	machine->time += 1 + (uint64_t)below(machine, 2000);
	machine->events++;
	struct dat_event event = {
		.id = machine->ids[type],
		.time = machine->time - (shape->tick ? machine->time % (uint64_t)shape->tick : 0),
		.cpu = machine->cpu,
		.pid = machine->cpus[machine->cpu].running->pid,
		.lost = shape->gap_every && !below(machine, shape->gap_every) ? 10 : 0,
	};

	dat_add_event(machine->writer, event, values);
}

/* Wakes a task for this CPU, or switches to the one that waits for it. */
static void schedule(struct machine *machine, struct cpu *cpu)
{
	struct task *prev = cpu->running, *next = cpu->woken ? cpu->woken : &machine->idle;
	struct task *sleeper = &machine->tasks[below(machine, machine->shape->tasks)];

	if (!cpu->woken && !sleeper->awake) {
		emit(machine, WAKING,
		     DAT_VALUES({.text = sleeper->name}, {.number = sleeper->pid}, {.number = PRIO},
				{.number = machine->cpu}));
		sleeper->awake = true;
		cpu->woken = sleeper;
	} else if (prev != next) {
		emit(machine, SWITCH,
		     DAT_VALUES({.text = prev->name}, {.number = prev->pid}, {.number = PRIO},
				{.number = prev->pid ? 1 + below(machine, 2) : 0},
				{.text = next->name}, {.number = next->pid}, {.number = PRIO}));
		prev->awake = false;
		*cpu = (struct cpu){.running = next};
	}
}

static void call(struct machine *machine, struct task *task)
{
	int64_t id = task->syscall ? task->syscall : 1 + below(machine, SYSCALLS);

	emit(machine, task->syscall ? EXIT : ENTER, DAT_VALUES({.number = id}));
	task->syscall = task->syscall ? 0 : id;
}

static void interrupt(struct machine *machine)
{
	int irq = below(machine, 16);

	emit(machine, IRQ_ENTRY, DAT_VALUES({.number = irq}, {.text = "device"}));
	emit(machine, IRQ_EXIT, DAT_VALUES({.number = irq}));
}

static void use_disk(struct machine *machine)
{
	int64_t *sector = &machine->sectors[below(machine, KSL_MAX(machine->shape->requests, 1))];

	if (*sector && !machine->shape->never_ended)
		emit(machine, COMPLETE,
		     DAT_VALUES({.number = DISK}, {.number = 8}, {.number = *sector},
				{.text = "R"}));
	*sector = (int64_t)(machine->events + 1) * 8;
	emit(machine, ISSUE,
	     DAT_VALUES({.number = DISK}, {.number = 8}, {.number = *sector}, {.text = "R"}));
}

/* A task opens markers down to the shape's depth, then closes them all. */
static void mark(struct machine *machine, struct task *task)
{
	const struct shape *shape = machine->shape;
	struct ksl_label text = {"E\n"};

	if (!task->unwinding)
		snprintf(text.text, sizeof(text.text), "B|%d|draw frame %" PRIu64 "\n", task->pid,
			 shape->unique ? machine->events : machine->events % 20);
	emit(machine, PRINT, DAT_VALUES({.number = 0}, {.text = text.text}));
	task->depth += task->unwinding ? -1 : 1;
	if (!shape->never_ended && (task->depth == 0 || task->depth == shape->depth))
		task->unwinding = task->depth != 0;
}

static void step(struct machine *machine)
{
	machine->cpu = below(machine, machine->shape->cpus);
	struct cpu *cpu = &machine->cpus[machine->cpu];
	int choice = below(machine, 16);

	if (choice < 6 || !cpu->running->pid)
		schedule(machine, cpu);
	else if (choice < 11)
		call(machine, cpu->running);
	else if (choice < 14)
		mark(machine, cpu->running);
	else if (choice < 15)
		interrupt(machine);
	else
		use_disk(machine);
}

static void run(struct machine *machine, uint64_t events)
{
	const struct shape *shape = machine->shape;

	for (int type = 0; type < TYPES; type++)
		machine->ids[type] =
			dat_add_format(machine->writer, formats[type].system, formats[type].name,
				       formats[type].fields, formats[type].print);
	for (int i = 0; i < shape->tasks; i++) {
		machine->tasks[i].pid = FIRST_PID + i;
		snprintf(machine->tasks[i].name, NAME_SIZE, "job%d", i / 4);
	}
	for (int i = 0; i < shape->cpus; i++)
		machine->cpus[i].running = &machine->idle;
	while (machine->events < events)
		step(machine);
}

static bool generate(const struct shape *shape, uint64_t events, const char *compression,
		     FILE *file)
{
	struct machine machine = {
		.shape = shape,
		.writer = dat_new(
			(struct dat_machine){.cpus = shape->cpus, .compression = compression}),
		.time = 1000000000,
		.idle.name = "swapper",
		.tasks = calloc((size_t)shape->tasks, sizeof(struct task)),
		.cpus = calloc((size_t)shape->cpus, sizeof(struct cpu)),
		.sectors = calloc((size_t)shape->requests + 1, sizeof(int64_t)),
	};
	bool ready = machine.tasks && machine.cpus && machine.sectors;

	if (ready)
		run(&machine, events);
	struct ksl_buffer bytes = dat_finish_bytes(machine.writer);
	bool written = ready && fwrite(bytes.items, 1, bytes.count, file) == bytes.count;

	ksl_buffer_release(&bytes);
	free(machine.tasks);
	free(machine.cpus);
	free(machine.sectors);
	return fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
	for (size_t i = 0; (argc == 4 || argc == 5) && i < KSL_LENGTH(shapes); i++) {
		if (strcmp(argv[1], shapes[i].name) != 0)
			continue;
		char *end;
		uint64_t events = strtoull(argv[2], &end, 10);

		if (*end || !events)
			break;
		FILE *file = fopen(argv[3], "we");

		if (file && generate(&shapes[i], events, argv[4], file))
			return 0;
		perror(argv[3]);
		return 1;
	}
	fputs("Usage: bench-generate SHAPE EVENTS FILE [zstd]\nShapes:", stderr);
	for (size_t i = 0; i < KSL_LENGTH(shapes); i++)
		fprintf(stderr, " %s", shapes[i].name);
	fputs("\n", stderr);
	return 2;
}
