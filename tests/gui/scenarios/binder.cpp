// SPDX-License-Identifier: LGPL-2.1-only

// $ kslatency view cases/binder.txt
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	waitForTable();
	choose("metric", "binder");
	clickRow("system_server code 31");
	trigger("jump-worst");
	EXPECT(markerDelta() == 8000000);
	EXPECT_CONTAINS(eventCell(markerRow("A"), "Info"), "transaction=7");
	EXPECT_CONTAINS(eventCell(markerRow("B"), "Event"), "binder_transaction_received");
	EXPECT_CONTAINS(text("why-headline"), "mostly in startActivity");
	EXPECT(part("why-bar")->accessibleDescription().startsWith("binder:500_2-502"));
	screenshot("binder");
}
