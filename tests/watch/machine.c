// SPDX-License-Identifier: LGPL-2.1-only
#include "tests/watch/machine.h"

#include "tests/readers/samples.h"

#define MOMENT 1000
#define TICKER 7

struct machine {
	struct dat_writer *writer;
	int switch_id, wakeup_id;
};

static const char *name_of(int pid)
{
	return !pid ? "swapper" : pid == TICKER ? "ticker" : pid % 100 ? "victim" : "hog";
}

static int prio_of(int pid)
{
	return !pid ? 120 : pid % 100 ? 49 : 9;
}

/* `at` has the time, the CPU and the task that runs. */
static void wake(struct machine *machine, struct dat_event at, int pid)
{
	at.id = machine->wakeup_id;
	dat_add_event(machine->writer, at,
		      DAT_VALUES({.text = name_of(pid)}, {.number = pid}, {.number = prio_of(pid)},
				 {.number = at.cpu}));
}

static void switch_to(struct machine *machine, struct dat_event *at, int pid)
{
	at->id = machine->switch_id;
	dat_add_event(machine->writer, *at,
		      DAT_VALUES({.text = name_of(at->pid)}, {.number = at->pid},
				 {.number = prio_of(at->pid)}, {.number = at->pid != 0},
				 {.text = name_of(pid)}, {.number = pid},
				 {.number = prio_of(pid)}));
	*at = (struct dat_event){.time = at->time + MOMENT, .cpu = at->cpu, .pid = pid};
}

static struct dat_event begin_running(struct machine *machine, int cpu, int64_t time, int pid)
{
	struct dat_event at = {.time = (uint64_t)time - 2 * MOMENT, .cpu = cpu};

	wake(machine, at, pid);
	at.time += MOMENT;
	switch_to(machine, &at, pid);
	return at;
}

static void add_spike(struct machine *machine, const struct spike *spike, int64_t end)
{
	int hog = HOG_PID(spike->cpu);
	struct dat_event at = begin_running(machine, spike->cpu, spike->start * MS, hog);

	for (int i = 0; i <= spike->more_victims; i++)
		wake(machine, at, hog + 1 + i);
	if (spike->start + spike->length > end)
		return;
	at.time += (uint64_t)(spike->length * MS);
	at.lost = spike->lost;
	for (int i = 0; i <= spike->more_victims; i++)
		switch_to(machine, &at, hog + 1 + i);
	switch_to(machine, &at, 0);
}

static struct replay *replay_machine(int64_t tick, int64_t end, const struct spike *spikes)
{
	struct machine machine = {
		.writer = dat_new((struct dat_machine){.cpus = 4, .clock = "mono"})};

	/* clang-format off */
	machine.switch_id = dat_add_format(machine.writer, "sched", "sched_switch",
		FIELD("char prev_comm[16]", 8, 16, 0) FIELD("pid_t prev_pid", 24, 4, 1)
		FIELD("int prev_prio", 28, 4, 1) FIELD("long prev_state", 32, 8, 1)
		FIELD("char next_comm[16]", 40, 16, 0) FIELD("pid_t next_pid", 56, 4, 1)
		FIELD("int next_prio", 60, 4, 1), "\"%d\", REC->next_pid");
	machine.wakeup_id = dat_add_format(machine.writer, "sched", "sched_wakeup",
		FIELD("char comm[16]", 8, 16, 0) FIELD("pid_t pid", 24, 4, 1)
		FIELD("int prio", 28, 4, 1) FIELD("int target_cpu", 32, 4, 1), "\"%d\", REC->pid");
	/* clang-format on */
	for (int64_t time = 1000 * MS; time <= end * MS; time += tick) {
		struct dat_event at = begin_running(&machine, 0, time, TICKER);

		switch_to(&machine, &at, 0);
	}
	for (; spikes->length; spikes++)
		add_spike(&machine, spikes, end);

	struct dat_file file = dat_finish(machine.writer);
	struct replay *replay = replay_new(file.path, "wakeup");

	dat_file_close(file);
	replay->settings.above = MS;
	return replay;
}

struct replay *replay_spikes(int64_t end, const struct spike *spikes)
{
	return replay_machine(10 * MS, end, spikes);
}

struct replay *replay_flood(int64_t end, const struct spike *spikes)
{
	return replay_machine(MS / 100, end, spikes);
}
