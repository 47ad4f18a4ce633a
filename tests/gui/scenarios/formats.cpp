// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so sched.txt
// kernelshark -p ./plugin-kslatency.so perf-sched.data
// kernelshark -p ./plugin-kslatency.so lttng-scsi
// kernelshark -p ./plugin-kslatency.so etm.data
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	const QString file =
		QStringList{"sched.txt", "perf-sched.data", "lttng-scsi", "etm.data"}.at(run - 1);

	expectAsReported(file);
	screenshot("format-" + file);
}
