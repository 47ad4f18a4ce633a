#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-only
#
# Recorded the two traces here, as root in a throw-away virtual machine with Debian 12's kernel,
# two CPUs, and in /out a busybox and a static build of plant.c.
set -eu

/out/busybox ifconfig lo 127.0.0.1 up
ulimit -n 1048576
# The whole symbol table would be most of each file.
grep -E ' (hrtimer_wakeup|tick_sched_timer)$' /proc/kallsyms >symbols
mount --bind symbols /proc/kallsyms
cp /out/plant .
for cause in softirq big-poller; do
	trace-cmd set -C mono -e sched -e irq -e irq_vectors -e 'timer:hrtimer_*' -e power:cpu_idle
	trace-cmd stop
	trace-cmd clear
	taskset -c 1 ./plant $cause
	trace-cmd extract -o $cause.dat
	cp $cause.dat /out/
done
