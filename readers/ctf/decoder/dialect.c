// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/ctf/decoder/dialect.h"

#include <fnmatch.h>

/* The first whose `prefix` begins a kernel event's name replaces it. */
static const struct {
	const char *prefix, *system, *replacement;
} event_rules[] = {
	{"syscall_entry_", "syscalls", "sys_enter_"},
	{"syscall_exit_", "syscalls", "sys_exit_"},
	{"compat_syscall_entry_", "syscalls", "sys_enter_"},
	{"compat_syscall_exit_", "syscalls", "sys_exit_"},
	/* Before 2.6, entries were sys_NAME and shared one exit. */
	{"sys_", "syscalls", "sys_enter_"},
	{"compat_sys_", "syscalls", "sys_enter_"},
	{"exit_syscall", "raw_syscalls", "sys_exit"},
	{"x86_irq_vectors_", "irq_vectors", ""},
	{"x86_exceptions_", "exceptions", ""},
	{"irq_softirq_", "irq", "softirq_"},
	{"timer_hrtimer_", "timer", "hrtimer_"},
	{"timer_itimer_", "timer", "itimer_"},
	{"power_cpu_", "power", "cpu_"},
	{"preemptirq_", "preemptirq", ""},
	{"kmem_mm_", "kmem", "mm_"},
	{"kmem_k", "kmem", "k"},
	{"lttng_logger", "ftrace", "print"},
};

static const struct field_rule lttng_rules[] = {
	{"sched_*", "tid", .name = "pid"},
	{"sched_switch", "prev_tid", .name = "prev_pid"},
	{"sched_switch", "next_tid", .name = "next_pid"},
	{"sched_process_exec", "old_tid", .name = "old_pid"},
	{"sched_process_fork", "parent_tid", .name = "parent_pid"},
	{"sched_process_fork", "parent_pid", .name = "parent_tgid"},
	{"sched_process_fork", "child_tid", .name = "child_pid"},
	{"sched_process_fork", "child_pid", .name = "child_tgid"},
	{"sched_*", "*prio", .conversion = PRIORITY},
	{"", "prio", .conversion = PRIORITY},
	{"", "callstack_kernel", .name = "callchain", .display = KSL_SHOW_SYMBOL},
	{"block_*", "rwbs", .conversion = RWBS},
	{"lttng_logger", "msg", .name = "buf"},
	{0},
};

static const struct field_rule perf_rules[] = {
	{"*", "perf_callchain", .name = "callchain", .display = KSL_SHOW_SYMBOL},
	{"*:*", "common_*", .conversion = LEFT_OUT},
	{"*:*", "perf_*", .conversion = LEFT_OUT},
	{0},
};

static const struct field_rule kernel_rules[] = {
	{"*sched_switch", "prev_state", .conversion = TASK_STATE, .display = KSL_SHOW_TASK_STATE},
	{"*block_*", "dev", .display = KSL_SHOW_DEVICE},
	{"ext4*", "dev", .display = KSL_SHOW_DEVICE},
	{"jbd2*", "dev", .display = KSL_SHOW_DEVICE},
	{"*", "function", .display = KSL_SHOW_SYMBOL},
	{"*timer_*", "*timer", .display = KSL_SHOW_HEX},
	{"workqueue*", "work", .display = KSL_SHOW_HEX},
	{0},
};

void complete_dialect(struct dialect *dialect)
{
	struct ksl_state_codes modern = ksl_state_codes_modern();

	dialect->kernel = ksl_kernel_version(dialect->release);
	ksl_flag_codes_init(&dialect->flags, dialect->release);
	dialect->preempted = modern.preempted;
	/* LTTng never had the fault of these kernels' own events. Another layout rules it out. */
	if (dialect->tracer == LTTNG_KERNEL &&
	    ksl_state_guess_fault(&modern, dialect->release) != KSL_STATES_AS_DESCRIBED)
		dialect->preempted <<= 1;
}

void translate_event(const struct dialect *dialect, const char *event, struct ksl_buffer *system,
		     struct ksl_buffer *name)
{
	const char *colon = strchr(event, ':');

	for (size_t i = 0; dialect->tracer == LTTNG_KERNEL && i < KSL_LENGTH(event_rules); i++) {
		size_t length = strlen(event_rules[i].prefix);

		if (strncmp(event, event_rules[i].prefix, length) == 0) {
			ksl_buffer_add_string(system, event_rules[i].system);
			ksl_buffer_printf(name, "%s%s", event_rules[i].replacement, event + length);
			return;
		}
	}
	ksl_buffer_add(system, event, colon ? (size_t)(colon - event) : 0);
	ksl_buffer_add_string(name, colon ? colon + 1 : event);
}

static const struct field_rule *find_rule(const struct field_rule *rule, const char *event,
					  const char *field)
{
	for (; rule->events; rule++) {
		if (fnmatch(rule->field, field, 0) == 0 && fnmatch(rule->events, event, 0) == 0)
			return rule;
	}
	return NULL;
}

struct field_rule translate_field(const struct dialect *dialect, const char *event,
				  const char *field)
{
	const struct field_rule *rule = NULL;

	/* A sequence knows its own length. */
	if (fnmatch("_*_length", field, 0) == 0)
		return (struct field_rule){.conversion = LEFT_OUT};
	if (dialect->tracer != OTHER_TRACER) {
		rule = find_rule(dialect->tracer == PERF ? perf_rules : lttng_rules, event, field);
		rule = rule ? rule : find_rule(kernel_rules, event, field);
	}
	if (rule && rule->conversion == PRIORITY && dialect->version < KSL_KERNEL(2, 7, 1) &&
	    fnmatch("sched_wak*", event, 0) == 0)
		rule = NULL;
	return rule ? *rule : (struct field_rule){0};
}

int64_t translate_priority(int64_t priority)
{
	return (int64_t)((uint64_t)priority + 100);
}

/* As ksl_state_codes_modern() has them. */
enum { ASLEEP = 1, BLOCKED = 2, DEAD = 0x10, ZOMBIE = 0x20, PARKED = 0x40, IDLE = 0x80 };

/* The bits of task_struct's state. */
struct raw_states {
	uint64_t preempted, dead, parked, no_load;
};

static struct raw_states raw_states_of(int kernel)
{
	if (kernel >= KSL_KERNEL(4, 14, 0))
		return (struct raw_states){0x1000, 0x80, 0x40, 0x400};
	if (kernel >= KSL_KERNEL(4, 2, 0))
		return (struct raw_states){kernel >= KSL_KERNEL(4, 8, 0) ? 0x1000 : 0x800, 0x40,
					   0x200, 0x400};
	if (kernel >= KSL_KERNEL(3, 9, 0))
		return (struct raw_states){0x400, 0x40, 0x200, 0};
	return (struct raw_states){0x200, 0x40, 0, 0};
}

/*
 * From 2.9.15, 2.10.12 and 2.11.0, LTTng reports states as kernels from 4.14 on do. Release
 * candidates had called themselves 2.11.0 for a year by then, so for that version the date decides.
 */
static bool reports_states(const struct dialect *dialect, int64_t time)
{
	const int64_t changed = INT64_C(1568592000) * 1000000000; /* 16 September 2019 */
	int version = dialect->version;

	if (version == KSL_KERNEL(2, 11, 0))
		return time >= changed;
	return version >= KSL_KERNEL(2, 10, 12) ||
	       (version >= KSL_KERNEL(2, 9, 15) && version < KSL_KERNEL(2, 10, 0));
}

uint64_t translate_state(const struct dialect *dialect, uint64_t state, int64_t time)
{
	struct raw_states raw = raw_states_of(dialect->kernel);

	if (!dialect->kernel)
		return state;
	if (dialect->kernel >= KSL_KERNEL(4, 14, 0)) {
		/* Only one value means one thing when reported, and another when raw. */
		if (dialect->tracer == PERF || (state == IDLE && reports_states(dialect, time)))
			return state;
		if (state == ksl_state_codes_modern().preempted)
			return dialect->preempted;
	}
	if (state & raw.preempted)
		return dialect->preempted;
	if (state & (raw.dead | DEAD | ZOMBIE))
		return state == ZOMBIE ? ZOMBIE : DEAD;
	if (state & raw.parked)
		return PARKED;
	if (state & BLOCKED)
		return state & raw.no_load ? IDLE : BLOCKED;

	uint64_t plain = state % DEAD;

	return plain ? UINT64_C(1) << __builtin_ctzll(plain) : state ? ASLEEP : 0;
}

struct ksl_label translate_rwbs(const struct dialect *dialect, uint64_t bits)
{
	enum { WRITE = 1, DISCARD = 2, READ = 4, BARRIER = 0x10, FLUSH = 0x100, PREFLUSH = 0x400 };
	static const struct {
		uint64_t bit;
		char letter;
	} flags[] = {{0x200, 'F'}, {8, 'A'}, {BARRIER, 'B'}, {0x20, 'S'}, {0x40, 'M'}, {0x80, 'E'}};
	struct ksl_label label = {""};
	char *next = label.text;

	/* 2.1.2 put the barrier in the middle. */
	if (dialect->version < KSL_KERNEL(2, 1, 2))
		bits = bits % BARRIER | (bits - bits % BARRIER) << 1;
	/* Before Linux 4.8 a flush was a flag, not an operation. */
	if (bits & PREFLUSH || (bits & FLUSH && bits & (WRITE | DISCARD | READ)))
		*next++ = 'F';
	*next++ = (char)(bits & DISCARD ? 'D'
			 : bits & WRITE ? 'W'
			 : bits & READ	? 'R'
			 : bits & FLUSH ? 'F'
					: 'N');
	for (size_t i = 0; i < KSL_LENGTH(flags); i++) {
		if (bits & flags[i].bit)
			*next++ = flags[i].letter;
	}
	return label;
}
