#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1-only
#
# Recorded the three traces here, as root in a throw-away virtual machine with Debian 12's
# PREEMPT_RT kernel, two CPUs, ext4 on a virtio disk, and in /out the result of
#   cc -O2 -static -pthread -D_GNU_SOURCE -o chains chains.c
set -eu

cp /out/chains /proc/kallsyms .
echo 32 >/proc/sys/vm/nr_hugepages
# In small requests, issuing a write takes as long as the disk does.
echo 65536 >/sys/block/vda/queue/max_sectors_kb
echo 1024 >/sys/kernel/tracing/saved_cmdlines_size
for name in locks forks disk; do
	# Under emulation, code is slow the first time that it runs, so the second run is kept.
	for _ in 1 2; do
		trace-cmd set -C mono -b 8192 -e sched -e irq -e irq_vectors -e timer -e block \
			-e workqueue -e 'syscalls:sys_*_futex' -e 'syscalls:sys_*_flock'
		trace-cmd stop
		trace-cmd clear
		./chains $name
	done
	# The whole symbol table would be most of each file.
	grep -oP '(function[= ]|: )\K\w+' /sys/kernel/tracing/trace | sort -u >functions
	grep -wFf functions kallsyms >symbols
	mount --bind symbols /proc/kallsyms
	trace-cmd extract -o $name.dat
	umount /proc/kallsyms
	cp $name.dat /out/
done
