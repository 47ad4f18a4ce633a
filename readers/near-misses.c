// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/near-misses.h"

#include "readers/words.h"

#define GIVE_PERF_DATA ", which holds no events; give the perf.data that it was made from"
#define RECORD_BESIDE                                                                              \
	", which holds no events; record beside it with 'kslatency watch' or trace-cmd"
#define CYCLICTEST "this is the output of cyclictest" RECORD_BESIDE
#define RTLA                                                                                       \
	"this is the output of rtla, which holds no events; run rtla with -t or -a, and give the *_trace.txt that it saves"
#define STRACE                                                                                     \
	"this is the output of strace, which has no kernel events; record with 'trace-cmd record -e raw_syscalls -e sched'"
#define CHROME                                                                                     \
	"this is a JSON trace without ftrace text; record with the kernel's events on, or give the Perfetto trace that it was made from"
#define OTHER_PACKING(name) "this is " name ", which is not read; unpack it first"

static const struct {
	const char *start, *parts[2], *advice;
} near_misses[] = {
	{"7z\xbc\xaf\x27\x1c", {0}, OTHER_PACKING("a 7z archive")},
	{"Rar!\x1a\x07", {0}, OTHER_PACKING("a RAR archive")},
	{"\x04\x22\x4d\x18", {0}, OTHER_PACKING("an lz4 file")},
	{"version https://git-lfs",
	 {0},
	 "this is a Git LFS pointer; get the file with 'git lfs pull'"},
	{"Ftrace!", {0}, "this is a file of uftrace; record kernel events with trace-cmd or perf"},
	{"",
	 {"wait time", "sch delay"},
	 "this is the output of 'perf sched timehist'" GIVE_PERF_DATA},
	{"",
	 {"Runtime ms", "| Switches"},
	 "this is the output of 'perf sched latency'" GIVE_PERF_DATA},
	{"", {"*A0 ", " secs A0 => "}, "this is the output of 'perf sched map'" GIVE_PERF_DATA},
	{"", {"# Samples: ", "Overhead"}, "this is the output of 'perf report'" GIVE_PERF_DATA},
	{"",
	 {"Performance counter stats for"},
	 "this is the output of 'perf stat', which holds no events; record with 'perf sched record'"},
	{"", {"T: 0 (", " Act:"}, CYCLICTEST},
	{"", {"# Min Latencies:"}, CYCLICTEST},
	{"", {"# /dev/cpu_dma_latency set to"}, CYCLICTEST},
	{"", {"# RTLA "}, RTLA},
	{"", {"IRQ Timer Latency", "Thread Timer Latency"}, RTLA},
	{"", {"% CPU Aval"}, RTLA},
	{"", {"hit stop tracing"}, RTLA},
	{"", {"execve(\"", ") = "}, STRACE},
	{"", {"+++ exited with "}, STRACE},
	{"", {"<unfinished ...>", " resumed>"}, STRACE},
	{"", {"strace: Process "}, STRACE},
	{"", {"usecs/call", "syscall"}, STRACE},
	{"[", {"\"ph\"", "\"ts\""}, CHROME},
	{"[",
	 {"] (+", ": { "},
	 "this is the output of babeltrace; give the trace's folder, which holds the file 'metadata'"},
	{"", {"Attaching ", " probe"}, "this is the output of bpftrace" RECORD_BESIDE},
	{"", {" : count ", "distribution"}, "this is a histogram of a BCC tool" RECORD_BESIDE},
};

const char *ksl_advice_for(struct ksl_text head)
{
	for (size_t i = 0; i < KSL_LENGTH(near_misses); i++) {
		const char *const *parts = near_misses[i].parts;

		if (ksl_starts_with(head, near_misses[i].start) &&
		    (!parts[0] || ksl_contains(head, parts[0])) &&
		    (!parts[1] || ksl_contains(head, parts[1])))
			return near_misses[i].advice;
	}
	return NULL;
}
