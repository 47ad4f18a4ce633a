// SPDX-License-Identifier: LGPL-2.1-only

// clang-format off
// $ trace=$KSL_MORE_TRACES/perfetto/public/api32_startup_warm.pftrace; [ -e "$trace" ] || exit 77; kslatency view "$trace"
// clang-format on
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	waitForTable();
	choose("metric", "binder");
	EXPECT(rowNames().value(0) == "system_server code _CMD");
	EXPECT(jumpToWorst() == 160288493);
	EXPECT(markerDelta() == 160288493);
	EXPECT_CONTAINS(eventCell(markerRow("A"), "Event"), "binder_transaction");
	EXPECT_CONTAINS(eventCell(markerRow("B"), "Event"), "binder_transaction_received");
	EXPECT_CONTAINS(text("why-headline"), "it waited, through binder:1858_20, android.anim");
	screenshot("android");
}
