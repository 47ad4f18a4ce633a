// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so
#include "tests/gui/driver/scenario.hpp"

#include <QLabel>

SCENARIO()
{
	writeFile(
		"odd.txt",
		"# tracer: nop\n"
		"<idle>-0 [000] 1.000000: sched_waking: comm=<h1>BIG pid=7 prio=120 target_cpu=000\n"
		"<idle>-0 [000] 1.001000: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=<h1>BIG next_pid=7 next_prio=120\n"
		"<h1>BIG-7 [000] 1.009000: sched_switch: prev_comm=<h1>BIG prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n");
	chooseFile("open-trace", "odd.txt");
	EXPECT(rowNames() == QStringList{"<h1>BIG-7"});

	// KernelShark's own Pointer line names the task too.
	EXPECT(!cpuGraph(0).isNull());
	const QPoint point = cpuGraph(0).center();
	const auto pointerLabel = [&]() -> const QLabel * {
		hover(graphs(), point);
		for (const QLabel *label : window()->findChildren<QLabel *>())
			if (label->text().contains("<h1>BIG") && label->objectName().isEmpty())
				return label;
		return nullptr;
	};
	screenshot("odd-names");
	EXPECT(pointerLabel() && pointerLabel()->textFormat() == Qt::PlainText);
}
