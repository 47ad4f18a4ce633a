#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-only
#
# Recorded the traces here and their counts, as root in a throw-away virtual machine with one CPU
# and a clock that counts instructions, once with each of Debian 12's kernels. /out held the result of
#   cc -O2 -static -pthread -D_GNU_SOURCE -o loops loops.c
set -eu

cp /out/loops /proc/kallsyms .
names=(calm disturbed overloaded)
prefix=
if [[ $(uname -v) == *PREEMPT_RT* ]]; then
	names=(disturbed)
	prefix=rt-
fi
for name in "${names[@]}"; do
	trace-cmd start -C mono -b 8192 -e sched -e irq -e irq_vectors -e timer
	./loops "$name" >counts
	trace-cmd stop
	sed "s/^/$prefix$name.dat /" counts >>/out/counts.txt
	# The whole symbol table would be most of each file.
	grep -oP 'function[= ]\K\w+' /sys/kernel/tracing/trace | sort -u >functions
	grep -wFf functions kallsyms >symbols
	mount --bind symbols /proc/kallsyms
	trace-cmd extract --compression zstd -o trace.dat
	umount /proc/kallsyms
	cp trace.dat "/out/$prefix$name.dat"
done
