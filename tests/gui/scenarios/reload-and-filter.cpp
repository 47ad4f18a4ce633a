// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so rt-before.dat
#include "tests/gui/driver/scenario.hpp"

#include <QAbstractItemView>

SCENARIO()
{
	expectWorstWakeup();
	reload();
	expectWorstWakeup();

	// A filter hides rows of the list, and changes no number.
	const int all = eventList()->model()->rowCount();
	showOnlyCpu(0, 1);
	EXPECT(eventList()->model()->rowCount() < all);
	expectWorstWakeup();
	EXPECT_CONTAINS(tooltip(eventList()->viewport(), eventPoint(markerRow("B"))),
			"12,097,043 ns");

	showOnlyCpu(0, 0);
	trigger("jump-worst");
	EXPECT(markerDelta() == 12097043);
	EXPECT(exportJson() == kslatency({"report", "--format", "json", "rt-before.dat"}));
}
